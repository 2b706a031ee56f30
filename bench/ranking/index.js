// How high deep_context puts the right files and functions, with the shortcuts of a large workspace and without.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { serveIndexed } from "../client.js";
import { isReport, mean, ndcg } from "./judge.js";
import { commitsOf, queriesIn } from "./queries.js";

/** Enough files to make any workspace a large one. They hold no word, so the right answers stay the same. */
const PADDING = 5001;
const CALLABLE = ["function", "method", "constructor"];

/**
 * The functions that hold the places, as `file:first line`.
 * @param {{call: Function}} server
 * @param {string[]} places
 */
async function functionsAt(server, places = []) {
  const found = new Set();
  for (const name of places) {
    const [symbol] = (await server.call("find_symbol", { name })).symbols ?? [];
    if (CALLABLE.includes(symbol?.kind)) found.add(`${symbol.file}:${symbol.start_line}`);
  }
  return found;
}

/**
 * @param {string} name
 * @param {string} folder
 * @param {import("./queries.js").Query[]} queries
 * @param {string} [evidenceFile]
 */
async function measure(name, folder, queries, evidenceFile) {
  const server = await serveIndexed(folder);
  const rows = [];
  for (const { query, files, places } of queries) {
    const { results } = await server.call("deep_context", { query });
    const functions = await functionsAt(server, places);
    const place = results.findIndex(({ file, start_line }) => functions.has(`${file}:${start_line}`));
    rows.push({
      gain: ndcg(
        results.map(({ file }) => file),
        files,
      ),
      place: functions.size > 0 ? place : undefined,
    });
    if (!evidenceFile) continue;
    const all = await server.call("deep_context", { query, explain: true, limit: 40, snippet_chars: 0 });
    const hits = all.results.map(({ file, evidence }) => ({ file, evidence }));
    appendFileSync(
      evidenceFile,
      `${JSON.stringify({ project: name, isReport: isReport(query), isCommit: Boolean(places), files, hits })}\n`,
    );
  }
  await server.close();
  const judged = rows.filter(({ place }) => place !== undefined);
  const within = (/** @type {number} */ most) =>
    judged.length > 0 ? mean(judged.map(({ place }) => Number(place >= 0 && place < most))).toFixed(2) : "";
  console.log(
    `| ${name} | ${rows.length} | ${mean(rows.map(({ gain }) => gain)).toFixed(3)} | ${within(1)} | ${within(5)} |`,
  );
}

/**
 * @param {string[]} projects Each a repository, or FOLDER=QUERIES.
 * @param {{evidence?: string, large?: boolean}} options
 */
export async function ranking(projects, { evidence, large }) {
  console.log("| Project | Queries | Files: NDCG@10 | Right function first | In the first 5 |\n|-|-:|-:|-:|-:|");
  for (const project of projects) {
    const [path, listed] = project.split("=").map((part) => resolve(part));
    if (large && listed) throw new Error("--large adds files, so it takes only repositories, which are copied.");
    const { folder, queries } = listed ? { folder: path, queries: queriesIn(listed) } : commitsOf(path);
    await measure(basename(path), folder, queries, evidence);
    if (!large) continue;
    const padding = join(folder, "padding");
    mkdirSync(padding);
    for (let number = 0; number < PADDING; number++) writeFileSync(join(padding, `${number}.txt`), "\n");
    await measure(`${basename(path)}, as a large workspace`, folder, queries);
    rmSync(padding, { recursive: true });
  }
}
