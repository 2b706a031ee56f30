// Holds the layout that ARCHITECTURE.md describes.
import { readdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { parse } from "toml";
import { expect, test } from "vitest";
import { ROOT, read } from "./harness.js";

/** A crate may know only those in the layers before its own. */
const LAYERS = [
  ["model", "sync", "secrets", "git", "graph", "neural"],
  ["syntax", "resolve", "store", "search", "journal", "vfs", "api"],
  ["libraries"],
  ["index"],
  ["ide"],
  ["insight"],
  ["engine"],
  ["napi"],
];
const LANGUAGE_NAME =
  /ModuleSystem::|"\.?(py|python|tsx?|typescript|jsx?|javascript|java|kt|kotlin|go|rs|rust|rb|ruby|php|cs|csharp|swift|cpp)"/;

const layerOf = (crate) => LAYERS.findIndex((layer) => layer.includes(crate));
const dependenciesOf = (crate) => Object.keys(parse(read(ROOT, "crates", crate, "Cargo.toml")).dependencies ?? {});

function filesUnder(folder, extension) {
  const names = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith(extension));
  return names.map((name) => join(ROOT, folder, name));
}

function filesThatSay(folder, pattern) {
  const withoutTests = (file) => read(file).split("#[cfg(test)]")[0];
  return filesUnder(folder, ".rs").filter((file) => pattern.test(withoutTests(file)));
}

test.each(readdirSync(join(ROOT, "crates")))("the crate %s knows only what is below it", (crate) => {
  const known = dependenciesOf(crate).flatMap((name) => /^naksh-(.*)/.exec(name)?.[1] ?? []);
  expect(layerOf(crate)).not.toBe(-1);
  expect(known.filter((other) => layerOf(other) >= layerOf(crate))).toEqual([]);
  expect(read(ROOT, "ARCHITECTURE.md")).toContain(`| \`${crate}\` |`);
});

test("the analyses know no JSON and no lock", () => {
  expect(dependenciesOf("ide").filter((name) => /serde|parking_lot/.test(name))).toEqual([]);
  expect(filesThatSay("crates/ide/src", /\.lock\(\)|Mutex|RwLock/)).toEqual([]);
});

test.each(["ide/src", "resolve/src/resolver", "resolve/src/checks", "resolve/src/modules", "resolve/src/installed"])(
  "%s names no language",
  (folder) => expect(filesThatSay(`crates/${folder}`, LANGUAGE_NAME)).toEqual([]),
);

test("the resolver never reads the disk", () => {
  expect(filesThatSay("crates/resolve/src", /std::fs|std::process/)).toEqual([]);
});

test("no modules of the shell import each other in a circle", () => {
  const importsOf = (file) =>
    [...read(file).matchAll(/^import (?!type )[^;]*?from "(\.[^"]*\.tsx?)"/gm)].map(([, path]) =>
      resolve(dirname(file), path),
    );
  const done = new Set();
  function visit(file, trail) {
    const chain = [...trail, relative(ROOT, file)];
    expect(trail, chain.join(" > ")).not.toContain(chain.at(-1));
    if (done.has(file)) return;
    for (const next of importsOf(file)) visit(next, chain);
    done.add(file);
  }
  for (const file of [...filesUnder("src", ".ts"), ...filesUnder("src", ".tsx")]) visit(file, []);
});
