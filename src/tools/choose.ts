// Decides which workspaces a call is about: by name or path, by `worktree` and `branch`, and by the files that it names.
import { existsSync } from "node:fs";
import { basename, isAbsolute, relative, resolve, sep } from "node:path";
import { Failure } from "../failure.ts";
import type { Fields } from "../workspaces/live.ts";
import { counterpart, locate, projectAt } from "../workspaces/locate.ts";
import { isWithin } from "../workspaces/paths.ts";
import { type Entry, realPath, register, registered, registerOnDemand } from "../workspaces/registry.ts";
import {
  ancestors,
  branchOf,
  followLinks,
  type WorkTree,
  workTreeAround,
  workTreesOf,
} from "../workspaces/work-trees.ts";
import type { Caller } from "./tool.ts";

type Entries = [Entry, ...Entry[]];

export interface Choice {
  entries: Entries;
  /** Without the parameters that made the choice, and with paths relative to it. */
  args: Fields;
  /** Set where the answer's paths are in another folder than the caller's project or `repo`. */
  workTree?: string;
  /** Neither the call nor the client named a project, and this is the only one. */
  isGuess?: boolean;
}

/** The parameters that hold a path, or a symbol as `path:name`. */
const PATH_PARAMETERS = [
  ...["path", "path_glob", "file", "files", "file_path", "filePath", "new_path", "compareWith", "focusFile"],
  ...["name", "symbol_name", "target", "to", "uid", "symbol_uid", "target_uid"],
];
const LONGEST_PATH = 4096;

function quoted(text: string): string {
  return `"${text.slice(0, 200)}"`;
}

function namesOf(entries: Entry[]): string {
  return entries.map(({ name }) => name).join(", ");
}

/** A relative path is read from the current folder, or else from the project, since editors start us anywhere. */
function existingPath(written: string, projects: Entry[]): string | undefined {
  if (written.length > LONGEST_PATH) return undefined;
  const readings = [realPath(written), ...projects.map(({ path }) => realPath(resolve(path, written)))];
  return readings.find((path) => existsSync(path));
}

function named(wanted: string, all: Entry[], projects: Entry[]): Entry {
  const known = (wanted === "." && projects[0]) || all.find(({ name, path }) => wanted === name || wanted === path);
  if (known) return known;
  const path = /[\\/]|^[.~]/.test(wanted) ? existingPath(wanted, projects) : undefined;
  const found = path === undefined ? undefined : locate(all, path);
  if (found?.kind === "workspace") return found.entry;
  if (found?.kind === "work tree") return registerOnDemand(found.folder);
  if (found?.kind === "nested") {
    throw new Failure(
      `${found.folder} has a .git of its own, and is not part of the workspace around it.`,
      "To add it, run `nakshastramcp analyze PATH`. If it is a work tree that was moved, run `git worktree repair` in it.",
    );
  }
  throw new Failure(
    `${quoted(wanted)} is not a workspace.`,
    `Use one of: ${namesOf(all)}. To add it, run \`nakshastramcp analyze PATH\`.`,
  );
}

/** Registers the project at an absolute path, if no workspace stands for it yet. */
function adopt(wanted: string): void {
  if (!isAbsolute(wanted) || wanted.length > LONGEST_PATH || !existsSync(wanted)) return;
  const path = realPath(wanted);
  const { kind } = locate(registered(), path);
  const project = kind === "nowhere" || kind === "nested" ? projectAt(path) : undefined;
  if (project) register(project);
}

async function candidates(wanted: string | undefined, caller: Caller): Promise<Entries> {
  const projects = await caller.projects();
  if (wanted !== undefined && caller.mayRegister) adopt(wanted);
  const all = registered();
  caller.pool.keepOnly(all);
  const own = all.filter((entry) => projects.some(({ path }) => path === entry.path));
  // A work tree that one call looked into does not become part of everyone's default.
  const lasting = all.some((entry) => !entry.on_demand) ? all.filter((entry) => !entry.on_demand) : all;
  const [first, ...others] = wanted === undefined && own.length > 0 ? own : lasting;
  if (!first) {
    throw new Failure(
      "No workspace is registered.",
      caller.mayRegister
        ? "Set workspace_path to your project's absolute path, or run `nakshastramcp analyze` in it."
        : "Run `nakshastramcp analyze PATH` for your project, or start the server with --workspace PATH.",
    );
  }
  return wanted === undefined || wanted === "*" ? [first, ...others] : [named(wanted, all, own)];
}

function checked(entries: Entries, maySpan: boolean): Entries {
  if (entries.length === 1 || maySpan) return entries;
  throw new Failure(
    "There are several workspaces, and this needs one.",
    `Set workspace_path to one of: ${namesOf(registered())}.`,
  );
}

export async function chooseWorkspaces(wanted: string | undefined, maySpan: boolean, caller: Caller): Promise<Entries> {
  return checked(await candidates(wanted, caller), maySpan);
}

/** The work trees of the workspace's repository, its own first. */
function workTreesAround({ path }: Entry): WorkTree[] {
  const own = workTreeAround(path);
  return own ? [own, ...workTreesOf(own.repository).filter((tree) => tree.path !== own.path)] : [];
}

function openIn(tree: WorkTree, entry: Entry): Entry {
  const folder = counterpart(entry.path, tree);
  if (folder) return registerOnDemand(folder);
  throw new Failure(
    `The work tree ${tree.path} does not have the folder of ${entry.name}.`,
    "Run `nakshastramcp analyze PATH` for the folder that you mean, and give that as repo.",
  );
}

/** `written` is a path in a work tree, the name of its folder, or a workspace's name. */
function byWorkTree(written: string, entries: Entries, hasRepo: boolean): Entry {
  const all = registered();
  const [entry] = entries;
  const trees = entries.length === 1 ? workTreesAround(entry) : [];
  const [namesake, ...moreNamesakes] = trees.filter(({ path }) => basename(path) === written);
  if (namesake && moreNamesakes.length === 0) return openIn(namesake, entry);
  const path = written === "." ? entry.path : existingPath(written, entries);
  const tree = trees.find((tree) => path !== undefined && tree.path === workTreeAround(path)?.path);
  if (tree) return openIn(tree, entry);
  const other = hasRepo && trees.length > 0 ? all.find(({ name }) => name === written) : named(written, all, entries);
  const isOfRepo =
    other?.path === entry.path || trees.some((tree) => tree.path === (other && workTreeAround(other.path)?.path));
  if (other && (!hasRepo || isOfRepo)) return other;
  throw new Failure(
    `${quoted(written)} is not a work tree of ${entry.name}.`,
    `Use one of: ${(trees.length > 0 ? trees : entries).map(({ path }) => path).join(", ")}.`,
  );
}

async function byBranch(written: string, entry: Entry, hasWorkTree: boolean): Promise<Entry> {
  const trees = workTreesAround(entry);
  if (trees.length === 0)
    throw new Failure(`${entry.name} is not in a git work tree, so it has no branches.`, "Leave branch out.");
  const branches = await Promise.all(trees.map(branchOf));
  const tree = trees[branches.indexOf(written.replace(/^refs\/heads\//, ""))];
  if (tree && tree === trees[0]) return entry;
  if (tree && !hasWorkTree) return openIn(tree, entry);
  if (tree)
    throw new Failure(
      `${quoted(written)} is checked out in ${tree.path}, not in ${entry.path}.`,
      "Give worktree or branch alone.",
    );
  const listed = trees.map(({ path }, place) => `${branches[place] ?? "no branch"} in ${path}`).join("; ");
  throw new Failure(
    `No work tree of ${entry.name} has the branch ${quoted(written)} checked out, and only files on disk are indexed.`,
    `Check it out with \`git worktree add PATH BRANCH\`, or use what is there: ${listed}.`,
  );
}

/** The linked work tree of this workspace's repository that `written` lies in, and the path within it. */
function inLinkedTree(written: string, entry: Entry): { folder: string; path: string } | undefined {
  if (written.length > LONGEST_PATH || !/[\\/]/.test(written)) return undefined;
  const plain = resolve(entry.path, written);
  const real = followLinks(plain);
  // Neither `..` nor a link in the workspace is a way out of it.
  if ((!isAbsolute(written) || isWithin(entry.path, plain)) && !isWithin(entry.path, real)) return undefined;
  const found = locate([entry], real);
  if (found.kind !== "work tree" || !workTreeAround(found.folder)?.isLinked) return undefined;
  const path = relative(found.folder, real).replaceAll(sep, "/") || ".";
  // The slash tells a folder that is yet to be made from a file.
  return { folder: found.folder, path: /[\\/]$/.test(written) ? `${path}/` : path };
}

export function pathsIn(args: Fields): string[] {
  return PATH_PARAMETERS.flatMap((name) => args[name] ?? []) as string[];
}

function withPaths(args: Fields, change: (written: string) => string): Fields {
  const changed = { ...args };
  for (const name of PATH_PARAMETERS) {
    const value = args[name] as string | string[] | undefined;
    if (value !== undefined) changed[name] = Array.isArray(value) ? value.map(change) : change(value);
  }
  return changed;
}

/** Moves the call to the linked work tree that its paths lie in, if they do. */
function byPaths(entry: Entry, args: Fields, isPinned: boolean): Choice | undefined {
  const places = new Map(pathsIn(args).map((written) => [written, inLinkedTree(written, entry)]));
  const folder = [...places.values()].find(Boolean)?.folder;
  if (folder === undefined) return undefined;
  // Each of these means a file of its own, which a path in a work tree beside it does not take along.
  const files = [args.files, args.file, args.compareWith, args.new_path && args.file_path].flat();
  const isElsewhere = (written: string): boolean => {
    const place = places.get(written);
    return place ? place.folder !== folder : isAbsolute(written) || files.includes(written);
  };
  if (isPinned || [...places.keys()].some(isElsewhere)) {
    throw new Failure(
      `The call names a path in the work tree ${folder}, and another work tree too.`,
      "Ask about one work tree at a time.",
    );
  }
  const moved = withPaths(args, (written) => places.get(written)?.path ?? written);
  return { entries: [registerOnDemand(folder)], args: moved, workTree: folder };
}

/** Of several workspaces, the one that an absolute path lies in, or in a work tree of. */
function narrowed(entries: Entries, args: Fields): Entries {
  const written = pathsIn(args).find((text) => isAbsolute(text) && text.length <= LONGEST_PATH);
  if (written === undefined || entries.length === 1) return entries;
  const found = locate(entries, followLinks(resolve(written)));
  const entry = found.kind === "workspace" ? found.entry : entries.find((entry) => inLinkedTree(written, entry));
  return entry ? [entry] : entries;
}

/** An absolute path may reach the workspace through a link, such as macOS's `/tmp`, or have `c:` for `C:`. */
function respelt(written: string, root: string): string {
  if (!isAbsolute(written) || written.length > LONGEST_PATH || written.startsWith(root + sep)) return written;
  const way = ancestors(written).findLast((place) => existsSync(place) && isWithin(root, realPath(place)));
  return way === undefined ? written : realPath(way) + written.slice(way.length);
}

export async function choose(given: Fields, maySpan: boolean, caller: Caller): Promise<Choice> {
  const { workspace_path, repo, worktree, branch, ...args } = given;
  const wanted = (workspace_path ?? repo) as string | undefined;
  let entries = narrowed(await candidates(wanted, caller), args);
  const [project] = entries;
  if (worktree !== undefined)
    entries = [byWorkTree(worktree as string, entries, wanted !== undefined && wanted !== "*")];
  if (branch !== undefined)
    entries = [await byBranch(branch as string, checked(entries, false)[0], worktree !== undefined)];
  const [entry, ...others] = checked(entries, maySpan);
  if (others.length > 0) return { entries, args };
  // The main checkout's name also stands for its whole repository.
  const isPinned =
    worktree !== undefined ||
    branch !== undefined ||
    (wanted !== undefined && Boolean(workTreeAround(entry.path)?.isLinked));
  const workTree = entry.path === project.path ? undefined : entry.path;
  const spelt = withPaths(args, (written) => respelt(written, entry.path));
  const isNamed = wanted !== undefined || pathsIn(spelt).some((written) => isWithin(entry.path, written));
  const isGuess = !isNamed && (await caller.projects()).length === 0;
  return byPaths(entry, spelt, isPinned) ?? { entries, args: spelt, workTree, isGuess };
}
