// The build leaves the large bundles compiled for the Node that ran it, which spares each start a fifth of its time.
// V8 checks what it is given, and compiles as usual if its version or its flags differ.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { keepHeapSmall } from "./config/v8.ts";

const plainRequire = createRequire(import.meta.url);
const loaded = new Map<string, { exports: unknown }>();

function pathOf(bundle: string): string {
  return fileURLToPath(new URL(bundle, import.meta.url));
}

function cacheOf(bundle: string): string {
  return `${pathOf(bundle)}.${process.version}-${process.platform}-${process.arch}`;
}

function scriptOf(bundle: string, cachedData?: Buffer): Script {
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(pathOf(bundle), "utf8")}\n})`;
  return new Script(source, { filename: pathOf(bundle), cachedData });
}

/** Like `require`. */
export function load(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  if (!name.startsWith("./") || !existsSync(cacheOf(name))) return plainRequire(name);
  const module = { exports: {} };
  loaded.set(name, module);
  scriptOf(name, readFileSync(cacheOf(name))).runInThisContext()(module, load, pathOf(name), dirname(pathOf(name)));
  return module.exports;
}

function compile(bundle: string): void {
  setFlagsFromString("--no-lazy");
  const script = scriptOf(bundle);
  setFlagsFromString("--lazy");
  writeFileSync(cacheOf(bundle), script.createCachedData());
}

/** For the build, in a process of its own. Each bundle is compiled with the flags under which it will be loaded. */
export function compileAll(): void {
  compile("./main.cjs");
  keepHeapSmall();
  compile("./sdk.cjs");
}
