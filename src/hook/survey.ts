// Finds the workspaces of a hook's event, and their breaks.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { found } from "../answer.ts";
import { Failure } from "../failure.ts";
import type { Break, Changes } from "../generated/core.ts";
import { lastCommit } from "../native.ts";
import { waitForIndex } from "../tools/call.ts";
import { type LiveWorkspace, summaryFile } from "../workspaces/live.ts";
import { locate } from "../workspaces/locate.ts";
import type { Pool } from "../workspaces/pool.ts";
import { type Entry, projectAround, register, registered, registerOnDemand } from "../workspaces/registry.ts";
import { ancestors, followLinks, hasGit } from "../workspaces/work-trees.ts";
import { beyond, identity, type Memory, tally } from "./memory.ts";

const PATIENCE_MS = 5000;
/** Enough for the first index of a small project. */
const FIRST_INDEX_MS = 500;

export interface Survey {
  breaks: Break[];
  testCommand?: string;
  /** The one file that differs from HEAD, if there is just one and it is known. */
  onlyFile?: string;
  /** The commit against which all of `breaks` can be found again. */
  base?: string;
}

/** The registered workspace that a file lies in, or its twin in another work tree. */
export function workspaceOfFile(file: string): Entry | undefined {
  const place = locate(registered(), dirname(followLinks(file)));
  if (place.kind === "work tree") return registerOnDemand(place.folder);
  return place.kind === "workspace" ? place.entry : undefined;
}

/** A server takes on a project that it has not seen, as it does when an editor names its roots. */
export function workspaceOfFolder(pool: Pool, given: string): Entry {
  const folder = followLinks(given);
  if (!ancestors(folder).some(hasGit))
    throw new Failure(`${folder} is not in a git repository.`, "Breaks are found by comparing with HEAD.");
  const place = locate(registered(), folder);
  if (place.kind === "workspace") return place.entry;
  if (place.kind === "work tree") return registerOnDemand(place.folder);
  const project = pool.isServing ? projectAround(folder) : undefined;
  if (project) return register(project);
  throw new Failure(`${folder} is not in a workspace.`, "Run `nakshastramcp analyze` in the project.");
}

/** Runs `work` on a current index, or throws if there is none soon. */
export function withIndex<T>(
  pool: Pool,
  entry: Entry,
  signal: AbortSignal,
  work: (workspace: LiveWorkspace) => Promise<T>,
): Promise<T> {
  const isIndexed = pool.peek(entry)?.last || existsSync(summaryFile(pool.engine, entry));
  if (!isIndexed && !pool.isServing)
    throw new Failure(`${entry.path} has no index yet.`, "Run `nakshastramcp analyze` in it.");
  return pool.use(entry, async (workspace) => {
    const patienceMs = isIndexed ? PATIENCE_MS : FIRST_INDEX_MS;
    if (await waitForIndex(workspace, { patienceMs, signal })) return work(workspace);
    throw new Failure(`${entry.path} is being indexed.`, "Its breaks are told once that is done.");
  });
}

async function changes(workspace: LiveWorkspace, base: string | undefined, signal: AbortSignal): Promise<Changes> {
  const scope = base ? { scope: "compare", base_ref: base } : { scope: "all" };
  const ask = async (limit?: number): Promise<Changes> =>
    found((await workspace.ask("detect_changes", { ...scope, limit, full_reasons: true }, signal)).fields);
  const first = await ask();
  return first.breaks_total ? ask(first.breaks_total) : first;
}

export async function survey(workspace: LiveWorkspace, memory: Memory, signal: AbortSignal): Promise<Survey> {
  const [now, head] = await Promise.all([changes(workspace, undefined, signal), lastCommit(workspace.entry.path)]);
  const onlyFile = now.summary.changed_files === 1 ? now.changed_symbols[0]?.file : undefined;
  const current = { breaks: now.breaks, testCommand: now.test_command ?? undefined, onlyFile, base: head };
  const vanished = beyond(memory.own, tally(now.breaks));
  if (!memory.base || memory.base === head || Object.keys(vanished).length === 0) return current;
  // A break that has been committed no longer shows against HEAD, but is not mended.
  const since = await changes(workspace, memory.base, signal).catch((thrown) => {
    if (signal.aborted) throw thrown;
    // History has been rewritten, and that commit is gone.
    return undefined;
  });
  const committed = since?.breaks.filter((broken) => vanished[identity(broken)]) ?? [];
  if (committed.length === 0) return current;
  const breaks = [...now.breaks.filter((broken) => !vanished[identity(broken)]), ...committed];
  return { breaks, testCommand: since?.test_command ?? undefined, base: memory.base };
}
