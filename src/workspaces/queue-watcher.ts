// Watches through the engine's queue of changes, which spares a call the sweep.
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ChangeQueue } from "../native.ts";
import type { Watcher } from "./watcher.ts";

/** The kernel keeps what happens meanwhile, so a burst of writes need not wake this process for each. */
const REST_MS = 50;

export class QueueWatcher implements Watcher {
  private readonly outerRules: string[];
  private stamp: string;

  constructor(
    private readonly root: string,
    private readonly queue: ChangeQueue,
    onChange: () => void,
  ) {
    this.outerRules = outerRules(root);
    this.stamp = this.stampOutside();
    void (async () => {
      for (; (await queue.wait()) === "true"; await sleep(REST_MS)) onChange();
    })();
  }

  get problem(): string | undefined {
    return this.queue.problem() ?? undefined;
  }

  changes(): string[] | undefined {
    const earlier = this.stamp;
    this.stamp = this.stampOutside();
    const paths = this.queue.take();
    return paths && this.stamp === earlier ? paths : undefined;
  }

  close(): void {
    this.queue.close();
  }

  /** Changes with what no watch sees: rules outside the tree, and the root being replaced by another folder. */
  private stampOutside(): string {
    const [root, ...rules] = [this.root, ...this.outerRules].map((path) => statSync(path, { throwIfNoEntry: false }));
    return [root?.ino, root?.birthtimeMs, ...rules.map((stats) => stats?.ctimeMs)].join();
  }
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
