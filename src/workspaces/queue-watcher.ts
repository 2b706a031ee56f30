// Watches through the engine's queue of changes, which spares a call the sweep.
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../failure.ts";
import type { ChangeQueue } from "../native.ts";
import type { Watcher } from "./watcher.ts";
import { commonFolder, hasGit } from "./work-trees.ts";

/** The kernel keeps what happens meanwhile, so a burst of writes need not wake this process for each. */
const REST_MS = 50;
/** Is never listed, but makes a refresh due, in which the engine looks at what git has begun or ceased to track. */
const GIT_INDEX = ".git/index";

export class QueueWatcher implements Watcher {
  private readonly outerRules: string[];
  private stamp: string;
  private gitIndexes: string[] = [];
  private gitStamp = "";

  constructor(
    private readonly root: string,
    private readonly queue: ChangeQueue,
    onChange: () => void,
  ) {
    this.outerRules = outerRules(root);
    this.stamp = this.stampOutside();
    void (async () => {
      for (; await queue.wait(); await sleep(REST_MS)) onChange();
    })();
  }

  get problem(): string | undefined {
    return this.queue.problem() ?? undefined;
  }

  changes(): string[] | undefined {
    const earlier = this.stamp;
    this.stamp = this.stampOutside();
    const paths = this.queue.take();
    const earlierGit = this.gitStamp;
    this.gitStamp = this.gitIndexes.map(stampOf).join();
    if (!paths || this.stamp !== earlier) return undefined;
    return this.gitStamp === earlierGit ? paths : [...paths, GIT_INDEX];
  }

  followGit(indexes: string[]): void {
    this.gitIndexes = indexes;
  }

  close(): void {
    this.queue.close();
  }

  /** Changes with what no watch sees: rules outside the tree, and the root being replaced by another folder. */
  private stampOutside(): string {
    const root = statSync(this.root, { throwIfNoEntry: false });
    return [root?.ino, root?.birthtimeMs, ...this.outerRules.map(stampOf)].join();
  }
}

function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  } catch (thrown) {
    return String(codeOf(thrown));
  }
}

/** The files outside the watched folders that decide what is indexed. */
function outerRules(root: string): string[] {
  const rules: string[] = [];
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (folder !== root) rules.push(join(folder, ".gitignore"), join(folder, ".mcpignore"));
    if (hasGit(folder)) return [...rules, join(commonFolder(folder), "info", "exclude")];
  }
  return [];
}
