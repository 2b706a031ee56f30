// What the data folder holds that nothing will read again.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { home } from "../config/home.ts";
import { type Entry, indexFolders, indexPrefix } from "./registry.ts";

/** An index for other settings, such as another `--config-lang`, may have a server of its own. */
const UNUSED_AFTER_MS = 30 * 24 * 3600 * 1000;

const formatOf = (setup: string): string | undefined => setup.split("-")[0];

/** `setup` names the folder's format and settings, and `current` those of this program. */
function isOutdated(folder: string, setup: string, current: string): boolean {
  if (setup === current) return false;
  const changed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return formatOf(setup) !== formatOf(current) || Date.now() - changed > UNUSED_AFTER_MS;
}

/** Those of no workspace, of another format, or of settings that have long been out of use. */
export function unusedIndexes(workspaces: () => Entry[], current: string): string[] {
  // First, so that a workspace which is registered meanwhile keeps its index.
  const folders = indexFolders();
  const prefixes = workspaces().map(({ path }) => indexPrefix(path));
  return folders.filter((folder) => {
    const prefix = prefixes.find((prefix) => folder.startsWith(prefix));
    return prefix === undefined || isOutdated(home("indexes", folder), folder.slice(prefix.length), current);
  });
}

/** Deletes the declarations of libraries that were kept for indexes which are gone. */
export function removeUnusedLibraries(): void {
  const indexes = indexFolders();
  for (const setup of existsSync(home("libraries")) ? readdirSync(home("libraries")) : []) {
    if (!indexes.some((folder) => folder.endsWith(setup)))
      rmSync(home("libraries", setup), { recursive: true, force: true });
  }
}
