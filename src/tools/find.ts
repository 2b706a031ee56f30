// The tools that find and read.
import { found } from "../answer.ts";
import { serverStatus } from "./status.ts";
import { KINDS, PAGING, type Parameter, type Tool, WORKSPACE_PATH } from "./tool.ts";

const query: Parameter = { type: "string", required: true, aliases: ["search_query"] };
const snippet_chars: Parameter = { type: "integer", default: 200, minimum: 0, maximum: 100_000 };
const line: Parameter = { type: "integer", minimum: 1, maximum: 1_000_000_000 };

export const FIND_TOOLS: Tool[] = [
  {
    name: "deep_context",
    description:
      "Start here with a question, task or bug report. Gives the functions most likely to matter, with the code of the best, and the symbols around them.",
    scope: "any",
    usualLengths: ({ snippet_limit }) => ({ results: snippet_limit, symbols: 25 }),
    enlargedBy: ["snippet_chars"],
    async ask(workspace, args, { pool, signal }) {
      const fields = found((await workspace.ask("deep_context", args, signal)).fields);
      const missing = pool.models.missing().map(({ role }) => role);
      if (missing.length > 0)
        fields.note ??= `Ranked without the ${missing.join(" and ")} model; \`nakshastramcp models pull\` gets it.`;
      return { fields };
    },
    parameters: {
      query,
      rerank: { type: "boolean", default: true },
      snippet_chars: { ...snippet_chars, default: undefined },
      // For fitting the weights.
      explain: { type: "boolean", unlisted: true },
      expand_neighbors: { type: "boolean", default: true },
      compact_symbols: { type: "boolean", default: false },
      ...WORKSPACE_PATH,
      ...PAGING,
    },
  },
  {
    name: "search_codebase",
    description:
      "Use instead of grep, for words, exact text or a pattern in any file. literal and regex give every matching line; auto puts exact hits before ranked ones.",
    scope: "any",
    enlargedBy: ["snippet_chars"],
    parameters: {
      query,
      mode: { type: "string", enum: ["auto", "literal", "regex", "ranked"], default: "auto" },
      path_glob: { type: "string", description: "Such as src/**/*.ts" },
      context_lines: { type: "integer", default: 0, minimum: 0, maximum: 50, description: "Around each exact hit" },
      snippet_chars,
      ...WORKSPACE_PATH,
      ...PAGING,
    },
  },
  {
    name: "find_symbol",
    description: "Find where a function, class or other symbol is defined. Set fuzzy if you are unsure of its name.",
    scope: "any",
    parameters: {
      name: {
        type: "string",
        required: true,
        description: "name, Container.name, library.name, file:name, file:line or file:line:column",
      },
      kind: { type: "string", enum: KINDS },
      fuzzy: { type: "boolean" },
      ...WORKSPACE_PATH,
      ...PAGING,
    },
  },
  {
    name: "read_file",
    description:
      "Read a file, a range of its lines, or just the bodies of named symbols. A long file read whole gives its outline and first part.",
    scope: "one",
    enlargedBy: ["end_line", "line_numbers"],
    parameters: {
      path: { type: "string", required: true },
      start_line: line,
      end_line: line,
      symbols: { type: "array", maximum: 100 },
      line_numbers: { type: "boolean", default: false },
      if_changed_since: { type: "string", description: "The sha256 of an earlier answer" },
      ...WORKSPACE_PATH,
      ...PAGING,
    },
  },
  {
    name: "find_references",
    description:
      "List the uses of a symbol before you change it. references are proven by scopes, imports and types; possible ones could not be decided.",
    scope: "one",
    crosses: true,
    parameters: {
      symbol_name: { type: "string", required: true, description: "name, Container.name, file:name, file:line or id" },
      workspace_path: { ...WORKSPACE_PATH.workspace_path, description: "Name or path; * for all repositories" },
      ...PAGING,
    },
  },
  {
    name: "generate_report",
    description: "Write an architecture report and graph.json into nakshastra-out/, for an overview to keep or share.",
    scope: "one",
    effect: "adds",
    parameters: { ...WORKSPACE_PATH },
  },
  {
    name: "server_status",
    description:
      "Check the server and each workspace: indexing progress, counts, and which files were skipped and why.",
    scope: "server",
    parameters: { ...PAGING },
    run: serverStatus,
  },
];
