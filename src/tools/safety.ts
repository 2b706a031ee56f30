// The tools that give context and guard an edit. Their parameters are spelled as Mikk spells them.
import type { QuestionName } from "../answer.ts";
import { INSPECTABLE } from "./questions.ts";
import { off, PAGING, type Parameter, type Tool, WORKSPACE_PATH } from "./tool.ts";

type Asking = Tool & { name: QuestionName };

export const SEVERITY: Parameter = {
  type: "string",
  enum: ["all", "medium", "high", "critical"],
  description: "The least to list",
};

export const SESSION_CONTEXT: Asking = {
  name: "get_session_context",
  description:
    "Call once when you begin: a short brief of the project's languages, modules, entry points, recent changes and rules.",
  scope: "one",
  parameters: { ...WORKSPACE_PATH, ...PAGING },
};

export const QUERY_CONTEXT: Asking = {
  name: "query_context",
  description:
    "Get the code itself for a question in one call, within a token budget: the bodies of the best hits and of what they call, and signatures for the rest.",
  scope: "one",
  isSelfSized: true,
  parameters: {
    question: { type: "string", required: true, aliases: ["query", "search_query"] },
    maxHops: { type: "integer", default: 4, minimum: 1, maximum: 12 },
    tokenBudget: { type: "integer", default: 6000, minimum: 256, maximum: 20_000 },
    focusFile: { type: "string" },
    focusModule: { type: "string" },
    strict: off,
    requiredTerms: { type: "array", maximum: 50 },
    requireAllKeywords: off,
    minKeywordMatches: { type: "integer", default: 1, minimum: 1, maximum: 100 },
    exactOnly: off,
    failFast: off,
    autoFallback: { type: "boolean", default: true },
    provider: { type: "string", enum: ["generic", "claude", "compact"], default: "generic" },
    ...WORKSPACE_PATH,
  },
};

export const BEFORE_EDIT: Asking = {
  name: "before_edit",
  description:
    "Ask whether files are safe to edit: safe, review or block, from what depends on them and the rules in mikk.json.",
  scope: "one",
  parameters: { files: { type: "array", required: true, minimum: 1, maximum: 20 }, ...WORKSPACE_PATH, ...PAGING },
};

export const SECRETS_SCAN: Asking = {
  name: "secrets_scan",
  description: "Before a commit, find keys and passwords in the files that git would track. Values are masked.",
  scope: "one",
  parameters: {
    severity: SEVERITY,
    path: { type: "string" },
    exclude: { type: "array", description: "Globs" },
    ...WORKSPACE_PATH,
    ...PAGING,
  },
};

export const SECRETS_REPLACE: Asking = {
  name: "secrets_replace",
  description: "Move secrets from code to .env, and read them from the environment. Set dry_run to false to apply.",
  scope: "one",
  effect: "changes",
  parameters: {
    files: { type: "array" },
    dry_run: { type: "boolean", default: true, aliases: ["dryRun"] },
    env_file: { type: "string", default: ".env", aliases: ["envFile"] },
    env_example_file: { type: "string", default: ".env.example", aliases: ["envExampleFile"] },
    prefix: { type: "string" },
    ...WORKSPACE_PATH,
    ...PAGING,
  },
};

const INSPECT: Tool = {
  name: "inspect",
  description:
    "Look at the architecture: modules, files, a file's outline, HTTP routes, the calls from target to `to`, a Mermaid call graph, import cycles, dead code, complexity, rules, or taint: where outside input reaches SQL, a shell, eval, a path, a URL or HTML.",
  scope: "one",
  parameters: {
    what: { type: "string", required: true, enum: INSPECTABLE },
    target: { type: "string", description: "A module, path, symbol or URL" },
    to: { type: "string" },
    severity: SEVERITY,
    sources: { type: "array", description: "More names for taint" },
    sinks: { type: "array" },
    sanitisers: { type: "array", aliases: ["sanitizers"] },
    ...WORKSPACE_PATH,
    ...PAGING,
  },
};

export const SAFETY_TOOLS: Tool[] = [
  SESSION_CONTEXT,
  QUERY_CONTEXT,
  BEFORE_EDIT,
  SECRETS_SCAN,
  SECRETS_REPLACE,
  INSPECT,
];
