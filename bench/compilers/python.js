import { existsSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../folders.js";
import { run } from "../shell.js";
import { problemsFrom } from "./compiler.js";

const TY_VERSION = "1.5.0";

/** The Python checker ty, installed the first time. */
export function ty() {
  const home = join(CACHE, `ty-${TY_VERSION}`);
  if (!existsSync(home)) run(CACHE, "python3", "-m", "pip", "install", "--target", home, `ty==${TY_VERSION}`);
  return join(home, "bin", "ty");
}

/**
 * @param {string} folder
 * @returns {import("./compiler.js").Compiler}
 */
export function python(folder) {
  return {
    version: `ty ${TY_VERSION}`,
    compile: async () => problemsFrom(folder, ty(), "check", "--output-format", "concise"),
  };
}
