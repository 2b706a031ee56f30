import { build } from "./steps.js";

await build(process.argv.includes("--debug") ? "debug" : "release");
