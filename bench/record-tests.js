// Writes the truth of `npm run bench -- tests`: mutates one line at a time, and runs the whole suite.
// Usage: node bench/record-tests.js [PROJECT...]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { truthPath } from "./accuracy/truth.js";
import { checkout } from "./corpora/index.js";
import { shuffled } from "./lists.js";
import { filesOf } from "./shell.js";
import { withMutation } from "./tests/mutation.js";
import { SUITES } from "./tests/suites.js";

const COUNT = 100;

/**
 * @param {string} folder
 * @param {import("./tests/suites.js").Suite} suite
 */
function mutationsOf(folder, { sources, mutators }) {
  const mutations = [];
  for (const file of filesOf(folder).filter((path) => sources.test(path))) {
    for (const [index, text] of readFileSync(join(folder, file), "utf8").split("\n").entries()) {
      for (const [kind, [pattern, replacement]] of Object.entries(mutators)) {
        if (pattern.test(text))
          mutations.push({ kind, file, line: index + 1, text: text.replace(pattern, replacement) });
      }
    }
  }
  return shuffled(mutations);
}

/** @param {string[]} failures */
function filesIn(failures) {
  return [...new Set(failures.map((failure) => failure.split("::")[0]))];
}

/** @param {string} name */
async function record(name) {
  const folder = checkout(name);
  const suite = SUITES[name];
  const tests = filesOf(folder).filter((path) => suite.tests.test(path));
  const failingAsReleased = suite.failures(folder, tests);
  if (!failingAsReleased || filesIn(failingAsReleased).length > tests.length / 2)
    throw new Error(`${name}'s suite does not run.`);
  console.log(
    `${name}: ${tests.length} files of tests; failing as released: ${filesIn(failingAsReleased).join(" ") || "none"}`,
  );
  const rows = [tests];
  for (const mutation of mutationsOf(folder, suite)) {
    const failures = (await withMutation(folder, mutation, () => suite.failures(folder, tests))) ?? [];
    const fresh = failures.filter((failure) => !failingAsReleased.includes(failure));
    const failing = filesIn(fresh).filter((file) => tests.includes(file));
    const { kind, file, line, text } = mutation;
    console.log(`${name}: ${kind} at ${file}:${line} breaks ${failing.length}`);
    if (failing.length === 0) continue;
    rows.push([kind, file, line, JSON.stringify(text), ...failing]);
    writeFileSync(truthPath("tests", name), gzipSync(`${rows.map((row) => row.join("\t")).join("\n")}\n`));
    if (rows.length > COUNT) break;
  }
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
  if (!Object.hasOwn(SUITES, name)) throw new Error(`Choose from ${Object.keys(SUITES).join(", ")}, not ${name}.`);
  await record(name);
}
