import { git, run, writeFiles } from "../shell.js";
import { beside, problemsFrom } from "./compiler.js";

const TSC = beside("../../node_modules/typescript/bin/tsc");

/**
 * @param {string} folder
 * @returns {import("./compiler.js").Compiler}
 */
export function typescript(folder) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "esnext",
    module: "preserve",
    lib: ["esnext", "dom"],
    types: [],
  };
  writeFiles(folder, { "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src/**/*.ts"] }) });
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "Add a tsconfig");
  return {
    version: run(folder, process.execPath, TSC, "--version").trim().replace("Version", "tsc"),
    compile: async () => problemsFrom(folder, process.execPath, TSC, "--pretty", "false"),
  };
}
