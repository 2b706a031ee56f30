import { build } from "./steps.js";

await build("release");
// npm runs scripts in the project's folder; paths on the command line are relative to the user's.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../bin/nakshastramcp.cjs");
