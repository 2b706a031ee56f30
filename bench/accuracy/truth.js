// Reads what the compilers said, from the gzipped tables in `bench/truth/`. A row that starts with # names the judge.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

/** @typedef {{file: string, line: number}} Place */
/** @typedef {Place & {name: string}} Definition */
/** @typedef {Place & {written: string, isUnknown: boolean, targets: Definition[]}} CallSite */
/** @typedef {Place & {kind: "name" | "arity" | "type", code: string}} CompilerError */

const ENDING = ".tsv.gz";

/**
 * @param {"calls" | "edits" | "tests"} trial
 * @param {string} name
 */
export function truthPath(trial, name) {
  return fileURLToPath(new URL(`../truth/${trial}/${name}${ENDING}`, import.meta.url));
}

/**
 * The corpora of a trial whose names start with one of the prefixes, or all if none is given.
 * @param {"calls" | "edits" | "tests"} trial
 * @param {string[]} prefixes
 */
export function judgedCorpora(trial, prefixes) {
  const all = readdirSync(new URL(`../truth/${trial}`, import.meta.url)).map((file) => file.replace(ENDING, ""));
  for (const prefix of prefixes) {
    if (!all.some((name) => name.startsWith(prefix))) {
      throw new Error(`No corpus of ${trial} starts with ${prefix}. Choose from ${all.join(", ")}.`);
    }
  }
  return all.filter((name) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix)));
}

/** @param {string} path */
function readRows(path) {
  const rows = gunzipSync(readFileSync(path)).toString().split("\n");
  return rows.filter((row) => row && !row.startsWith("#")).map((row) => row.split("\t"));
}

/**
 * A row is a call: its file, line and name as written, a verdict, and the file, line and name of its target.
 * The verdict is `in` (the corpus), `out` (a library, a built-in or a local value) or `unknown`.
 * A call with several acceptable targets has a row for each.
 * @param {string} corpus
 * @returns {CallSite[]}
 */
export function readCalls(corpus) {
  const sites = new Map();
  for (const [file, line, written, verdict, targetFile, targetLine, name] of readRows(truthPath("calls", corpus))) {
    const key = `${file}:${line}:${written}`;
    if (!sites.has(key)) sites.set(key, { file, line: Number(line), written, isUnknown: false, targets: [] });
    const site = sites.get(key);
    if (verdict === "unknown") site.isUnknown = true;
    if (verdict === "in") site.targets.push({ file: targetFile, line: Number(targetLine), name });
  }
  return [...sites.values()];
}

/**
 * A row is a new error: the edited file, and the error's file, line, kind and code. The kind is `name` (something is
 * missing or hidden), `arity` (the arguments do not fit) or `type` (the rest). A harmless edit has only the first field.
 * @param {string} corpus
 * @returns {Map<string, CompilerError[]>}
 */
export function readEdits(corpus) {
  const edits = new Map();
  for (const [edited, file, line, kind, code] of readRows(truthPath("edits", corpus))) {
    if (!edits.has(edited)) edits.set(edited, []);
    if (file) edits.get(edited).push({ file, line: Number(line), kind, code });
  }
  return edits;
}

/**
 * A row is a mutation that breaks a test: its kind, its file and line, that line's new text as JSON, and the files of
 * tests that then fail. The first row has only the files of all the tests.
 * @param {string} corpus
 */
export function readMutations(corpus) {
  const [testFiles, ...rows] = readRows(truthPath("tests", corpus));
  const mutations = rows.map(([kind, file, line, text, ...failing]) => ({
    kind,
    file,
    line: Number(line),
    text: JSON.parse(text),
    failing,
  }));
  return { testFiles, mutations };
}
