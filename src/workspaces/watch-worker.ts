// Collects the paths that change, off the main thread.
//
// Invariant: all watches of this thread share one event queue, which Linux keeps in order. So once the event for a
// marker file has arrived, so has the event of every write that returned before the marker was made.
import { closeSync, openSync, unlink } from "node:fs";
import { join, sep } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { type FSWatcher, watch } from "chokidar";
import { codeOf, messageOf } from "../failure.ts";

export type Request =
  | { type: "watch"; id: number; owner: number; folders: string[] }
  | { type: "barrier"; id: number; owner: number }
  | { type: "close"; id: number; owner: number };

export interface Reply {
  id?: number;
  owner: number;
  /** Absolute paths. Left out if events may have been lost. */
  changed?: string[];
  problem?: string;
}

interface Batch {
  watcher: FSWatcher;
  folders: Set<string>;
}

interface Owner {
  batches: Map<string, Batch>;
  changed: Set<string>;
  hasLostEvents: boolean;
}

/** Well below the 16,384 at which Linux drops events, which Node does not report. */
const BURST = 4000;

const markers = workerData as string;
const owners = new Map<number, Owner>();
const barriers = new Map<string, () => void>();
let eventsSinceBarrier = 0;

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

/** Watches exactly these folders: nothing in them is tracked, and only raw events are used. */
function watchFolders(folders: Set<string>): FSWatcher {
  const ignored = (path: string): boolean => !folders.has(path.replaceAll("/", sep));
  return watch([...folders], { depth: 0, ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true, atomic: false, ignored });
}

const markersReady = new Promise<void>((ready, fail) => {
  watchFolders(new Set([markers])).on("raw", (_, name) => barriers.get(name)?.()).on("error", fail).on("ready", ready);
});

/** A folder that was moved or deleted takes its watch with it, and must be watched anew if it comes back. */
function forget(owner: Owner, top: string): void {
  for (const [folder, batch] of owner.batches) {
    if (folder !== top && !folder.startsWith(top + sep)) continue;
    owner.batches.delete(folder);
    batch.folders.delete(folder);
    if (batch.folders.size === 0) void batch.watcher.close();
    else batch.watcher.unwatch(folder);
  }
}

function noteEvent(id: number, owner: Owner, event: string, path: string): void {
  if (++eventsSinceBarrier > BURST) for (const each of owners.values()) each.hasLostEvents = true;
  if (owner.changed.size === 0) reply({ owner: id });
  if (owner.changed.size <= BURST) owner.changed.add(path);
  if (event === "rename" && owner.batches.has(path)) forget(owner, path);
}

function startWatching(id: number, ownerId: number, owner: Owner, wanted: string[]): void {
  const folders = new Set(wanted.filter((folder) => !owner.batches.has(folder)));
  if (folders.size === 0) {
    reply({ id, owner: ownerId, changed: [] });
    return;
  }
  const batch = { folders, watcher: watchFolders(folders) };
  for (const folder of folders) owner.batches.set(folder, batch);
  batch.watcher
    .on("raw", (event, name, details) => noteEvent(ownerId, owner, event, join((details as { watchedPath: string }).watchedPath, name ?? "")))
    .on("error", (thrown) => {
      const problem = codeOf(thrown) === "ENOSPC" ? "the system's limit on watches was reached" : messageOf(thrown);
      if (codeOf(thrown) !== "ENOENT") reply({ owner: ownerId, problem });
    })
    .on("ready", () => reply({ id, owner: ownerId, changed: [...folders] }));
}

function passBarrier(id: number, ownerId: number, owner: Owner): void {
  const name = String(id);
  barriers.set(name, () => {
    barriers.delete(name);
    reply({ id, owner: ownerId, changed: owner.hasLostEvents || owner.changed.size > BURST ? undefined : [...owner.changed] });
    // After lost events, no watch can be trusted to be on the folder that now has its name.
    if (owner.hasLostEvents) for (const folder of [...owner.batches.keys()]) if (owner.batches.has(folder)) forget(owner, folder);
    Object.assign(owner, { changed: new Set(), hasLostEvents: false });
    eventsSinceBarrier = 0;
    unlink(join(markers, name), () => {});
  });
  closeSync(openSync(join(markers, name), "w"));
}

parentPort?.on("message", async (request: Request) => {
  const owner = owners.get(request.owner) ?? { batches: new Map(), changed: new Set(), hasLostEvents: false };
  owners.set(request.owner, owner);
  try {
    await markersReady;
    if (request.type === "watch") startWatching(request.id, request.owner, owner, request.folders);
    else if (request.type === "barrier") passBarrier(request.id, request.owner, owner);
    else {
      for (const { watcher } of new Set(owner.batches.values())) void watcher.close();
      owners.delete(request.owner);
    }
  } catch (thrown) {
    reply({ owner: request.owner, problem: messageOf(thrown) });
  }
});
