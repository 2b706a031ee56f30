// The compilers that judge an edit, one for each project.
import { spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { scratch } from "../client.js";
import { git, jar, run } from "../corpora.js";

/** @typedef {{file: string, line: number, message: string}} Problem */
/** @typedef {() => Promise<string>} Compile */

const beside = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));

/** @type {Record<string, (folder: string) => Compile>} */
const COMPILERS = {
  rxjs(folder) {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      target: "esnext",
      module: "preserve",
      lib: ["esnext", "dom"],
      types: [],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["src/**/*.ts"] }));
    git(folder, "add", "-A");
    git(folder, "commit", "-qm", "Add a tsconfig");
    return async () =>
      spawnSync(process.execPath, [beside("../../node_modules/typescript/bin/tsc"), "--pretty", "false"], {
        cwd: folder,
        encoding: "utf8",
      }).stdout;
  },
  "go-git"(folder) {
    const [program, exports] = [join(scratch, "typecheck"), join(scratch, "exports")];
    run(scratch, "go", "build", "-o", program, beside("typecheck.go"));
    const imports = run(
      folder,
      "go",
      "list",
      "-e",
      "-f",
      '{{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}',
      "./...",
    ).split(/\s+/);
    const outside = [...new Set(imports)].filter((path) => path && !path.includes("/go-git/v5"));
    writeFileSync(exports, run(folder, "go", "list", "-e", "-export", "-f", "{{.ImportPath}}={{.Export}}", ...outside));
    return async () => run(folder, program, "github.com/go-git/go-git/v5", exports);
  },
  jsoup(folder) {
    const javac = spawn("java", [beside("Check.java"), jar("com.google.code.findbugs:jsr305:3.0.2")], {
      cwd: folder,
      stdio: ["pipe", "pipe", "inherit"],
    });
    const lines = createInterface({ input: javac.stdout })[Symbol.asyncIterator]();
    return async () => {
      javac.stdin.write("\n");
      const output = [];
      for (let line = await lines.next(); line.value; line = await lines.next()) output.push(line.value);
      return output.join("\n");
    };
  },
};

export const JUDGED = Object.keys(COMPILERS);

/**
 * Gives a function that lists the errors which the untouched project does not have.
 * @param {string} name
 * @param {string} folder
 * @returns {Promise<(normalise?: (message: string) => string) => Promise<Problem[]>>}
 */
export async function judge(name, folder) {
  const compile = COMPILERS[name](folder);
  const problems = async () =>
    [...(await compile()).matchAll(/^(\S+?\.\w+)[:(](\d+)\S* (.*)$/gm)].map(([, file, line, message]) => ({
      file,
      line: Number(line),
      message,
    }));
  const known = new Set((await problems()).map(({ file, message }) => `${file} ${message}`));
  return async (normalise = (message) => message) =>
    (await problems()).filter(({ file, message }) => !known.has(`${file} ${normalise(message)}`));
}
