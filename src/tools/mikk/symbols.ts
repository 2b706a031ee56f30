// Mikk's tools that find and read code.
import { isMiss } from "../../answer.ts";
import type { Answer, Fields } from "../../workspaces/live.ts";
import { QUESTIONS } from "../questions.ts";
import { QUERY_CONTEXT } from "../safety.ts";
import { off, required, type Tool, text } from "../tool.ts";
import { type Ask, count, EVERYTHING, flag, tool, under } from "./define.ts";

const CLASS_KINDS = ["class", "struct", "interface", "trait", "enum"];
const TYPE_KINDS = ["type", "interface", "enum", "trait", "struct", "constant", "variable"];

/** The one symbol of these kinds that has the name, from all sides. */
async function detailOf(ask: Ask, name: unknown, kinds: string[]): Promise<Answer> {
  const { fields } = await ask("find_symbol", { name, ...EVERYTHING });
  if (isMiss(fields)) return { fields };
  const candidates = fields.symbols.filter(({ kind }) => kinds.includes(kind));
  if (candidates.length === 1) return ask("context", { uid: candidates[0]?.id, include_content: true });
  if (candidates.length > 1) return { fields: { status: "ambiguous", hint: "Give an id as name.", candidates } };
  const hint = `It is no ${kinds.join(", ")}.`;
  return { fields: { status: "not_found", near: fields.symbols.map(({ id }) => id), hint } };
}

async function bulkQuery(ask: Ask, { functions: names, includeBody, includeCallGraph }: Fields): Promise<Answer> {
  const functions: Fields[] = [];
  const bodies: string[] = [];
  const notFound: string[] = [];
  const warnings = new Set<string>();
  const masked = new Set<string>();
  for (const name of names as string[]) {
    const { fields, text } = await ask("function_detail", { name });
    if (isMiss(fields)) {
      notFound.push(name);
      continue;
    }
    for (const { calls, calledBy, ...detail } of fields.functions)
      functions.push({ ...detail, ...(includeCallGraph ? { calls, calledBy } : {}) });
    if (fields.functions_total) warnings.add(`${fields.functions_total} functions are named ${name}.`);
    if (includeBody && fields.warning) warnings.add(fields.warning);
    if (!includeBody || !text) continue;
    bodies.push(text);
    for (const place of fields.masked ?? []) masked.add(place);
  }
  const warning = [...warnings].join(" ") || undefined;
  const fields = { functions, not_found: notFound, ...(masked.size > 0 && { masked: [...masked] }), warning };
  return { fields, text: bodies.join("\n\n") };
}

export const SYMBOL_TOOLS: Tool[] = [
  under(QUERY_CONTEXT),
  tool("search_functions", "Find functions by name or purpose.", QUESTIONS.search_functions.parameters, (ask, args) =>
    ask("search_functions", args),
  ),
  tool("semantic_search", "Find functions by what they do.", { query: required, topK: count(10) }, (ask, args) =>
    ask("search_functions", { query: args.query, limit: args.topK }),
  ),
  tool(
    "search_rich",
    "List the functions that pass some filters.",
    {
      query: text,
      moduleId: text,
      file: text,
      exported: flag,
      async: flag,
      returnType: text,
      searchBody: off,
      limit: count(20),
    },
    (ask, { query, moduleId, file, exported, async, returnType, searchBody }) =>
      ask("list_functions", {
        query,
        module: moduleId,
        file,
        exported,
        is_async: async,
        return_type: returnType,
        search_body: searchBody,
      }),
  ),
  tool("find_function", "Find a function by its exact name.", { name: required }, async (ask, { name }) => ({
    fields: (await ask("function_detail", { name })).fields,
  })),
  tool("find_similar", "Find symbols with a name like this.", { name: required, limit: count(5) }, (ask, { name }) =>
    ask("find_symbol", { name, fuzzy: true }),
  ),
  tool(
    "find_by_signature",
    "Find functions by their signature, or a part of it.",
    { signature: required },
    (ask, { signature }) => ask("list_functions", { signature }),
  ),
  tool(
    "find_by_location",
    "Find the symbol around a line.",
    { file: required, line: { type: "integer", required: true, minimum: 1, maximum: 1_000_000_000 } },
    (ask, { file, line }) => ask("find_symbol", { name: `${file}:${line}` }),
  ),
  tool("find_usages", "Mikk's name for find_references.", { name: required }, (ask, { name }) =>
    ask("find_references", { symbol_name: name }),
  ),
  tool("get_function_detail", "Get a function's body, callers and callees.", { name: required }, (ask, { name }) =>
    ask("function_detail", { name }),
  ),
  tool("get_class_detail", "Get a class with its members and users.", { name: required }, (ask, { name }) =>
    detailOf(ask, name, CLASS_KINDS),
  ),
  tool("get_generic_detail", "Get a type, interface or constant with its users.", { name: required }, (ask, { name }) =>
    detailOf(ask, name, TYPE_KINDS),
  ),
  tool(
    "bulk_query",
    "Get several functions at once.",
    {
      functions: { type: "array", required: true, minimum: 1, maximum: 100 },
      includeBody: off,
      includeCallGraph: { type: "boolean", default: true },
    },
    bulkQuery,
  ),
  tool(
    "get_call_graph",
    "Draw the calls around a function, or the dependencies around a module, in Mermaid.",
    {
      target: required,
      type: QUESTIONS.chart.parameters.of,
      depth: QUESTIONS.chart.parameters.depth,
      direction: QUESTIONS.chart.parameters.direction,
    },
    (ask, { target, type, depth, direction }) => ask("chart", { target, of: type, depth, direction }),
  ),
  tool("get_file", "Read a whole file.", { file: required }, (ask, { file }) => ask("read_file", { path: file })),
  tool(
    "read_file",
    "Mikk's name for read_file.",
    { file: required, functions: { type: "array", maximum: 30 } },
    (ask, { file, functions }) => ask("read_file", { path: file, symbols: functions }),
  ),
];
