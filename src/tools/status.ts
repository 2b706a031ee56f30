// How the server and its workspaces stand.
import { existsSync, readFileSync } from "node:fs";
import { found } from "../answer.ts";
import { Failure } from "../failure.ts";
import type { Progress } from "../generated/core.ts";
import { lastCommit } from "../native.ts";
import { version } from "../version.ts";
import { type Answer, type Fields, type Summary, summaryFile } from "../workspaces/live.ts";
import { type Entry, registered } from "../workspaces/registry.ts";
import { waitForIndex, warn } from "./call.ts";
import type { Caller } from "./tool.ts";

/** Status is asked for to see progress, so it waits only a little. */
const PATIENCE_MS = 2000;
const USUAL_LIMIT = 50;
const NO_WORKSPACE = { hint: "No workspace is registered. Run `nakshastramcp analyze PATH` for your project." };

export type WorkspaceState = Partial<Summary> & {
  name: string;
  path: string;
  state: "ready" | "indexing" | "missing" | "failed";
  progress?: Progress;
  open?: boolean;
  cached_answers?: number;
};

/** The counts as the last process to have the workspace open left them. */
export function lastSummary(entry: Entry, caller: Caller): Summary | undefined {
  try {
    return JSON.parse(readFileSync(summaryFile(caller.pool.engine, entry), "utf8"));
  } catch {
    return undefined;
  }
}

export async function describeWorkspace(
  entry: Entry,
  page: Fields,
  mustOpen: boolean,
  caller: Caller,
): Promise<WorkspaceState> {
  const { name, path } = entry;
  if (!existsSync(path)) return { name, path, state: "missing" };
  const summary = mustOpen || caller.pool.peek(entry) ? undefined : lastSummary(entry, caller);
  if (summary) return { name, path, state: "ready", open: false, ...summary };
  try {
    return await caller.pool.use(entry, async (workspace) => {
      const isCurrent = await waitForIndex(workspace, caller);
      const fields = found((await workspace.ask("status", page)).fields);
      warn(fields, workspace.last?.warning);
      warn(fields, workspace.takeNotice());
      const state = isCurrent
        ? { state: "ready" as const }
        : { state: "indexing" as const, progress: workspace.progress() };
      const serving = caller.pool.isServing && {
        open: true,
        watch: workspace.watchState,
        cached_answers: workspace.cachedAnswers,
      };
      return {
        name,
        path,
        ...state,
        ...serving,
        indexed_at: isCurrent ? new Date().toISOString() : undefined,
        ...fields,
      };
    });
  } catch (thrown) {
    return { name, path, state: "failed", warning: Failure.from(thrown).message };
  }
}

/** One page of the workspaces, described. */
async function describeWorkspaces(page: Fields, caller: Caller): Promise<{ shown: Fields[]; total: number }> {
  const projects = await caller.projects();
  const all = registered();
  const deadline = Date.now() + (caller.pool.isServing ? PATIENCE_MS : caller.patienceMs);
  const shown: Fields[] = [];
  const offset = Number(page.offset ?? 0);
  for (const entry of all.slice(offset, offset + Number(page.limit ?? USUAL_LIMIT))) {
    const mustOpen = page.limit !== undefined || projects.some(({ path }) => path === entry.path);
    shown.push(
      await describeWorkspace(entry, { limit: page.limit }, mustOpen, {
        ...caller,
        patienceMs: Math.max(100, deadline - Date.now()),
      }),
    );
  }
  return { shown, total: all.length };
}

export async function serverStatus(page: Fields, caller: Caller): Promise<Answer> {
  const { shown, total } = await describeWorkspaces(page, caller);
  return {
    fields: {
      version,
      uptime_s: Math.round(process.uptime()),
      memory_mb: Math.round(process.memoryUsage.rss() / 2 ** 20),
      transports: caller.pool.transports,
      models: Object.fromEntries((await caller.pool.models.states()).map(({ name, state }) => [name, state])),
      workspaces: shown,
      ...(shown.length < total && { workspaces_total: total }),
      ...(total === 0 && NO_WORKSPACE),
    },
  };
}

async function commitFields(folder: string): Promise<Fields> {
  try {
    return { last_commit: await lastCommit(folder) };
  } catch (thrown) {
    return { warning: Failure.from(thrown).message };
  }
}

export async function listRepos(page: Fields, caller: Caller): Promise<Answer> {
  const all = registered();
  const offset = Number(page.offset ?? 0);
  const repositories: Fields[] = [];
  for (const entry of all.slice(offset, offset + Number(page.limit ?? USUAL_LIMIT))) {
    const { name, path, state, files, symbols, edges, languages, indexed_at, warning } = await describeWorkspace(
      entry,
      {},
      false,
      { ...caller, patienceMs: Math.min(caller.patienceMs, PATIENCE_MS) },
    );
    const commit = state === "missing" ? {} : await commitFields(entry.path);
    const repository: Fields = {
      name,
      path,
      state,
      indexed_at,
      ...commit,
      stats: { files, symbols, edges, languages },
    };
    warn(repository, warning);
    repositories.push(repository);
  }
  const next = offset + repositories.length;
  const pagination = {
    total: all.length,
    has_more: next < all.length,
    ...(next < all.length && { next_offset: next }),
  };
  return { fields: { repositories, pagination, ...(all.length === 0 && NO_WORKSPACE) } };
}
