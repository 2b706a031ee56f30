// Tells which workspaces are the same code: work trees of one repository, its clones, or copies at one commit.
//
// Invariant: a shared history alone does not make two the same, since many a service began as a copy of another.
import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { lastCommit } from "../native.ts";
import { type Entry, realPath } from "./registry.ts";
import { originOf, workTreeAround, workTreesOf } from "./work-trees.ts";

export interface Checkouts {
  /** The one that is read. */
  entry: Entry;
  /** The registered ones that it stands for. */
  others: Entry[];
  /** The folders of all that it stands for, registered or not. */
  folders: string[];
}

/** The same for each way to write the address of a remote repository. */
function plainAddress(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\//i, "")
    .replace(/^[^@/]*@/, "")
    .replace(/:(\d+\/)?/, "/")
    .replace(/(\.git)?\/*$/, "")
    .toLowerCase();
}

/** Two workspaces that share one of these are the same code. */
async function marksOf({ path }: Entry): Promise<string[]> {
  const tree = workTreeAround(path);
  if (!tree) return [];
  const marks = [tree.repository];
  const origin = originOf(tree)?.replace(/^file:\/\//, "");
  if (origin && (isAbsolute(origin) || origin.startsWith("."))) {
    const source = realPath(resolve(tree.path, origin));
    const sourceTree = workTreeAround(source);
    marks.push(sourceTree?.path === source ? sourceTree.repository : source);
  } else if (origin) marks.push(plainAddress(origin));
  const commit = await lastCommit(path);
  // A workspace may be only part of its repository.
  return [...marks, ...(commit ? [commit] : [])].map((mark) => `${mark}\n${relative(tree.path, path)}`);
}

/** The workspace's folder in each work tree of its repository. */
function foldersOf({ path }: Entry): string[] {
  const tree = workTreeAround(path);
  return tree ? workTreesOf(tree.repository).map((other) => join(other.path, relative(tree.path, path))) : [path];
}

/** Of each set that are the same code, it reads the first of `preferred`, else a main checkout, else the oldest. */
export async function checkoutsAmong(entries: Entry[], preferred: Entry[]): Promise<Checkouts[]> {
  let sets: { entries: Entry[]; marks: string[] }[] = [];
  for (const entry of entries) {
    // One whose git cannot be read stands alone, and the question says what is wrong with it.
    const marks = existsSync(entry.path) ? await marksOf(entry).catch((): string[] => []) : [];
    const alike = sets.filter((set) => set.marks.some((mark) => marks.includes(mark)));
    const joined = {
      entries: [...alike.flatMap((set) => set.entries), entry],
      marks: [...alike.flatMap((set) => set.marks), ...marks],
    };
    sets = [...sets.filter((set) => !alike.includes(set)), joined];
  }
  return sets.flatMap((set) => {
    const entry =
      preferred.map(({ path }) => set.entries.find((entry) => entry.path === path)).find(Boolean) ??
      set.entries.find(({ path }) => set.marks.length === 0 || !workTreeAround(path)?.isLinked) ??
      set.entries[0];
    if (!entry) return [];
    const folders = set.marks.length > 0 ? set.entries.flatMap(foldersOf) : [];
    return [{ entry, others: set.entries.filter((other) => other !== entry), folders }];
  });
}
