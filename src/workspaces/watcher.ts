// Says which paths of a workspace have changed, or that it cannot know.
//
// Invariant: `changes` gives a list only if every write that returned before the call is in it or in an earlier one.
// A folder counts as changed until its watch stands, and once more after.
import { existsSync, mkdtempSync, rmSync, statfsSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { Worker } from "node:worker_threads";
import { ownFolder } from "../config/home.ts";
import { messageOf } from "../failure.ts";
import type { Reply, Request } from "./watch-worker.ts";

const BARRIER_MS = 250;
const ARMING_MS = 120_000;
/** NFS, SMB, CIFS, SMB2, FUSE, 9P and VirtualBox shares: writes from elsewhere give no events. */
const REMOTE_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x786f4256];

const watchers = new Map<number, Watcher>();
const awaited = new Map<number, (changed?: string[]) => void>();
let worker: Worker | undefined;
let lastId = 0;

function startWorker(): Worker {
  const markers = mkdtempSync(join(ownFolder("run"), `markers-${process.pid}-`));
  process.once("exit", () => rmSync(markers, { recursive: true, force: true }));
  const started = new Worker(new URL("./watch-worker.js", import.meta.url), { workerData: markers, resourceLimits: { maxYoungGenerationSizeMb: 2 } });
  started.on("message", ({ id, owner, changed, problem }: Reply) => {
    if (problem) watchers.get(owner)?.giveUp(problem);
    else if (id) awaited.get(id)?.(changed);
    else watchers.get(owner)?.onChange();
  });
  started.on("error", (thrown) => {
    worker = undefined;
    for (const watcher of watchers.values()) watcher.giveUp(messageOf(thrown));
  });
  started.unref();
  return started;
}

function request(message: Request, patienceMs: number): Promise<string[] | undefined> {
  return new Promise((done) => {
    const finish = (changed?: string[]): void => {
      clearTimeout(timer);
      awaited.delete(message.id);
      done(changed);
    };
    const timer = setTimeout(finish, patienceMs);
    awaited.set(message.id, finish);
    worker ??= startWorker();
    worker.postMessage(message);
  });
}

export class Watcher {
  /** Why every call has to sweep the tree, if it does. */
  problem?: string;
  private readonly id = ++lastId;
  /** The folders that the worker has been asked to watch. */
  private readonly known = new Set<string>();
  private readonly arming = new Set<string[]>();
  private readonly newlyArmed = new Set<string>();
  private readonly isOrdered: boolean;
  private readonly outerRules: string[];
  private outerStamp: string;
  private rootInode: string;
  private isArmed = false;

  constructor(
    private readonly root: string,
    readonly onChange: () => void,
  ) {
    watchers.set(this.id, this);
    this.isOrdered = process.platform === "linux" && !REMOTE_FILE_SYSTEMS.includes(statfsSync(root).type);
    this.outerRules = outerRules(root);
    this.outerStamp = this.stampOuterRules();
    this.rootInode = identity(root);
  }

  get state(): string {
    if (this.problem) return `sweeping before each call: ${this.problem}`;
    if (!this.isOrdered) return "sweeping before each call: this file system does not report writes in order";
    return this.isArmed ? "watching" : "starting";
  }

  /** Watches those of these folders that it does not yet. */
  watch(folders: string[]): void {
    const unwatched = folders.filter((folder) => !this.known.has(folder));
    if (this.problem || unwatched.length === 0) return;
    const absolute = unwatched.map((folder) => join(this.root, folder));
    for (const folder of unwatched) this.known.add(folder);
    this.arming.add(unwatched);
    request({ type: "watch", id: ++lastId, owner: this.id, folders: absolute }, ARMING_MS).then(
      (armed) => {
        this.arming.delete(unwatched);
        if (!armed) return this.giveUp("the folders could not be watched in time");
        for (const folder of armed) this.newlyArmed.add(this.relative(folder));
        this.isArmed = true;
        if (armed.length > 0) this.onChange();
      },
      (thrown) => this.giveUp(messageOf(thrown)),
    );
  }

  /** The paths that may have changed since the last call; `undefined` if any may have. */
  async changes(): Promise<string[] | undefined> {
    if (this.problem || !this.isArmed) return undefined;
    if (identity(this.root) !== this.rootInode) this.restart();
    const changed = await request({ type: "barrier", id: ++lastId, owner: this.id }, BARRIER_MS);
    const paths = changed?.map((path) => this.relative(path));
    if (!paths) this.known.clear();
    for (const top of paths?.filter((path) => this.known.has(path)) ?? []) {
      for (const folder of this.known) if (folder === top || folder.startsWith(`${top}/`)) this.known.delete(folder);
    }
    const unseen = [...this.newlyArmed, ...[...this.arming].flat()];
    this.newlyArmed.clear();
    const [earlierStamp, stamp] = [this.outerStamp, this.stampOuterRules()];
    this.outerStamp = stamp;
    return paths && this.isOrdered && this.isArmed && stamp === earlierStamp ? [...paths, ...unseen] : undefined;
  }

  giveUp(problem: string): void {
    this.problem ??= problem;
    this.onChange();
    this.close();
  }

  close(): void {
    watchers.delete(this.id);
    worker?.postMessage({ type: "close", id: 0, owner: this.id } satisfies Request);
  }

  /** The folder itself was replaced, and the watches are on the old one. */
  private restart(): void {
    worker?.postMessage({ type: "close", id: 0, owner: this.id } satisfies Request);
    this.known.clear();
    this.isArmed = false;
    this.rootInode = identity(this.root);
  }

  private relative(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }

  private stampOuterRules(): string {
    return this.outerRules.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
  }
}

function identity(folder: string): string {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

/** The files outside the watched folders that decide what is indexed. */
function outerRules(root: string): string[] {
  const rules: string[] = [];
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (folder !== root) rules.push(join(folder, ".gitignore"), join(folder, ".mcpignore"));
    const git = join(folder, ".git");
    if (!existsSync(git)) continue;
    return statSync(git).isDirectory() ? [...rules, join(git, "index"), join(git, "info", "exclude")] : rules;
  }
  return [];
}
