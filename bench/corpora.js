// Pinned releases of real projects, fetched once from their package registries.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { scratch } from "./client.js";

export const CACHE = join(homedir(), ".cache", "nakshastramcp-bench");

/**
 * @param {string} cwd
 * @param {string} program
 * @param {string[]} args
 */
export function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 });
}

/**
 * @param {string} cwd
 * @param {string[]} args
 */
export function git(cwd, ...args) {
  return run(cwd, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", ...args);
}

/** @param {string} artifact */
export function jar(artifact) {
  const [, name, version, , classifier] = artifact.split(":");
  const path = join(CACHE, `${[name, version, classifier].filter(Boolean).join("-")}.jar`);
  if (!existsSync(path))
    run(scratch, "mvn", "-q", "dependency:copy", `-Dartifact=${artifact}`, `-DoutputDirectory=${CACHE}`);
  return path;
}

/** @typedef {(into: string) => unknown} Fetch */
const download = () => mkdtempSync(join(scratch, "download-"));

/** @type {(release: string) => Fetch} */
const fromNpm = (release) => (into) => {
  const archive = join(scratch, run(scratch, "npm", "pack", "--silent", release).trim());
  run(into, "tar", "xzf", archive, "--strip-components=1", "package/src", "package/package.json");
};

/** @type {(release: string, ...kept: string[]) => Fetch} */
const fromPypi =
  (release, ...kept) =>
  (into) => {
    const folder = download();
    run(folder, "python3", "-m", "pip", "download", "--no-deps", "--no-binary", release.split("=")[0], release);
    run(folder, "tar", "xzf", readdirSync(folder)[0], "--strip-components=1");
    for (const name of kept) cpSync(join(folder, name), join(into, name), { recursive: true });
  };

/** @type {Record<string, Fetch>} */
const CORPORA = {
  rxjs: fromNpm("rxjs@7.8.1"),
  effect: fromNpm("effect@3.17.7"),
  django: fromPypi("django==5.2.9", "django"),
  click: fromPypi("click==8.1.7", "src", "tests", "setup.cfg"),
  jsoup: (into) => run(into, "jar", "xf", jar("org.jsoup:jsoup:1.15.3:jar:sources"), "org"),
  "go-git": (into) => {
    cpSync(JSON.parse(run(scratch, "go", "mod", "download", "-json", "github.com/go-git/go-git/v5@v5.4.2")).Dir, into, {
      recursive: true,
    });
    run(into, "chmod", "-R", "u+w", ".");
  },
};

/**
 * A git work tree of the project, which may be changed.
 * @param {string} name
 */
export function checkout(name) {
  const kept = join(CACHE, name);
  if (!existsSync(kept)) {
    mkdirSync(CACHE, { recursive: true });
    const partial = mkdtempSync(`${kept}-partial-`);
    CORPORA[name](partial);
    for (const args of [
      ["init", "-qb", "main"],
      ["add", "-A"],
      ["commit", "-qm", name],
    ])
      git(partial, ...args);
    renameSync(partial, kept);
  }
  const copy = join(download(), name);
  git(scratch, "clone", "-q", kept, copy);
  return copy;
}
