// Keeps the engine supplied with whichever models are on disk. No answer waits for a download.
import { join } from "node:path";
import { ownFolder } from "../config/home.ts";
import type { Log } from "../config/log.ts";
import { allowedModels, download, isOffline, type Model } from "../config/models.ts";
import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import type { ModelFolders } from "../generated/core.ts";
import { addon, type NativeEngine } from "../native.ts";

const LOOK_AGAIN_MS = 1000;

export class SearchModels {
  private known: Model[] = [];
  private lookedAt = Number.NEGATIVE_INFINITY;
  private isFetching = false;

  constructor(
    private readonly engine: NativeEngine,
    private readonly settings: Settings,
  ) {}

  /** Changes when a model arrives, which makes earlier answers stale. */
  refresh(force = false): string {
    const isWaiting = this.known.some(({ folder }) => !folder) || !Number.isFinite(this.lookedAt);
    if (force || (isWaiting && Date.now() - this.lookedAt > LOOK_AGAIN_MS)) {
      const before = this.folders();
      [this.known, this.lookedAt] = [allowedModels(this.settings), Date.now()];
      if (force || this.folders() !== before) this.engine.useModels(this.folders());
    }
    return this.folders();
  }

  private folders(): string {
    const folders: ModelFolders = {};
    for (const { role, folder } of this.known) folders[role] = folder;
    return JSON.stringify(folders);
  }

  missing(): Model[] {
    this.refresh();
    return this.known.filter(({ folder, isWanted }) => isWanted && !folder);
  }

  /** Each model with `ready`, `missing`, `not installed`, or what is wrong with it. This loads them. */
  async states(): Promise<(Omit<Model, "isWanted"> & { state: string })[]> {
    this.refresh();
    const faults: Record<string, string> = JSON.parse(await this.engine.checkModels());
    const awaited = this.isFetching ? "downloading" : "missing";
    return this.known.map(({ isWanted, ...model }) => {
      if (faults[model.role]) return { ...model, state: `damaged: ${faults[model.role]}` };
      if (model.folder) return { ...model, state: "ready" };
      return { ...model, state: isWanted ? awaited : "not installed" };
    });
  }

  downloadable(): string[] {
    const isAllowed = this.settings.download_models && !isOffline();
    return isAllowed ? this.missing().flatMap(({ repository }) => repository ?? []) : [];
  }

  /** Downloads what is missing, unless another process is at it. */
  async fetchMissing(log: Log): Promise<void> {
    if (this.downloadable().length === 0) return;
    const lock = new (addon().FileLock)(join(ownFolder("run"), "models.lock"));
    this.isFetching = lock.tryAcquire();
    for (const repository of this.isFetching ? this.downloadable() : []) {
      log.write("info", `Downloading the search model ${repository}`);
      await download(repository).catch((thrown) => log.write("warn", Failure.from(thrown).message));
    }
    this.isFetching = false;
    lock.release();
  }
}
