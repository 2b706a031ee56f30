// The command line of `npm run bench`. docs/benchmarks.md says what each measure means.
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build, bundle, hostTarget, root } from "../scripts/steps.js";

const USAGE = `Usage: npm run bench -- MEASURE
  calls | refs | edits | false-breaks | tests [CORPUS...] [--misses COUNT]
  cases [NAME...] [--from FOLDER]
  reading [--misses 1]
  ranking REPOSITORY... FOLDER=QUERIES... [--large] [--evidence FILE]
  loop [django] [kernel]
  speed [django] [effect] [--chart FILE]
  hook
  work-trees
  kernel
  search
It builds a release first, unless NAKSH_ADDON names the addon to measure.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    misses: { type: "string", default: "0" },
    from: { type: "string", default: join(root, "__test__", "cases") },
    chart: { type: "string" },
    evidence: { type: "string" },
    large: { type: "boolean" },
  },
});
if (!/^\d+$/.test(values.misses)) {
  console.error(`--misses is ${values.misses}, but must be a count.\n${USAGE}`);
  process.exit(2);
}

if (process.env.NAKSH_ADDON) await bundle();
else await build("release");
// The addon is built for an explicit target. The same one for the bare parse shares what is compiled.
process.env.CARGO_BUILD_TARGET = hostTarget();
// This needs packages that the build installs.
const { MEASURES } = await import("./measures.js");

const [measure = "speed", ...names] = positionals;
if (!Object.hasOwn(MEASURES, measure)) {
  console.error(`There is no measure named ${measure}.\n${USAGE}`);
  process.exit(2);
}
console.log(`${availableParallelism()} × ${cpus()[0].model}, Node ${process.version}\n`);
await MEASURES[measure](names, { ...values, misses: Number(values.misses) });
