// The agent's loop: write a file, then ask. How long does it take, and how does that grow with the untouched code?
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { command, connect, residentMb } from "../client.js";
import { ty } from "../compilers/python.js";
import { original } from "../corpora/index.js";
import { kernelTree } from "../corpora/kernel.js";
import { newFolder } from "../folders.js";
import { percentile } from "../lists.js";
import { commitAll, filesOf, git, writeFiles } from "../shell.js";
import { rounded } from "./measure.js";
import { timeStarts } from "./rivals.js";

/**
 * A function that is given one more parameter.
 * @typedef {object} Subject
 * @property {string} name
 * @property {string[]} files Where it is defined, and then where it is declared.
 * @property {string} opening Its text up to the new parameter.
 * @property {(number: number) => string} parameter
 * @property {string} caller Part of a caller's path, which every answer must name.
 */

/** @type {Subject} */
const IN_DJANGO = {
  name: "slugify",
  files: ["django0/utils/text.py"],
  opening: "def slugify(value,",
  parameter: (number) => ` locale${number},`,
  caller: "defaultfilters.py",
};

/** @type {Subject} */
const IN_KERNEL = {
  name: "rational_best_approximation",
  files: ["lib/math/rational.c", "include/linux/rational.h"],
  opening: "void rational_best_approximation(",
  parameter: (number) => `int rounding${number},`,
  caller: "drivers/",
};

const ROUNDS = 15;

/**
 * Copies of django's Python files, each a package with a name of its own, so that none uses another.
 * @param {number} count
 */
export function copiesOfDjango(count) {
  const django = original("django");
  const folder = newFolder();
  for (const path of filesOf(django).filter((path) => path.endsWith(".py"))) {
    const text = readFileSync(join(django, path), "utf8");
    for (let copy = 0; copy < count; copy++) {
      const renamed = (/** @type {string} */ words) => words.replaceAll(/\bdjango\b/g, `django${copy}`);
      writeFiles(folder, { [renamed(path)]: renamed(text) });
    }
  }
  commitAll(folder);
  return folder;
}

/**
 * What an agent would run instead: the Python checker ty, from cold.
 * @param {string} folder
 */
function timeChecker(folder) {
  const checker = ty();
  const began = performance.now();
  const { error } = spawnSync(checker, ["check", "--quiet"], { cwd: folder, stdio: "ignore" });
  if (error) throw error;
  return performance.now() - began;
}

/**
 * @param {string} folder
 * @param {Subject} subject
 * @returns {Promise<Record<string, number>>}
 */
async function timeLoop(folder, { name, files, opening, parameter, caller }) {
  const symbol = `${files[0]}:${name}`;
  const questions = {
    detect_changes: { scope: "all" },
    impact: { target: symbol },
    context: { name, file_path: files[0] },
    find_references: { symbol_name: symbol },
  };
  const texts = files.map((path) => [path, readFileSync(join(folder, path), "utf8")]);
  for (const [path, text] of texts) {
    if (!text.includes(opening)) throw new Error(`${path} does not have "${opening}".`);
  }

  const figures = {};
  const server = await connect(folder);
  await server.call("find_references", questions.find_references);
  let edits = 0;
  try {
    for (const [tool, args] of Object.entries(questions)) {
      const times = [];
      for (let round = 0; round < ROUNDS; round++) {
        edits++;
        for (const [path, text] of texts)
          writeFiles(folder, { [path]: text.replace(opening, opening + parameter(edits)) });
        const began = performance.now();
        const answer = await server.call(tool, args);
        times.push(performance.now() - began);
        if (!JSON.stringify(answer).includes(caller)) throw new Error(`${tool} does not name the caller in ${caller}.`);
      }
      figures[`Write to ${tool}, ms`] = percentile(times, 0.5);
    }
    figures["Memory while serving, MB"] = residentMb(server.pid);
  } finally {
    await server.close();
    git(folder, "checkout", "--", ...files);
  }
  return figures;
}

/**
 * @param {string[]} folders
 * @param {Subject} subject
 */
async function timeLoops(folders, subject) {
  for (const folder of folders) command("analyze", folder);
  const symbol_name = `${subject.files[0]}:${subject.name}`;
  const starts = await timeStarts(folders, { name: "find_references", arguments: { symbol_name } });
  const all = [];
  for (const [place, folder] of folders.entries())
    all.push({ "Start to first answer, ms": starts[place], ...(await timeLoop(folder, subject)) });
  return all;
}

/** @type {Record<string, () => Promise<Record<string, Record<string, number>>>>} */
const TABLES = {
  async django() {
    const folders = [copiesOfDjango(1), copiesOfDjango(10)];
    const [one, ten] = (await timeLoops(folders, IN_DJANGO)).map((figures, place) => ({
      ...figures,
      "A whole ty check, ms": timeChecker(folders[place]),
    }));
    const rows = Object.keys(one).map((figure) => [
      figure,
      {
        django: rounded(one[figure]),
        "ten of it": rounded(ten[figure]),
        "grows by": rounded(ten[figure] / one[figure]),
      },
    ]);
    return Object.fromEntries(rows);
  },
  async kernel() {
    const [figures] = await timeLoops([kernelTree()], IN_KERNEL);
    return Object.fromEntries(Object.entries(figures).map(([figure, value]) => [figure, { kernel: rounded(value) }]));
  },
};

/** @param {string} name */
export async function loop(name) {
  if (!Object.hasOwn(TABLES, name)) throw new Error(`The loop runs on django or kernel, not on ${name}.`);
  console.table(await TABLES[name]());
}
