// Gathers the licences of all that is compiled or bundled into what ships.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./steps.js";

/** @typedef {{title: string, folder: string}} Work */

/** @returns {Work[]} */
function crates() {
  const cargo = (/** @type {string[]} */ ...args) =>
    execFileSync("cargo", [...args, "--locked"], {
      cwd: root,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      stdio: ["ignore", "pipe", "inherit"],
    });
  const linked = new Set(
    cargo("tree", "-p", "naksh-napi", "-e", "normal", "--target", "all", "--prefix", "none")
      .split("\n")
      .map((line) => line.split(" ", 2).join(" ")),
  );
  const { packages } = JSON.parse(cargo("metadata", "--format-version=1"));
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(({ name, version, license, authors, manifest_path }) => ({
      title: `${name} ${version} (${[license, ...authors].join("; ")})`,
      folder: dirname(manifest_path),
    }));
}

/** @returns {Work[]} */
function packages() {
  return JSON.parse(readFileSync(join(root, "dist/bundled.json"), "utf8")).map((/** @type {string} */ path) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, path, "package.json"), "utf8"));
    return { title: `${name} ${version} (${license})`, folder: join(root, path) };
  });
}

/** @param {string} folder */
export function writeLicences(folder) {
  const byText = new Map();
  for (const work of [
    { title: "The rule set of gitleaks (MIT)", folder: join(root, "crates/secrets/data") },
    ...crates(),
    ...packages(),
  ]) {
    const files = readdirSync(work.folder, { withFileTypes: true }).filter(
      (entry) => entry.isFile() && /^(licen[cs]e|copying|notice|unlicense)/i.test(entry.name),
    );
    const texts = files.map(({ name }) => readFileSync(join(work.folder, name), "utf8").trim());
    for (const text of texts.length > 0
      ? texts
      : ["These ship no licence file. Each is under the licence named beside it."])
      byText.set(text, [...(byText.get(text) ?? []), work.title]);
  }
  writeFileSync(
    join(folder, "THIRD_PARTY_LICENSES.txt"),
    [...byText].map(([text, titles]) => `${"=".repeat(80)}\n${titles.join("\n")}\n\n${text}\n`).join("\n"),
  );
}
