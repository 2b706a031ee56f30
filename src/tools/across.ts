// Asks a question of all workspaces at once, so that it can follow the links between them.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isMiss } from "../answer.ts";
import { Failure } from "../failure.ts";
import { addon, cancellable } from "../native.ts";
import { type Checkouts, checkoutsAmong } from "../workspaces/checkouts.ts";
import type { Answer, Fields, LiveWorkspace } from "../workspaces/live.ts";
import type { Pool } from "../workspaces/pool.ts";
import { type Entry, registered } from "../workspaces/registry.ts";
import { describeProgress, waitForIndex, warn } from "./call.ts";
import { choose, chooseWorkspaces, pathsIn } from "./choose.ts";
import type { Caller, Tool } from "./tool.ts";

export async function askAcross(tool: Tool, given: Fields, caller: Caller): Promise<Answer> {
  const lasting = await chooseWorkspaces("*", true, caller);
  const { named, args } = await namedCheckout(given, caller);
  const preferred = [...named, ...(await caller.projects())];
  const isWanted = ({ path }: Entry): boolean => [...lasting, ...preferred].some((entry) => entry.path === path);
  const all = await checkoutsAmong(registered().filter(isWanted), preferred);
  const present = all.filter(({ entry }) => existsSync(entry.path));
  const answer = await withAll(caller.pool, present, async (open) => {
    const group = new (addon().Workspaces)();
    for (const { entry } of all.filter((checkouts) => !present.includes(checkouts)))
      group.addUnread(
        entry.name,
        `${entry.path} is gone. Run \`nakshastramcp deregister -w ${entry.name}\` to forget it.`,
      );
    const deadline = Date.now() + caller.patienceMs;
    const notices: string[] = [];
    let isIndexing = false;
    for (const [{ entry, folders }, workspace] of open) {
      try {
        if (await waitForIndex(workspace, { ...caller, patienceMs: Math.max(200, deadline - Date.now()) })) {
          group.add(entry.name, workspace.native, folders);
          const said = [workspace.last?.warning, workspace.takeNotice()].filter(Boolean);
          notices.push(...said.map((notice) => `${entry.name}: ${notice}`));
        } else {
          isIndexing = true;
          group.addUnread(entry.name, `Its index is not current yet (${describeProgress(workspace.progress())}).`);
        }
      } catch (thrown) {
        if (caller.signal?.aborted) throw thrown;
        group.addUnread(entry.name, Failure.from(thrown).message);
      }
    }
    try {
      const json = await cancellable(caller.signal, (token) => group.ask(tool.name, JSON.stringify(args), token));
      const answer: Answer = JSON.parse(json);
      if (isIndexing && isMiss(answer.fields) && "near" in answer.fields)
        Object.assign(answer.fields, { status: "indexing" });
      for (const notice of notices) warn(answer.fields, notice);
      return answer;
    } finally {
      for (const workspace of open.values()) await workspace.logEvents();
    }
  });
  const passedOver = all.flatMap(({ entry, others }) => others.map(({ name }) => `${entry.name} stands for ${name}`));
  if (passedOver.length > 0) {
    const note = `One checkout of each repository was read: ${passedOver.join(", ")}.`;
    answer.fields.note = [answer.fields.note, note].filter(Boolean).join(" ");
  }
  return answer;
}

/** The checkout that `worktree`, `branch` or an absolute path names, and the arguments that are left for the engine. */
async function namedCheckout(given: Fields, caller: Caller): Promise<{ named: Entry[]; args: Fields }> {
  const { workspace_path, repo, ...own } = given;
  const { worktree, branch, ...args } = own;
  const hasPath = pathsIn(args).some((written) => isAbsolute(written));
  if (worktree === undefined && branch === undefined && !hasPath) return { named: [], args };
  // A branch is one of the caller's own project.
  const choice = await choose(branch === undefined ? given : own, true, caller);
  return { named: choice.entries.length === 1 ? choice.entries : [], args: choice.args };
}

/** Keeps them all open while `work` runs. */
function withAll<T>(
  pool: Pool,
  [first, ...rest]: Checkouts[],
  work: (open: Map<Checkouts, LiveWorkspace>) => Promise<T>,
  open = new Map<Checkouts, LiveWorkspace>(),
): Promise<T> {
  if (!first) return work(open);
  return pool.use(first.entry, (workspace) => withAll(pool, rest, work, open.set(first, workspace)));
}
