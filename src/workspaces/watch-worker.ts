// Watches the folders that it is sent, and says when something in them changes.
import { sep } from "node:path";
import { parentPort } from "node:worker_threads";
import { watch } from "chokidar";
import { codeOf } from "../failure.ts";

const REST_MS = 50;

let folders = new Set<string>();
let isTelling = false;

// Nothing in the folders is tracked, and only raw events are used, so files cost no memory.
const ignored = (path: string): boolean => !folders.has(path.replaceAll("/", sep));
const watcher = watch([], {
  depth: 0,
  ignoreInitial: true,
  followSymlinks: false,
  ignorePermissionErrors: true,
  atomic: false,
  ignored,
});
watcher.on("raw", () => {
  if (isTelling) return;
  isTelling = true;
  setTimeout(() => {
    isTelling = false;
    parentPort?.postMessage("changed");
  }, REST_MS);
});
watcher.on("error", (thrown) => {
  if (codeOf(thrown) !== "ENOENT") throw thrown;
});

parentPort?.on("message", (wanted: string[]) => {
  const before = folders;
  folders = new Set(wanted);
  watcher.unwatch([...before].filter((folder) => !folders.has(folder)));
  watcher.add(wanted.filter((folder) => !before.has(folder)));
});
