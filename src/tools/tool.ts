// What a tool is. MCP, the command line and the docs are all made from these declarations.
import type { Settings } from "../config/settings.ts";
import type { Progress } from "../generated/core.ts";
import type { Answer, Fields, LiveWorkspace } from "../workspaces/live.ts";
import type { Pool } from "../workspaces/pool.ts";
import type { Entry } from "../workspaces/registry.ts";
import type { Usage } from "./usage.ts";

export interface Parameter {
  type: "string" | "integer" | "number" | "boolean" | "array" | "object";
  description?: string;
  required?: boolean;
  default?: string | number | boolean;
  enum?: readonly string[];
  minimum?: number;
  maximum?: number;
  /** Other spellings that are accepted. */
  aliases?: string[];
  /** Accepted, but left out of the schema. */
  unlisted?: boolean;
  /** A boolean that, left out, is neither true nor false. */
  isFilter?: boolean;
}

/** Who is asking. */
export interface Caller {
  pool: Pool;
  /** The workspaces that the client has open. */
  projects(): Promise<Entry[]>;
  /** How long a call waits for the index. */
  patienceMs: number;
  /** May change the workspace's source files. */
  isTrusted: boolean;
  /** May add a project by giving its absolute path: the user's own editor, on stdio. */
  mayRegister?: boolean;
  /** What it has been sent, where that is counted. */
  usage?: Usage;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Record<string, Parameter>;
  /** One workspace; one or, with no project, all; or none, for a tool about the server. */
  scope: "one" | "any" | "server";
  /** How long its lists are, by name, in an answer from several workspaces. Others hold all that each gave. */
  usualLengths?(settings: Settings): Record<string, number>;
  /** Given `*` as the workspace, it follows the links between all of them. */
  crosses?: boolean;
  /** What it does to the workspace's files. */
  effect?: "adds" | "changes";
  /** Parameters with which a caller asks for an answer of more than the usual size. */
  enlargedBy?: string[];
  /** Lists that the engine has sized, and that are cut no further. */
  sizedLists?: string[];
  /** It keeps to a budget of its own. */
  isSelfSized?: boolean;
  /** For a tool that is not simply the engine's question of the same name. */
  ask?(workspace: LiveWorkspace, args: Fields, caller: Caller): Promise<Answer>;
  run?(args: Fields, caller: Caller): Promise<Answer>;
}

/** Some editors hide a server's tools until the agent searches for them. These stay in view. */
export const ALWAYS_LOADED = ["deep_context", "find_references", "detect_changes"];

export const text: Parameter = { type: "string" };
export const required: Parameter = { type: "string", required: true };
export const off: Parameter = { type: "boolean", default: false };

export const PAGING = {
  limit: { type: "integer", minimum: 1, maximum: 10_000 },
  offset: { type: "integer", minimum: 0, maximum: 1_000_000_000 },
} satisfies Record<string, Parameter>;

export const WORKSPACE_PATH = {
  workspace_path: { type: "string", description: "Name or path; default: this project", aliases: ["repo"] },
} satisfies Record<string, Parameter>;

export const REPO = {
  repo: { type: "string", description: "Workspace name or path", aliases: ["workspace_path"] },
} satisfies Record<string, Parameter>;

/** Other ways to pick one of the repository's work trees. A path in `repo` does the same, so they are not listed. */
export const WORK_TREE = {
  worktree: { type: "string", unlisted: true },
  branch: { type: "string", unlisted: true },
} satisfies Record<string, Parameter>;

/** Parameters of the tools that we stand in for, which are accepted and have no effect. */
export const IGNORED = {
  task_context: { type: "string", unlisted: true },
  goal: { type: "string", unlisted: true },
} satisfies Record<string, Parameter>;

export const MAX_TOKENS = {
  maxTokens: { type: "integer", minimum: 100, maximum: 1_000_000 },
} satisfies Record<string, Parameter>;

/** What is dealt with before or after the engine is asked. */
export const SHELL_PARAMETERS = Object.keys({ ...WORKSPACE_PATH, ...REPO, ...WORK_TREE, ...IGNORED, ...MAX_TOKENS });

export const KINDS = [
  "module",
  "class",
  "interface",
  "struct",
  "enum",
  "trait",
  "type",
  "function",
  "method",
  "constructor",
  "property",
  "constant",
  "variable",
  "macro",
];
