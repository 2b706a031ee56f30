// Leaves the main tarball and this platform's in a folder: `npm run pack -- DIR`.
// With `--addon FILE --target TRIPLE` it packs an addon that is already built, perhaps for another system.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { writeLicences } from "./licences.js";
import { build, bundle, hostTarget, install, requireRust, root, run } from "./steps.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { addon: { type: "string" }, target: { type: "string" } },
});
const given = (/** @type {string} */ path) => resolve(process.env.INIT_CWD ?? ".", path);
const readJson = (/** @type {string} */ path) => JSON.parse(readFileSync(join(root, path), "utf8"));

requireRust();
const platforms = readJson("npm/platforms.json");
const target = values.target ?? hostTarget();
if (positionals.length !== 1 || !platforms[target]) {
  console.error(
    platforms[target]
      ? "Name one folder: npm run pack -- DIR"
      : `There is no package for ${target}, only for ${Object.keys(platforms).join(", ")}.`,
  );
  process.exit(1);
}
install();
await (values.addon ? bundle() : build("release"));

const [destination, staging] = [given(positionals[0]), mkdtempSync(join(tmpdir(), "naksh-pack-"))];
const { scripts, devDependencies, napi, ...main } = readJson("package.json");
// The checkout lists no platform package, so that it installs before any is published.
const addons = Object.fromEntries(Object.values(platforms).map((name) => [`nakshastramcp-${name}`, main.version]));
// Provenance needs the repository's address.
const repository = process.env.GITHUB_REPOSITORY && {
  repository: { type: "git", url: `git+https://github.com/${process.env.GITHUB_REPOSITORY}.git` },
};

/**
 * @param {object} manifest
 * @param {Record<string, string>} files
 */
function pack(manifest, files) {
  const folder = mkdtempSync(join(staging, "package-"));
  for (const [name, source] of Object.entries({ ...files, LICENSE: "LICENSE" }))
    cpSync(resolve(root, source), join(folder, name), { recursive: true });
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ ...manifest, version: main.version, ...repository }, null, 2),
  );
  cpSync(join(staging, "THIRD_PARTY_LICENSES.txt"), join(folder, "THIRD_PARTY_LICENSES.txt"));
  run("npm", ["pack", "--silent", "--pack-destination", destination], folder);
}

mkdirSync(destination, { recursive: true });
writeLicences(staging);
pack(
  {
    ...main,
    files: ["bin", "dist", "docs/*.md", "THIRD_PARTY_LICENSES.txt"],
    optionalDependencies: { ...main.optionalDependencies, ...addons },
  },
  { bin: "bin", dist: "dist", docs: "docs", "README.md": "README.md" },
);
pack(readJson(`npm/${platforms[target]}/package.json`), {
  "naksh.node": values.addon ? given(values.addon) : "native/release/naksh.node",
});
rmSync(staging, { recursive: true });
