// The compilers that judge an edit, one for each project.
import { parseProblems } from "./compiler.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { kotlin } from "./kotlin.js";
import { python } from "./python.js";
import { rust } from "./rust.js";
import { typescript } from "./typescript.js";

const REDB_MANIFEST = `
[package]
name = "redb"
edition = "2021"

[dependencies]
libc = "0.2"
log = "0.4"
rand = "0.8"
tempfile = "3"

[features]
default = ["logging", "cache_metrics"]
logging = []
cache_metrics = []
`;

/** @type {Record<string, (folder: string) => import("./compiler.js").Compiler>} */
const COMPILERS = {
  rxjs: typescript,
  "go-git-module": go,
  jsoup: (folder) => java(folder, "com.google.code.findbugs:jsr305:3.0.2"),
  rich: python,
  expr: go,
  redb: (folder) => rust(folder, REDB_MANIFEST),
  kotlinpoet: kotlin,
};

/**
 * Compiles the untouched project, so that `newErrors` can list those which it did not have.
 * @param {string} name
 * @param {string} folder
 */
export async function judge(name, folder) {
  if (!Object.hasOwn(COMPILERS, name)) {
    throw new Error(`${name} has no compiler here. Choose from ${Object.keys(COMPILERS).join(", ")}.`);
  }
  const { version, compile, close = () => {} } = COMPILERS[name](folder);
  const oldErrors = parseProblems(await compile());
  const known = new Set(oldErrors.map(({ file, message }) => `${file} ${message}`));
  async function newErrors(normalise = (/** @type {string} */ message) => message) {
    return parseProblems(await compile()).filter(({ file, message }) => !known.has(`${file} ${normalise(message)}`));
  }
  return { version, oldErrors, newErrors, close };
}
