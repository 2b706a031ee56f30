// What the engine can be asked. A question takes the parameters of the tool of its name, and those listed here.
// `npm run generate` makes the engine's `Request` from both.
import type { QuestionName } from "../answer.ts";
import { off, PAGING, type Parameter, required, text } from "./tool.ts";

export interface Question {
  parameters?: Record<string, Parameter>;
  /** It ranks by words, so it needs the search index and the models. */
  searches?: boolean;
  /** Its answer is kept until the index changes. */
  isCached?: boolean;
  /** It is about the whole workspace, and waits for its modules, flows and ranks. */
  surveys?: boolean;
  /** It warns of a manifest that does not parse. */
  restsOnLinks?: boolean;
  /** Unless it is a dry run, it changes files through the journal. */
  mayWrite?: boolean;
}

const filter: Parameter = { type: "boolean", isFilter: true };

export const INSPECTABLE = [
  "modules",
  "module",
  "files",
  "outline",
  "routes",
  "call_path",
  "call_graph",
  "cycles",
  "dead_code",
  "complexity",
  "constraints",
  "taint",
];

export const QUESTIONS = {
  deep_context: { searches: true, isCached: true },
  search_codebase: { searches: true, isCached: true },
  find_symbol: {},
  read_file: {},
  find_references: { restsOnLinks: true },
  generate_report: { surveys: true, parameters: { out: text } },
  export_scip: { parameters: { out: required, version: required } },
  status: { restsOnLinks: true },
  query: { searches: true, isCached: true },
  context: { restsOnLinks: true },
  impact: { restsOnLinks: true },
  detect_changes: { restsOnLinks: true },
  rename: { restsOnLinks: true, mayWrite: true },
  get_session_context: { surveys: true },
  query_context: { searches: true },
  before_edit: { restsOnLinks: true },
  secrets_scan: { parameters: { recursive: { type: "boolean", default: true } } },
  secrets_replace: { mayWrite: true },
  inspect: {
    surveys: true,
    parameters: { what: { ...required, enum: [...INSPECTABLE, "clusters", "cluster"] }, include_exported: off },
  },
  search_functions: {
    searches: true,
    parameters: { query: { ...required, aliases: ["search_query"] }, limit: { ...PAGING.limit, default: 10 } },
  },
  function_detail: { parameters: { name: required } },
  list_functions: {
    surveys: true,
    parameters: {
      query: text,
      module: text,
      file: text,
      exported: filter,
      is_async: filter,
      return_type: text,
      signature: text,
      search_body: { type: "boolean" },
    },
  },
  list_files: { surveys: true, parameters: { target: text, language: text, has_imports: filter, has_exports: filter } },
  explain_risk: { surveys: true, parameters: { name: required } },
  chart: {
    surveys: true,
    parameters: {
      target: required,
      of: { type: "string", enum: ["function", "module"], default: "function" },
      depth: { type: "integer", default: 3, minimum: 1, maximum: 32 },
      direction: { type: "string", enum: ["both", "callers", "callees"], default: "both" },
    },
  },
  map: { surveys: true, parameters: { module: text, unplaced: off } },
  source: { parameters: { path: required, compares: off, base_ref: text } },
  folder: { parameters: { path: text, containing: text } },
  uses: { surveys: true, parameters: { from: text, to: required, between_modules: off } },
  misread: {},
  diff: { parameters: { base_ref: text } },
  reach: { restsOnLinks: true, parameters: { base_ref: text } },
  git_state: { parameters: { base_ref: text } },
  write_tables: {
    parameters: {
      folder: required,
      since: { type: "integer", description: "The serial of the tables that the Cypher engine holds" },
    },
  },
  contract: { surveys: true },
  lock: { surveys: true },
  flows: { surveys: true, parameters: { name: text } },
} satisfies Record<QuestionName, Question>;

export function questionNamed(name: QuestionName): Question {
  return QUESTIONS[name];
}

export function isQuestion(name: string): name is QuestionName {
  return Object.hasOwn(QUESTIONS, name);
}
