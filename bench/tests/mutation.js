// One changed line in a project.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{kind: string, file: string, line: number, text: string}} Mutation */

/**
 * What `work` gives while the mutation is in the folder.
 * @template T
 * @param {string} folder
 * @param {Mutation} mutation
 * @param {() => T | Promise<T>} work
 */
export async function withMutation(folder, { file, line, text }, work) {
  const path = join(folder, file);
  const before = readFileSync(path, "utf8");
  const lines = before.split("\n");
  writeFileSync(path, lines.with(line - 1, text).join("\n"));
  try {
    return await work();
  } finally {
    writeFileSync(path, before);
  }
}
