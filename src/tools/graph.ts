// The tools that answer from the graph. Their parameters are spelled as GitNexus spells them.
import { listRepos } from "./status.ts";
import { IGNORED, MAX_TOKENS, off, PAGING, REPO, type Tool, text, WORK_TREE } from "./tool.ts";

const COMMON = { ...REPO, ...WORK_TREE, ...IGNORED, ...PAGING };
const CROSSING = { ...COMMON, repo: { ...REPO.repo, description: "Name or path; * for all" } };

export const GRAPH_TOOLS: Tool[] = [
  {
    name: "list_repos",
    description: "List the workspaces, with their counts and last commit, to learn the names that other tools take.",
    scope: "server",
    parameters: { ...PAGING },
    run: listRepos,
  },
  {
    name: "query",
    description:
      "Find the execution flows that have to do with a concept, and their steps. Use it to learn how something works end to end.",
    scope: "one",
    parameters: {
      search_query: { type: "string", required: true, aliases: ["query"] },
      max_symbols: { type: "integer", default: 10, minimum: 1, maximum: 200 },
      include_content: off,
      ...MAX_TOKENS,
      ...COMMON,
    },
  },
  {
    name: "context",
    description:
      "See one symbol from all sides: signature, doc, callers, callees, overrides, flows and module. Give name or uid.",
    scope: "one",
    parameters: {
      name: text,
      uid: text,
      file_path: { ...text, aliases: ["file"] },
      kind: text,
      include_content: off,
      ...MAX_TOKENS,
      ...COMMON,
    },
  },
  {
    name: "impact",
    description:
      "Before changing a symbol or file, learn what depends on it by depth (1 breaks, 2 is likely affected, 3 needs tests), and the risk.",
    scope: "one",
    crosses: true,
    parameters: {
      target: { type: "string", description: "A symbol or a file", aliases: ["name", "symbol"] },
      target_uid: text,
      direction: { type: "string", enum: ["upstream", "downstream"], default: "upstream" },
      file_path: text,
      kind: text,
      maxDepth: { type: "integer", default: 3, minimum: 1, maximum: 32, aliases: ["depth"] },
      relationTypes: { type: "array", description: "Such as CALLS, IMPORTS" },
      includeTests: { type: "boolean", default: false },
      minConfidence: { type: "number", minimum: 0, maximum: 1 },
      summaryOnly: { type: "boolean" },
      ...MAX_TOKENS,
      ...CROSSING,
    },
  },
  {
    name: "detect_changes",
    description:
      "After editing, learn which calls and imports your git diff has broken, and get the command for just the tests that reach it.",
    scope: "one",
    crosses: true,
    sizedLists: ["breaks", "possible_breaks"],
    parameters: {
      scope: { type: "string", enum: ["all", "staged", "unstaged", "compare"], default: "all" },
      base_ref: text,
      // For a program that takes each break by itself.
      full_reasons: { type: "boolean", unlisted: true },
      ...CROSSING,
    },
  },
  {
    name: "rename",
    description:
      "Rename a symbol everywhere, or move file_path to new_path and mend its imports. It checks its own edits and refuses rather than guess. Set dry_run to false to apply.",
    scope: "one",
    effect: "changes",
    parameters: {
      symbol_name: text,
      symbol_uid: text,
      new_name: text,
      file_path: text,
      new_path: text,
      dry_run: { type: "boolean", default: true },
      possible: { type: "string", enum: ["include", "skip"], description: "What to do with undecided uses" },
      include_text: { type: "boolean", description: "Comments and strings too" },
      plan_id: { type: "string", description: "Apply only if the plan is still this one" },
      ...COMMON,
    },
  },
  {
    name: "cypher",
    description:
      "Run read-only Cypher for what no other tool answers. Nodes: File, Function, Class, Method, Community, Process…; edges: CodeRelation {type: 'CALLS'…}. Lines count from 0.",
    scope: "one",
    parameters: {
      statement: { type: "string", required: true, aliases: ["query"] },
      params: { type: "object", description: "A JSON object of the values of $names" },
      ...COMMON,
    },
    ask: async (workspace, args) => (await import("../cypher/engine.ts")).runCypher(workspace, args),
  },
];
