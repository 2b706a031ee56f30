// The Rust core. Values cross as JSON.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Failure, messageOf } from "./failure.ts";

export interface NativeWorkspace {
  refresh(paths?: string[]): Promise<string>;
  ask(question: string, args: string): Promise<string>;
  prepareSearch(): Promise<string>;
  erase(): Promise<string>;
  progress(): string;
  shed(): void;
  close(): void;
}

export interface NativeEngine {
  indexName(): string;
  checkLanguages(only?: string): Promise<string>;
  open(root: string, indexFolder: string): NativeWorkspace;
}

export interface FileLock {
  acquire(): void;
  tryAcquire(): boolean;
  release(): void;
}

interface Addon {
  profile(): "release" | "debug";
  readText(path: string): string;
  Engine: new (options: string) => NativeEngine;
  FileLock: new (path: string) => FileLock;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  loaded ??= load();
  return loaded;
}

function load(): Addon {
  const built = (profile: string): string => fileURLToPath(new URL(`../native/${profile}/naksh.node`, import.meta.url));
  const path = process.env.NAKSH_ADDON ?? [built("release"), built("debug")].find((path) => existsSync(path));
  if (!path) throw new Failure("The native addon is not built.", "Run `npm run build` in the checkout.");
  try {
    return createRequire(import.meta.url)(path) as Addon;
  } catch (thrown) {
    throw new Failure(`The native addon could not be loaded: ${messageOf(thrown).split("\n")[0]}.`, "Install nakshastramcp again.");
  }
}
