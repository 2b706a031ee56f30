// The list of workspaces. It is the user's data: a file that cannot be understood is reported, never replaced.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { exclusively, home, writeAtomically } from "../config/home.ts";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { addon } from "../native.ts";

export interface Entry {
  name: string;
  path: string;
  /** A work tree that was registered only because a call named it. */
  on_demand?: true;
}

interface Registry {
  version: number;
  workspaces: Entry[];
}

const PROJECT_MARKS = [
  "package.json",
  "pyproject.toml",
  "setup.py",
  "Cargo.toml",
  "go.mod",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "Package.swift",
  "composer.json",
  "Gemfile",
  "CMakeLists.txt",
  "requirements.txt",
  "tsconfig.json",
  ".mcpignore",
];

function read(): Registry {
  const path = home("registry.json");
  if (!existsSync(path)) return { version: 1, workspaces: [] };
  try {
    const registry = JSON.parse(addon().readText(path)) as Registry;
    const isEntry = (entry: Entry): boolean => typeof entry?.name === "string" && typeof entry.path === "string";
    if (Array.isArray(registry?.workspaces) && registry.workspaces.every(isEntry)) return registry;
    throw new Error("it has no list of workspaces with names and paths");
  } catch (thrown) {
    throw new Failure(
      `The registry ${path} is damaged: ${messageOf(thrown)}.`,
      "It was left as it is. Repair it, or move it away and run `nakshastramcp analyze` in each project.",
    );
  }
}

function change<T>(edit: (workspaces: Entry[]) => T): T {
  return exclusively("registry", () => {
    const registry = read();
    const result = edit(registry.workspaces);
    writeAtomically(home("registry.json"), `${JSON.stringify(registry, null, 2)}\n`);
    return result;
  });
}

export function registered(): Entry[] {
  return read().workspaces;
}

/** Absolute, and with links followed if the path exists. */
export function realPath(path: string): string {
  const absolute = resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()));
  return existsSync(absolute) ? realpathSync.native(absolute) : absolute;
}

function isTooWide(folder: string): boolean {
  return folder === dirname(folder) || `${realPath(homedir())}${sep}`.startsWith(folder + sep);
}

function projectFolder(folder: string): string {
  const path = realPath(folder);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory())
    throw new Failure(
      `${path} ${stats ? "is not a folder" : "does not exist"}.`,
      "Give the path of a project's folder.",
    );
  if (isTooWide(path))
    throw new Failure(`${path} is a home folder or a root, not a project.`, "Give the path of a project's folder.");
  return path;
}

export function register(folder: string): Entry {
  const path = projectFolder(folder);
  const known = registered().find((entry) => entry.path === path);
  if (known && !known.on_demand) return known;
  return change((workspaces) => {
    const entry = workspaces.find((entry) => entry.path === path) ?? add(workspaces, path);
    delete entry.on_demand;
    return entry;
  });
}

/** Agents make and remove work trees all day, so each new one also clears away those that are gone. */
export function registerOnDemand(folder: string): Entry {
  const path = projectFolder(folder);
  const find = (workspaces: Entry[]): Entry | undefined => workspaces.find((entry) => entry.path === path);
  const known = find(registered());
  if (known) return known;
  for (const entry of registered()) if (entry.on_demand && !existsSync(entry.path)) deregister(entry);
  return change((workspaces) => find(workspaces) ?? Object.assign(add(workspaces, path), { on_demand: true }));
}

function add(workspaces: Entry[], path: string): Entry {
  const entry = { name: basename(path), path };
  for (let number = 2; workspaces.some(({ name }) => name === entry.name); number++)
    entry.name = `${basename(path)}-${number}`;
  workspaces.push(entry);
  return entry;
}

/** Says whether its indexes could be deleted too. */
export function deregister({ path }: Entry): boolean {
  change((workspaces) => workspaces.splice(0, workspaces.length, ...workspaces.filter((entry) => entry.path !== path)));
  const own = indexFolders().filter((folder) => folder.startsWith(indexPrefix(path)));
  return own.map(removeIndex).every(Boolean);
}

/** The workspace, git work tree or project folder around `folder`. */
export function projectAround(folder: string): string | undefined {
  const around: string[] = [];
  for (let path = realPath(folder); !isTooWide(path); path = dirname(path)) around.push(path);
  const known = new Set(registered().map(({ path }) => path));
  const has = (path: string, name: string): boolean => existsSync(join(path, name));
  return (
    around.find((path) => known.has(path) || has(path, ".git")) ??
    around.find((path) => PROJECT_MARKS.some((mark) => has(path, mark)))
  );
}

/** The folder that a command was given, or else the project around the current one. */
export function registerGivenOrHere(folder: string | undefined): Entry {
  return register(folder ?? projectAround(".") ?? ".");
}

/** What the names of a workspace's index folders begin with, whatever their format. */
export function indexPrefix(path: string): string {
  return `${basename(path)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 40)}-${createHash("sha256").update(path).digest("hex").slice(0, 10)}-`;
}

export function indexFolders(): string[] {
  return existsSync(home("indexes")) ? readdirSync(home("indexes")) : [];
}

/**
 * Windows deletes no file that a server has open. It does not rename the folder either, which finds that out before
 * half the index is gone. Says whether the index was deleted.
 */
export function removeIndex(folder: string): boolean {
  const doomed = home("indexes", `removed-${randomUUID()}`);
  try {
    renameSync(home("indexes", folder), doomed);
  } catch (thrown) {
    if (codeOf(thrown) === "ENOENT") return true;
    if (codeOf(thrown) === "EBUSY" || codeOf(thrown) === "EPERM") return false;
    throw thrown;
  }
  rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
  return true;
}
