// Makes each recorded mutation, and asks whether the selected files of tests include one that fails.
import { judgedCorpora, readMutations } from "../accuracy/truth.js";
import { serveIndexed } from "../client.js";
import { checkout } from "../corpora/index.js";
import { withMutation } from "./mutation.js";

const percent = (/** @type {number} */ share) => `${(share * 100).toFixed(1)}%`;

/**
 * @param {string} name
 * @param {number} misses How many to print.
 */
async function score(name, misses) {
  const { testFiles, mutations } = readMutations(name);
  const folder = checkout(name);
  const server = await serveIndexed(folder);
  const runs = [];
  for (const mutation of mutations) {
    const answer = await withMutation(folder, mutation, () => server.call("detect_changes", { limit: 10_000 }));
    if (answer.tests_total) throw new Error(`The tests for ${mutation.file}:${mutation.line} do not fit one answer.`);
    const selected = testFiles.filter((path) => answer.tests.some(({ file }) => file === path));
    runs.push({
      mutation,
      selected,
      isCaught: selected.some((path) => mutation.failing.includes(path)),
      isCalledUntested: answer.untested?.length > 0,
    });
  }
  await server.close();
  const missed = runs.filter(({ isCaught }) => !isCaught);
  for (const { mutation, selected } of missed.slice(0, misses)) {
    const { kind, file, line, failing } = mutation;
    console.log(`  ${kind} at ${file}:${line} breaks ${failing.slice(0, 3).join(" ")}; ${selected.length} selected`);
  }
  const share = runs.reduce((sum, { selected }) => sum + selected.length, 0) / runs.length / testFiles.length;
  const untested = runs.filter(({ isCalledUntested }) => isCalledUntested).length;
  console.log(
    `${name}: a failing file is selected for ${runs.length - missed.length} of ${runs.length}, with ${percent(share)} of ${testFiles.length} files on average. Wrongly called untested: ${untested}`,
  );
}

/**
 * @param {string[]} names
 * @param {number} misses
 */
export async function selectTests(names, misses) {
  for (const name of judgedCorpora("tests", names)) await score(name, misses);
}
