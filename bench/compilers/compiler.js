// What every compiler that judges an edit gives, and the means that they share.
import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @typedef {{file: string, line: number, message: string}} Problem */
/**
 * @typedef {object} Compiler
 * @property {string} version
 * @property {() => Promise<string>} compile Lists the errors, each as `file:line: message`.
 * @property {() => void} [close]
 */

/** @param {string} name */
export function beside(name) {
  return fileURLToPath(new URL(name, import.meta.url));
}

/**
 * @param {string} output
 * @returns {Problem[]}
 */
export function parseProblems(output) {
  const matches = [...output.matchAll(/^(\S+?\.\w+)[:(](\d+)\S* (.*)$/gm)];
  return matches.map(([, file, line, message]) => ({ file, line: Number(line), message }));
}

/**
 * What a checker prints. One that fails without naming a place has not judged the code, which must not pass for sound.
 * @param {string} folder
 * @param {string} program
 * @param {string[]} args
 */
export function problemsFrom(folder, program, ...args) {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 };
  const { stdout, stderr, status, error } = spawnSync(program, args, options);
  if (error) throw error;
  if (status !== 0 && parseProblems(stdout).length === 0) throw new Error(`${program} failed: ${stdout}${stderr}`);
  return stdout;
}

/**
 * Keeps one JVM warm. Its program compiles for each line of input, and ends each answer with an empty line.
 * @param {string} folder
 * @param {string[]} args
 */
export function warmJvm(folder, args) {
  const java = spawn("java", ["-XX:TieredStopAtLevel=1", ...args], { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: java.stdout })[Symbol.asyncIterator]();
  async function compile() {
    java.stdin.write("\n");
    const output = [];
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error("The compiler ended before it had answered.");
      if (value === "") return output.join("\n");
      output.push(value);
    }
  }
  return { compile, close: () => java.stdin.end() };
}
