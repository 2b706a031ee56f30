#!/usr/bin/env node
require("node:module").enableCompileCache?.();
const [command, ...rest] = process.argv.slice(2);
const isHook = command === "hook" && !rest.includes("--help") && !rest.includes("-h");
if (isHook) require("../dist/hook.cjs");
else require("../dist/compiled.cjs").load("./main.cjs");
