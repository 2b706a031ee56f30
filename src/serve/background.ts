// The one HTTP server of a data folder. It is running exactly while its lock is held, whatever its record says.
import { spawn } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { exclusively, home, ownFolder, writeAtomically } from "../config/home.ts";
import type { Flags } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { addon, type FileLock } from "../native.ts";

export interface ServerRecord {
  pid: number;
  url: string;
  /** What `restart` starts it with. */
  flags: Flags;
  workspaces: string[];
}

/** What the server tells the process that started it. */
export type Launch = { url: string; pid: number } | { error: string; cure: string };

const STOP_MS = 10_000;
let held: FileLock | undefined;

function serverLock(): FileLock {
  return new (addon().FileLock)(join(ownFolder("run"), "server.lock"));
}

function isRunning(): boolean {
  const lock = serverLock();
  const isFree = lock.tryAcquire();
  lock.release();
  return !isFree;
}

export function lastRecord(): ServerRecord | undefined {
  try {
    return JSON.parse(readFileSync(home("run", "server.json"), "utf8"));
  } catch {
    return undefined;
  }
}

export function runningServer(): ServerRecord | undefined {
  return exclusively("server-record", () => (isRunning() ? lastRecord() : undefined));
}

/** Makes this process the server, unless one is running. */
export function claimServer(record: ServerRecord): boolean {
  return exclusively("server-record", () => {
    held = serverLock();
    if (!held.tryAcquire()) return false;
    writeAtomically(home("run", "server.json"), JSON.stringify(record));
    process.once("exit", () => rmSync(home("run", "server.json"), { force: true }));
    return true;
  });
}

/** Removes what a killed server left. Says whether there was anything. */
export function clearStaleRecord(): boolean {
  return exclusively("server-record", () => {
    const isStale = !isRunning() && lastRecord() !== undefined;
    if (!isRunning()) rmSync(home("run", "server.json"), { force: true });
    return isStale;
  });
}

export function launchServer(flags: Flags, workspaces: string[]): Promise<{ url: string; pid: number }> {
  const names = { port: "--port", host: "--host", tools: "--tools", custom_languages: "--config-lang" };
  const options = Object.entries(names).flatMap(([key, name]) =>
    flags[key as keyof Flags] === undefined ? [] : [`${name}=${flags[key as keyof Flags]}`],
  );
  const args = [
    "start",
    "--transport=streamable-http",
    "--foreground",
    "--no-agents-md",
    ...options,
    ...workspaces.map((path) => `--workspace=${path}`),
  ];
  const env = { ...process.env, NAKSH_HOME: home() };
  const child = spawn(process.execPath, [process.argv[1] ?? "", ...args], {
    cwd: home(),
    env,
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  return new Promise((done, fail) => {
    child.once("message", (launch: Launch) =>
      "url" in launch ? done(launch) : fail(new Failure(launch.error, launch.cure)),
    );
    child.once("error", fail);
    child.once("exit", () =>
      fail(new Failure("The server ended as it started.", "Run `nakshastramcp start --foreground` to see why.")),
    );
  });
}

/** Gives the record of the server that it stopped. */
export async function stopServer(force: boolean): Promise<ServerRecord | undefined> {
  const record = runningServer();
  if (record) process.kill(record.pid, force ? "SIGKILL" : "SIGTERM");
  for (const deadline = Date.now() + STOP_MS; record && runningServer()?.pid === record.pid; await sleep(20)) {
    if (Date.now() > deadline)
      throw new Failure(`The server (process ${record.pid}) has not stopped.`, "Run `nakshastramcp stop --force`.");
  }
  clearStaleRecord();
  return record;
}
