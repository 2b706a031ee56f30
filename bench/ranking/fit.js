// Fits the ranking's weights, and says how they do on each project when that project is left out of the fit.
// Usage: node bench/ranking/fit.js EVIDENCE, a file from `npm run bench -- ranking --evidence EVIDENCE …`.
import { writeFileSync } from "node:fs";
import { mean, ndcg } from "./judge.js";
import { queriesIn } from "./queries.js";

const WEIGHTS = new URL("../../crates/insight/src/ranking/weights.toml", import.meta.url);
const HEADER = "# Written by `bench/ranking/fit.js`. `evidence.rs` says what each weight is for.\n";
/** A commit's message is written after the fact, so it says less of what users ask. */
const COMMIT_SHARE = 0.4;
const SHRINKAGE = 0.3;
const STEPS = 250;
/** All other evidence can only speak for a file, which keeps a weight from fitting noise. */
const AGAINST = ["is_superseded"];
/** Few queries of any set are a name, give a path or quote a message, but one that does means it. */
const LEAST = { definition: 8, path: 1.5, message: 0.5 };
/** Most users have no model, so the other weights must be right without these. They only break near ties. */
const FIXED = { meaning: 0.3, reranked: 0.3 };

const all = queriesIn(process.argv[2]).filter(({ hits }) => hits.length > 0);
const names = Object.keys(all[0].hits[0].evidence).filter((name) => !(name in FIXED));
const signs = names.map((name) => (AGAINST.includes(name) ? -1 : 1));
for (const row of all) {
  row.vectors = row.hits.map(({ evidence }) => Float64Array.from(names, (name) => evidence[name]));
  row.isRight = row.hits.map(({ file }) => Number(row.files.includes(file)));
  row.found = row.isRight.reduce((a, b) => a + b);
}

/**
 * @param {Float64Array} vector
 * @param {Float64Array} weights
 */
function dot(vector, weights) {
  let sum = 0;
  for (let part = 0; part < vector.length; part++) sum += vector[part] * weights[part];
  return sum;
}

/** Makes the right files as likely as can be, by gradient descent with momentum. */
function fitWeights(rows) {
  const weights = new Float64Array(names.length);
  const speed = new Float64Array(names.length);
  const usable = rows.filter(({ found }) => found > 0);
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => SHRINKAGE * weight);
    for (const { vectors, isRight, found, isCommit } of usable) {
      const odds = vectors.map((vector) => Math.exp(dot(vector, weights)));
      const total = odds.reduce((a, b) => a + b);
      vectors.forEach((vector, place) => {
        const error = (odds[place] / total - isRight[place] / found) * (isCommit ? COMMIT_SHARE : 1);
        for (let part = 0; part < vector.length; part++) slope[part] += error * vector[part];
      });
    }
    weights.forEach((weight, part) => {
      speed[part] = 0.9 * speed[part] - (2 * slope[part]) / usable.length;
      weights[part] = signs[part] * Math.max(LEAST[names[part]] ?? 0, signs[part] * (weight + speed[part]));
    });
  }
  return weights;
}

function gainOf({ hits, vectors, files }, weights) {
  const scored = hits.map(({ file }, place) => ({ file, score: dot(vectors[place], weights) }));
  return ndcg(
    scored.sort((a, b) => b.score - a.score).map(({ file }) => file),
    files,
  );
}

let written = HEADER;
console.log("| Queries | Count | Words alone | Own project left out | Fitted on all |\n|-|-:|-:|-:|-:|");
for (const shape of ["question", "report"]) {
  const rows = all.filter(({ isReport }) => isReport === (shape === "report"));
  const weights = fitWeights(rows);
  const projects = [...new Set(rows.map(({ project }) => project))];
  const without = new Map(projects.map((left) => [left, fitWeights(rows.filter(({ project }) => project !== left))]));
  const wordsAlone = Float64Array.from(names, (name) => Number(name === "words"));
  for (const isCommit of [false, true]) {
    const own = rows.filter((row) => row.isCommit === isCommit);
    const choices = [() => wordsAlone, ({ project }) => without.get(project), () => weights];
    const gains = choices.map((choose) => mean(own.map((row) => gainOf(row, choose(row)))).toFixed(3));
    console.log(`| ${isCommit ? `Commits as ${shape}s` : `${shape}s`} | ${own.length} | ${gains.join(" | ")} |`);
  }
  const entries = [...names.map((name, part) => [name, weights[part]]), ...Object.entries(FIXED)];
  const lines = entries
    .filter(([, weight]) => Math.abs(weight) >= 0.005)
    .map(([name, weight]) => `${name} = ${weight.toFixed(2)}`);
  written += `\n[${shape}]\n${lines.join("\n")}\n`;
}
writeFileSync(WEIGHTS, written);
