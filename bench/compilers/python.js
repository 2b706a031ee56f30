import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../folders.js";
import { run } from "../shell.js";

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
  const args = ["check", "--output-format", "concise"];
  return {
    version: `ty ${TY_VERSION}`,
    compile: async () => spawnSync(ty(), args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 }).stdout,
  };
}
