import { install, requireRust, run } from "./steps.js";

requireRust();
install();
run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["clippy", "--workspace", "--all-targets", "--locked", "--", "--deny", "warnings"]);
run(process.execPath, ["node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings"]);
run(process.execPath, ["node_modules/typescript/bin/tsc", "--strict"]);
