// How often query_context holds a file that the real fix of an issue changed.
// Usage: node bench/context.js FOLDER QUERIES, where each line of QUERIES is {"query": "…", "files": ["…"]}.
import { resolve } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect } from "./client.js";
import { percentile } from "./lists.js";
import { queriesIn } from "./ranking/queries.js";

const [folder, queries] = process.argv.slice(2);
const server = await connect(resolve(folder));
const rows = [];
for (const { query, files } of queriesIn(queries)) {
  const { text = "", ...fields } = await server.call("query_context", { question: query, tokenBudget: 6000 });
  const holds = (/** @type {string} */ mark) => files.some((file) => text.includes(`${mark}${file}:`));
  rows.push({
    hasCode: holds("## "),
    isNamed: holds(""),
    tokens: countTokens(`${JSON.stringify(fields)}\n${text}`, { disallowedSpecial: new Set() }),
  });
}
const share = (/** @type {string} */ key) => (rows.filter((row) => row[key]).length / rows.length).toFixed(3);
const tokens = rows.map(({ tokens }) => tokens);
console.log(
  `${rows.length} queries: code of a fixed file in ${share("hasCode")}, code or a signature in ${share("isNamed")}; real tokens ${percentile(tokens, 0.5)} at the median, ${Math.max(...tokens)} at most`,
);
await server.close();
