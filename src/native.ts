// The Rust core. Values cross as JSON.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import platforms from "../npm/platforms.json" with { type: "json" };
import type { Level } from "./config/log.ts";
import { codeOf, Failure, messageOf } from "./failure.ts";

export interface ChangeQueue {
  take(): string[] | null;
  wait(): Promise<boolean>;
  problem(): string | null;
  close(): void;
}

export interface Cancel {
  cancel(): void;
}

export interface NativeWorkspace {
  queueChanges(): ChangeQueue;
  refresh(paths?: string[]): Promise<string>;
  ask(question: string, args: string, cancel: Cancel): Promise<string>;
  prepareSearch(): Promise<string>;
  warmUp(): Promise<string>;
  erase(): Promise<string>;
  progress(): string;
  takeEvents(): string[];
  takeNotice(): string | null;
  haveLibrariesChanged(): boolean;
  shed(): void;
  close(): void;
}

export interface NativeWorkspaces {
  add(name: string, workspace: NativeWorkspace, checkouts: string[]): void;
  addUnread(name: string, reason: string): void;
  ask(question: string, args: string, cancel: Cancel): Promise<string>;
}

export interface NativeEngine {
  indexName(): string;
  useModels(folders: string): void;
  checkModels(): Promise<string>;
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
  estimateTokens(text: string): number;
  startLog(level: Level): void;
  takeLog(): { level: Level; message: string }[];
  readText(path: string): string;
  destination(root: string, path: string): string;
  lastCommit(folder: string): Promise<string>;
  editToml(text: string, path: string[], table?: string): string;
  Cancel: new () => Cancel;
  Engine: new (options: string) => NativeEngine;
  Workspaces: new () => NativeWorkspaces;
  FileLock: new (path: string) => FileLock;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  loaded ??= load();
  return loaded;
}

/** Runs `ask` with a token that is cancelled when `signal` aborts. */
export async function cancellable<T>(signal: AbortSignal | undefined, ask: (token: Cancel) => Promise<T>): Promise<T> {
  const token = new (addon().Cancel)();
  const cancel = (): void => token.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return await ask(token);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** The id of HEAD, if the folder is in a repository that has a commit. */
export async function lastCommit(folder: string): Promise<string | undefined> {
  return JSON.parse(await addon().lastCommit(folder)) ?? undefined;
}

/** The suffix of the package that holds this system's addon. */
export function platformName(): string {
  const libc = (): string =>
    existsSync(`/lib/ld-musl-${process.arch === "arm64" ? "aarch64" : "x86_64"}.so.1`) &&
    !readFileSync("/proc/self/maps", "utf8").includes("/libc.so.6")
      ? "musl"
      : "gnu";
  const abi = process.platform === "linux" ? `-${libc()}` : process.platform === "win32" ? "-msvc" : "";
  return `${process.platform}-${process.arch}${abi}`;
}

function load(): Addon {
  const require = createRequire(import.meta.url);
  const built = ["release", "debug"].map((profile) =>
    fileURLToPath(new URL(`../native/${profile}/naksh.node`, import.meta.url)),
  );
  const path = process.env.NAKSH_ADDON ?? built.find((path) => existsSync(path)) ?? `nakshastramcp-${platformName()}`;
  try {
    return require(path) as Addon;
  } catch (thrown) {
    if (codeOf(thrown) !== "MODULE_NOT_FOUND") {
      throw new Failure(
        `The native addon could not be loaded: ${messageOf(thrown).split("\n")[0]}.`,
        "Install nakshastramcp again.",
      );
    }
    if (Object.values(platforms).includes(platformName())) {
      throw new Failure(
        `The package ${path} is not installed.`,
        "Install nakshastramcp again, without --omit=optional. In a checkout, run `npm run build`.",
      );
    }
    const supported = Object.values(platforms).join(", ");
    throw new Failure(
      `There is no build for ${platformName()}, only for ${supported}.`,
      "With Rust installed, `npm run build` in a checkout makes one.",
    );
  }
}
