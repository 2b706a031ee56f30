// Compares `export --format scip` with scip-typescript, which asks the compiler.
// Usage: node bench/scip.js [PROJECT]; MISSES=20 shows that many places where they differ.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { command } from "./client.js";
import { checkout } from "./corpora/index.js";
import { INSTALLERS } from "./corpora/registries.js";
import { CACHE, scratch } from "./folders.js";
import { spread } from "./lists.js";
import { run, writeFiles } from "./shell.js";

const PEER = "@sourcegraph/scip-typescript";
const PEER_VERSION = "0.4.0";
const DEFINITION = 1;
const TSCONFIG = { compilerOptions: { strict: true, target: "es2022", moduleResolution: "node" }, include: ["src"] };

const home = join(CACHE, `scip-typescript-${PEER_VERSION}`);
const peer = join(home, "node_modules", PEER, "dist", "src");
if (!existsSync(peer)) {
  writeFiles(home, { "package.json": "{}" });
  INSTALLERS.npm(home, [`${PEER}@${PEER_VERSION}`]);
}
// Both are read with the peer's bindings, which also shows that a reader from before the typed ranges takes ours.
const { Index } = createRequire(import.meta.url)(join(peer, "scip.js")).scip;

/**
 * The two name symbols differently, so a symbol is known by the places that define it.
 * @param {string} path
 * @param {Set<string>} [files] The documents that count.
 */
function read(path, files) {
  const all = Index.deserializeBinary(readFileSync(path)).documents;
  const documents = all.filter(({ relative_path }) => files?.has(relative_path) ?? true);
  /** @type {Map<string, string[]>} */
  const definitions = new Map();
  /** @type {Map<string, string[]>} */
  const uses = new Map();
  const add = (map, key, value) => map.set(key, [...(map.get(key) ?? []), value]);
  for (const { relative_path, occurrences } of documents) {
    for (const { symbol, symbol_roles, range } of occurrences) {
      const place = `${relative_path}:${range[0] + 1}:${range.slice(1).join("-")}`;
      const name = symbol.startsWith("local ") ? `${relative_path} ${symbol}` : symbol;
      if (symbol_roles & DEFINITION) add(definitions, name, place);
      else add(uses, place, name);
    }
  }
  const bases = documents.flatMap(({ symbols }) =>
    symbols.flatMap(({ symbol, relationships }) =>
      relationships.filter((it) => it.is_implementation).map((it) => [symbol, it.symbol]),
    ),
  );
  const placesOf = (name) => definitions.get(name) ?? [];
  // A call of a class may be given to the class or to its constructor, and an import of a file to any place in it.
  const meaningsOf = (name) => {
    if (name.endsWith("/") && /\.\w+`\/$/.test(name)) return placesOf(name).map((place) => place.split(":")[0]);
    return [...placesOf(name), ...placesOf(name.replace(/(`<constructor>`|constructor)\(\)\.$/, ""))];
  };
  return { documents, definitions, uses, bases, placesOf, meaningsOf };
}

/** @param {() => unknown} work */
function seconds(work) {
  const start = performance.now();
  work();
  return ((performance.now() - start) / 1000).toFixed(1);
}

/**
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => boolean} isMet
 */
function row(title, items, isMet) {
  const missed = items.filter((item) => !isMet(item));
  const met = items.length - missed.length;
  console.log(`| ${title} | ${met} of ${items.length} | ${((100 * met) / items.length).toFixed(1)}% |`);
  for (const item of spread(missed, Number(process.env.MISSES ?? 0))) console.log(`    ${JSON.stringify(item)}`);
}

const folder = checkout(process.argv[2] ?? "rxjs");
writeFiles(folder, { "tsconfig.json": JSON.stringify(TSCONFIG) });
const [theirFile, ourFile] = ["theirs.scip", "ours.scip"].map((name) => join(scratch, name));
const theirTime = seconds(() => run(folder, process.execPath, join(peer, "main.js"), "index", "--output", theirFile));
const ourTime = seconds(() => command("export", folder, "--format", "scip", "--out", ourFile));
const theirs = read(theirFile);
const ours = read(ourFile, new Set(theirs.documents.map(({ relative_path }) => relative_path)));
console.log(
  `${ours.documents.length} of ${theirs.documents.length} documents, in ${ourTime} s against ${theirTime} s\n`,
);

/** No local, parameter or type parameter, and defined in the project. */
const isNamed = (name) => !/ local \d+$|[)\]]$/.test(name) && theirs.definitions.has(name);
const agree = (place, one, other) => {
  const meant = (index) => (index.uses.get(place) ?? []).flatMap(index.meaningsOf);
  return meant(one).some((meaning) => meant(other).includes(meaning));
};
const ourPlaces = new Set([...ours.definitions.values()].flat());
const sameSymbol = (one, other) => theirs.placesOf(one).some((place) => ours.placesOf(other).includes(place));

console.log("| Of | Same | Share |\n|-|-|-|");
row(
  "Its definitions",
  [...theirs.definitions].filter(([name]) => isNamed(name)),
  ([, places]) => places.some((place) => ourPlaces.has(place)),
);
row(
  "Its references",
  [...theirs.uses].filter(([, names]) => names.some(isNamed)),
  ([place]) => agree(place, theirs, ours),
);
row(
  "Our references, where it has one",
  [...ours.uses].filter(([place]) => theirs.uses.has(place)),
  ([place]) => agree(place, ours, theirs),
);
row("Our references, all", [...ours.uses], ([place]) => agree(place, ours, theirs));
row(
  "Its implementations",
  theirs.bases.filter((pair) => pair.every(isNamed)),
  ([own, base]) => ours.bases.some((pair) => sameSymbol(own, pair[0]) && sameSymbol(base, pair[1])),
);
