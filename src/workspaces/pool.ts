// The workspaces that this process has open, least recently used first.
import { provisionedGrammars } from "../config/grammars.ts";
import { home } from "../config/home.ts";
import { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import type { Options } from "../generated/core.ts";
import { addon, type NativeEngine } from "../native.ts";
import { LiveWorkspace, type Surroundings } from "./live.ts";
import type { Entry } from "./registry.ts";
import { SearchModels } from "./search-models.ts";

export class Pool implements Surroundings {
  readonly engine: NativeEngine;
  readonly log: Log;
  readonly models: SearchModels;
  /** How each transport stands, for `server_status`. */
  readonly transports: Record<string, string> = {};
  /** When a workspace was last asked for. */
  usedAt = 0;
  private readonly open = new Map<string, LiveWorkspace>();
  private readonly usedSinceCheck = new Set<string>();

  constructor(
    readonly settings: Settings,
    readonly isServing: boolean,
  ) {
    const options: Options = {
      ...settings,
      provisioned: provisionedGrammars(),
      journal_folder: home("journals"),
      libraries_folder: home("libraries"),
      variables: process.env as Record<string, string>,
      is_serving: isServing,
    };
    this.engine = new (addon().Engine)(JSON.stringify(options));
    this.models = new SearchModels(this.engine, settings);
    this.log = new Log(settings);
    addon().startLog(this.log.level);
    if (isServing) setInterval(() => this.guardMemory(), settings.mem_poll_interval_s * 1000).unref();
  }

  peek(entry: Entry): LiveWorkspace | undefined {
    return this.open.get(entry.path);
  }

  /** The folders of the open workspaces. */
  roots(): string[] {
    return [...this.open.keys()];
  }

  /** Keeps a workspace open while `work` runs. */
  async use<T>(entry: Entry, work: (workspace: LiveWorkspace) => Promise<T>): Promise<T> {
    const workspace = this.open.get(entry.path) ?? new LiveWorkspace(entry, this);
    this.open.delete(entry.path);
    this.open.set(entry.path, workspace);
    this.usedSinceCheck.add(entry.path);
    this.usedAt = Date.now();
    workspace.users++;
    this.closeIdle(() => this.open.size > this.settings.mem_lru_size);
    try {
      return await work(workspace);
    } finally {
      workspace.users--;
      this.closeIdle(() => this.open.size > this.settings.mem_lru_size);
    }
  }

  /** Starts indexing without waiting for it. */
  warm(entry: Entry): void {
    this.use(entry, (workspace) => workspace.sync()).catch((thrown) =>
      this.log.write("error", `${entry.name}: ${Failure.from(thrown).error}`),
    );
  }

  /** Closes what another process has deregistered. */
  keepOnly(entries: Entry[]): void {
    this.closeIdle(({ entry }) => !entries.some(({ path }) => path === entry.path));
  }

  private closeIdle(shouldClose: (workspace: LiveWorkspace) => boolean): void {
    for (const [path, workspace] of this.open) {
      if (workspace.users > 0 || !shouldClose(workspace) || workspace.progress().stage !== "idle") continue;
      workspace.close();
      this.open.delete(path);
      this.log.write("debug", `${workspace.entry.name}: closed`);
    }
  }

  private guardMemory(): void {
    const megabytes = Math.round(process.memoryUsage.rss() / 2 ** 20);
    if (megabytes > this.settings.mem_threshold_mb && this.open.size > 0) {
      this.log.write("warn", `Using ${megabytes} MB, above mem_threshold_mb: dropping caches and idle workspaces`);
      for (const workspace of this.open.values()) workspace.shed();
      this.closeIdle(({ entry }) => !this.usedSinceCheck.has(entry.path));
    }
    this.usedSinceCheck.clear();
  }
}
