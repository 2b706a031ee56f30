// Runs one tool: checks its arguments, picks the workspace, waits for the index, and sizes the answer.

import type { FieldsOf, QuestionName } from "../answer.ts";
import { Failure } from "../failure.ts";
import type { Progress } from "../generated/core.ts";
import type { Answer, Fields, LiveWorkspace } from "../workspaces/live.ts";
import type { Entry } from "../workspaces/registry.ts";
import { checkArguments } from "./arguments.ts";
import { fitBeside, fitTokens, tokensOf } from "./budget.ts";
import { choose } from "./choose.ts";
import { merged, type Part, pageOfPart } from "./merge.ts";
import { isQuestion } from "./questions.ts";
import type { Caller, Tool } from "./tool.ts";

const PROGRESS_MS = 250;

export async function callTool(tool: Tool, given: Fields, caller: Caller): Promise<Answer> {
  const args = checkArguments(tool, given);
  if (tool.effect === "changes" && !(args.dry_run ?? args.dryRun) && !caller.isTrusted) {
    throw new Failure(
      "Over HTTP without a token, a change is only planned.",
      "Set auth_token and send it as a bearer token, or use stdio.",
    );
  }
  const answer = await (tool.run ? tool.run(args, caller) : askChosen(tool, args, caller));
  const isEnlarged = (name: string): boolean =>
    given[name] !== undefined && given[name] !== null && given[name] !== tool.parameters[name]?.default;
  const tokens = (args.maxTokens ?? args.tokenBudget) as number | undefined;
  if (tool.isSelfSized) return answer;
  if (tokens && args.abortOnHighTokens && tokensOf(answer) > tokens) {
    throw new Failure(
      `The answer needs about ${tokensOf(answer)} tokens, over tokenBudget.`,
      "Raise it, or set abortOnHighTokens to false to get it cut.",
    );
  }
  if (tokens) fitTokens(answer, tokens);
  else if (!given.limit && !tool.enlargedBy?.some(isEnlarged)) fitBeside(answer, tool.sizedLists ?? []);
  return answer;
}

async function askChosen(tool: Tool, given: Fields, caller: Caller): Promise<Answer> {
  if (tool.crosses && (given.workspace_path ?? given.repo) === "*")
    return (await import("./across.ts")).askAcross(tool, given, caller);
  const maySpan = tool.scope === "any";
  const { entries, args, workTree, isGuess } = await choose(given, maySpan, caller);
  if (maySpan && (entries.length > 1 || (given.workspace_path ?? given.repo) === "*"))
    return askAll(tool, entries, args, caller);
  const answer = await askOne(tool, entries[0], args, caller);
  if (workTree) answer.fields.worktree = workTree;
  if (isGuess) Object.assign(answer.fields, { workspace: entries[0].name, workspace_path: entries[0].path });
  return answer;
}

/** Whether the index became current in time. */
export async function waitForIndex(
  workspace: LiveWorkspace,
  { patienceMs, signal, onProgress }: Pick<Caller, "patienceMs" | "signal" | "onProgress">,
): Promise<boolean> {
  let giveUp = (): void => {};
  const impatience = new Promise<false>((done) => {
    giveUp = () => done(false);
  });
  const deadline = Number.isFinite(patienceMs) ? setTimeout(giveUp, patienceMs) : undefined;
  const tick = (): void => {
    const progress = workspace.progress();
    onProgress?.(progress);
    // Waiting is of no use if the end is far beyond it.
    if ((progress.seconds_left ?? 0) * 1000 > 2 * patienceMs) giveUp();
  };
  const ticker = setInterval(tick, PROGRESS_MS);
  signal?.addEventListener("abort", giveUp);
  try {
    const isCurrent = await Promise.race([workspace.sync().then(() => true), impatience]);
    if (signal?.aborted) throw new Failure("The call was cancelled.", "Indexing goes on; ask again when you like.");
    return isCurrent;
  } finally {
    clearTimeout(deadline);
    clearInterval(ticker);
    signal?.removeEventListener("abort", giveUp);
  }
}

export function describeProgress({ stage, done, total, seconds_left, waiting_for }: Progress): string {
  if (waiting_for) return `waiting for process ${waiting_for}, which is indexing or renaming`;
  if (stage === "waiting") return "waiting for another process that is indexing";
  const left = seconds_left ? `, about ${seconds_left} s left` : "";
  return total > 0 ? `${stage} ${done} of ${total} files${left}` : "listing files";
}

export function warn(fields: Fields, warning: unknown): void {
  if (warning) fields.warning = fields.warning ? `${fields.warning} ${warning}` : warning;
}

/** Asks a question directly, with arguments that are not checked against any tool's. */
export function askQuestion<Q extends QuestionName>(
  name: Q,
  entry: Entry,
  args: Fields,
  caller: Caller,
): Promise<Answer<FieldsOf<Q>>> {
  return askOne({ name }, entry, args, caller) as Promise<Answer<FieldsOf<Q>>>;
}

function askEngine(
  { name, ask }: Pick<Tool, "name" | "ask">,
  workspace: LiveWorkspace,
  args: Fields,
  caller: Caller,
): Promise<Answer> {
  if (ask) return ask(workspace, args, caller);
  if (!isQuestion(name)) throw new Error(`${name} is no question of the engine's`);
  return workspace.ask(name, args, caller.signal);
}

export function askOne(
  tool: Pick<Tool, "name" | "ask" | "effect">,
  entry: Entry,
  args: Fields,
  caller: Caller,
): Promise<Answer> {
  return caller.pool.use(entry, async (workspace) => {
    const isCurrent = await waitForIndex(workspace, caller);
    const progress = isCurrent ? undefined : workspace.progress();
    const unfinished =
      progress &&
      `The index is not current yet (${describeProgress(progress)}), so this may be incomplete. Ask again shortly.`;
    if (progress && tool.effect) return { fields: { status: "indexing", progress, warning: unfinished } };
    const answer = await askEngine(tool, workspace, args, caller);
    const foundNothing =
      answer.fields.status === "not_found" || (answer.fields.results as unknown[] | undefined)?.length === 0;
    if (progress && foundNothing) Object.assign(answer.fields, { status: "indexing", progress });
    warn(answer.fields, unfinished ?? workspace.last?.warning);
    warn(answer.fields, workspace.takeNotice());
    return answer;
  });
}

/** Asks each workspace. One that fails costs a warning, unless they all do. */
async function askAll(tool: Tool, entries: Entry[], args: Fields, caller: Caller): Promise<Answer> {
  const page = { offset: Number(args.offset ?? 0), limit: args.limit as number | undefined };
  const deadline = Date.now() + caller.patienceMs;
  const doubts: Fields = {};
  const parts: Part[] = [];
  for (const entry of entries) {
    try {
      const patienceMs = Math.max(200, deadline - Date.now());
      const { fields } = await askOne(tool, entry, { ...args, ...pageOfPart(page) }, { ...caller, patienceMs });
      parts.push({ workspace: entry.name, fields });
      warn(doubts, fields.warning && `${entry.name}: ${fields.warning}`);
    } catch (thrown) {
      if (parts.length === 0 && entry === entries.at(-1)) throw thrown;
      warn(doubts, `${entry.name} was not searched: ${Failure.from(thrown).error}`);
    }
  }
  return { fields: { ...merged(parts, page, tool.usualLengths?.(caller.pool.settings)), ...doubts } };
}
