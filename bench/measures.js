// What `npm run bench` can measure.
import { writeFileSync } from "node:fs";
import { scoreCalls } from "./accuracy/calls.js";
import { scoreEdits } from "./accuracy/edits.js";
import { scoreFalseBreaks } from "./accuracy/false-breaks.js";
import { scoreReferences } from "./accuracy/refs.js";
import { report } from "./accuracy/report.js";
import { judgedCorpora } from "./accuracy/truth.js";
import { runCases } from "./cases/index.js";
import { ranking } from "./ranking/index.js";
import { reading } from "./reading/index.js";
import { chart } from "./speed/chart.js";
import { hook } from "./speed/hook.js";
import { kernel, search } from "./speed/kernel.js";
import { loop } from "./speed/loop.js";
import { race } from "./speed/race.js";
import { workTrees } from "./speed/work-trees.js";
import { selectTests } from "./tests/index.js";

/** @typedef {{misses: number, from: string, chart?: string, evidence?: string, large?: boolean}} Options */

/** @type {Record<string, (names: string[], options: Options) => Promise<void>>} */
export const MEASURES = {
  calls: (names, { misses }) => report(judgedCorpora("calls", names), scoreCalls, misses),
  refs: (names, { misses }) => report(judgedCorpora("calls", names), scoreReferences, misses),
  edits: (names, { misses }) => report(judgedCorpora("edits", names), scoreEdits, misses),
  "false-breaks": (names, { misses }) => report(judgedCorpora("calls", names), scoreFalseBreaks, misses),
  tests: (names, { misses }) => selectTests(names, misses),
  cases: (names, { from }) => runCases(from, names),
  reading: (_, { misses }) => reading(misses > 0),
  async loop(names) {
    for (const name of names.length > 0 ? names : ["django"]) await loop(name);
  },
  async speed(names, options) {
    const races = {};
    for (const name of names.length > 0 ? names : ["django", "effect"]) races[name] = await race(name);
    if (options.chart) writeFileSync(options.chart, chart(races));
  },
  ranking,
  hook,
  "work-trees": workTrees,
  kernel,
  search,
};
