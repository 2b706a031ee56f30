// Tells which folders are work trees of one git repository, from the files that git keeps (see gitrepository-layout).
//
// Invariant: a folder and a repository belong together only if each names the other. A `.git` file alone proves
// nothing, since anyone can write one.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isWithin } from "./paths.ts";

export interface WorkTree {
  path: string;
  /** The folder that all work trees of the repository share. */
  repository: string;
  /** The folder with this work tree's own HEAD. */
  gitFolder: string;
  /** Made by `git worktree add`. */
  isLinked: boolean;
}

const SMALL_FILE_BYTES = 2 ** 20;

/** `path`, and each folder above it. */
export function ancestors(path: string): string[] {
  const found = [path];
  for (let place = path; dirname(place) !== place; place = dirname(place)) found.push(dirname(place));
  return found;
}

/** Follows the links in as much of `path` as exists. */
export function followLinks(path: string): string {
  const existing = ancestors(path).find((place) => existsSync(place));
  return existing ? join(realpathSync.native(existing), path.slice(existing.length)) : path;
}

function statsOf(path: string): Stats | undefined {
  return existsSync(path) ? lstatSync(path) : undefined;
}

/** Empty for a link, a pipe or a huge file, none of which git writes. */
function readSmall(path: string): string {
  const stats = statsOf(path);
  return stats?.isFile() && stats.size <= SMALL_FILE_BYTES ? readFileSync(path, "utf8").trim() : "";
}

/** The values of `key` in a file of git's config format, whatever their section. */
function valuesIn(file: string, key: string): string[] {
  const lines = readSmall(file).matchAll(new RegExp(`^[ \\t]*${key}[ \\t]*=(.*)$`, "gim"));
  return [...lines].map(([, value = ""]) => value.trim().replace(/^"|"$/g, ""));
}

/** Where the repository was cloned from, as its config has it. */
export function originOf({ repository }: WorkTree): string | undefined {
  const section = /^[ \t]*\[remote "origin"\]([\s\S]*?)(?=^[ \t]*\[|$(?![\s\S]))/m.exec(
    readSmall(join(repository, "config")),
  );
  return /^[ \t]*url[ \t]*=[ \t]*"?(.*?)"?\s*$/im.exec(section?.[1] ?? "")?.[1]?.replaceAll("\\\\", "\\");
}

export function hasGit(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}

export function isSubmodule(folder: string): boolean {
  const lists = (parent: string): boolean =>
    valuesIn(join(parent, ".gitmodules"), "path").some((path) => resolve(parent, path) === folder);
  return ancestors(dirname(folder)).some(lists);
}

/** The folder that a linked work tree's record in `worktrees/` names. */
function linkedFolder(gitFolder: string): string | undefined {
  const gitFile = readSmall(join(gitFolder, "gitdir"));
  return gitFile ? followLinks(dirname(resolve(gitFolder, gitFile))) : undefined;
}

/** The main checkout, as the repository names it. A bare one has none. */
function mainFolder(repository: string): string | undefined {
  const config = join(repository, "config");
  if (valuesIn(config, "bare").includes("true")) return undefined;
  const [named] = valuesIn(config, "worktree");
  return followLinks(resolve(repository, named ?? ".."));
}

/** In a submodule or a linked work tree, `.git` is a file that names git's folder. */
function namedFolder(top: string): string | undefined {
  const named = /^gitdir: (.+)$/.exec(readSmall(join(top, ".git")))?.[1];
  return named && resolve(top, named);
}

/** The folder that the work tree at `top` claims to share with others, or its `.git` if that cannot be read. */
export function commonFolder(top: string): string {
  try {
    const own = namedFolder(top) ?? join(top, ".git");
    return resolve(own, readSmall(join(own, "commondir")));
  } catch {
    return join(top, ".git");
  }
}

/** The work tree whose top is `path`. */
function workTreeAt(path: string): WorkTree | undefined {
  const dotGit = join(path, ".git");
  if (statsOf(dotGit)?.isDirectory()) return { path, repository: dotGit, gitFolder: dotGit, isLinked: false };
  const named = namedFolder(path);
  if (!named) return undefined;
  const gitFolder = followLinks(named);
  if (basename(dirname(gitFolder)) === "worktrees" && linkedFolder(gitFolder) === path)
    return { path, repository: dirname(dirname(gitFolder)), gitFolder, isLinked: true };
  const isOwn = isWithin(path, gitFolder) || mainFolder(gitFolder) === path;
  return isOwn ? { path, repository: gitFolder, gitFolder, isLinked: false } : undefined;
}

/** The work tree of the nearest `.git` at or above `path`, which has no links in it. */
export function workTreeAround(path: string): WorkTree | undefined {
  const top = ancestors(path).find(hasGit);
  return top === undefined ? undefined : workTreeAt(top);
}

/** All that exist, the main checkout first. */
export function workTreesOf(repository: string): WorkTree[] {
  const records = join(repository, "worktrees");
  const names = statsOf(records)?.isDirectory() ? readdirSync(records).sort() : [];
  const folders = [mainFolder(repository), ...names.map((name) => linkedFolder(join(records, name)))];
  const trees = folders.map((folder) => (folder === undefined ? undefined : workTreeAt(folder)));
  return trees.filter((tree): tree is WorkTree => tree?.repository === repository);
}

/** `undefined` while HEAD is detached. */
export async function branchOf({ gitFolder }: WorkTree): Promise<string | undefined> {
  const branch = /^ref: refs\/heads\/(.+)$/.exec(readSmall(join(gitFolder, "HEAD")))?.[1];
  if (branch !== ".invalid") return branch;
  // That name stands in where the references are kept in a reftable, which only git can read.
  const [{ execFile }, { promisify }] = await Promise.all([import("node:child_process"), import("node:util")]);
  const args = ["--git-dir", gitFolder, "branch", "--show-current"];
  const { stdout } = await promisify(execFile)("git", args, { windowsHide: true });
  return stdout.trim() || undefined;
}
