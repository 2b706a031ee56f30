// What the page may ask. None of it writes.
import { statSync } from "node:fs";
import { found } from "../answer.ts";
import { Failure } from "../failure.ts";
import { checkArguments } from "../tools/arguments.ts";
import { askOne, askQuestion, callTool } from "../tools/call.ts";
import { chooseWorkspaces } from "../tools/choose.ts";
import { questionNamed } from "../tools/questions.ts";
import { toolNamed } from "../tools/table.ts";
import { type Caller, PAGING } from "../tools/tool.ts";
import type { Answer, Fields, LiveWorkspace } from "../workspaces/live.ts";
import type { Pool } from "../workspaces/pool.ts";
import { registered } from "../workspaces/registry.ts";

const TOOLS = ["search_codebase", "find_symbol", "find_references", "context", "impact", "detect_changes", "inspect"];
const QUESTIONS = ["map", "source", "folder", "uses", "misread", "diff", "reach", "flows", "status"] as const;

/** Its `stamp` changes whenever an answer may have: with the index, and with git. */
async function pulse(workspace: LiveWorkspace, { base_ref }: Fields): Promise<Answer> {
  // A repository that cannot be read is for the view of changes to report.
  const git = await workspace.ask("git_state", { base_ref }).then(
    ({ fields }) => found(fields),
    () => undefined,
  );
  const staged = workspace.last?.git_indexes.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs);
  return { fields: { stamp: JSON.stringify([workspace.last?.version, git, staged]), branch: git?.branch } };
}

export async function answer(pool: Pool, name: string, given: Fields): Promise<Fields> {
  const patienceMs = name === "pulse" ? 300 : 20_000;
  const caller: Caller = { pool, projects: async () => [], isTrusted: false, patienceMs };
  if (name === "workspaces") return { workspaces: registered().map(({ name }) => name) };
  if (TOOLS.includes(name)) {
    const { fields, text } = await callTool(toolNamed(name), given, caller);
    return { ...fields, text };
  }
  const { repo, ...args } = given;
  const [entry] = await chooseWorkspaces(repo as string | undefined, false, caller);
  if (name === "pulse") return (await askOne({ name, ask: pulse }, entry, args, caller)).fields;
  const question = QUESTIONS.find((question) => question === name);
  if (!question) throw new Failure(`The page cannot ask for ${name}.`, "Use an MCP client.");
  const parameters = { ...questionNamed(question).parameters, ...PAGING };
  const checked = checkArguments({ name, description: "", scope: "one", parameters }, args);
  return (await askQuestion(question, entry, checked, caller)).fields;
}
