// Speed and memory, as ratios from one run. Linux only.
// Usage: npm run bench -- [django] [effect] [search] [kernel | kernel-peer] [--chart FILE]
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { build, hostTarget } from "../scripts/steps.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { chart: { type: "string" } } });
await build("release");
// The addon is built for an explicit target. The same one for the bare parse shares what is compiled.
process.env.CARGO_BUILD_TARGET = hostTarget();
// These need packages that the build installs.
const [{ race }, { search, kernel }, { chart }] = await Promise.all([
  import("./speed/race.js"),
  import("./speed/kernel.js"),
  import("./speed/chart.js"),
]);

console.log(`${availableParallelism()} × ${cpus()[0].model}, Node ${process.version}`);
const others = { search, kernel: () => kernel(false), "kernel-peer": () => kernel(true) };
const races = {};
for (const part of positionals.length > 0 ? positionals : ["django", "effect"]) {
  if (others[part]) await others[part]();
  else races[part] = await race(part);
}
if (values.chart) writeFileSync(values.chart, chart(races));
