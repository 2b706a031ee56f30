// An open workspace, kept current.
//
// Invariant: `sync` resolves only after a refresh that began after it was called.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type FieldsOf, type Found, found, type QuestionName } from "../answer.ts";
import { home, ownFolder } from "../config/home.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { CypherEngine } from "../cypher/engine.ts";
import { Failure, messageOf } from "../failure.ts";
import type { Progress, Refreshed } from "../generated/core.ts";
import { addon, cancellable, type NativeEngine, type NativeWorkspace } from "../native.ts";
import { questionNamed } from "../tools/questions.ts";
import { type Entry, indexPrefix } from "./registry.ts";
import type { SearchModels } from "./search-models.ts";
import { startWatching, type Watcher } from "./watcher.ts";
import { guardWrite } from "./writes.ts";

export type Fields = Record<string, unknown>;

export interface Answer<F = Fields> {
  fields: F;
  text?: string | null;
}

/** What `summary.json` holds. */
export type Summary = Found<"status"> & { indexed_at: string; watch?: string };

export interface Surroundings {
  engine: NativeEngine;
  settings: Settings;
  log: Log;
  models: SearchModels;
  /** The process stays, so watching pays. */
  isServing: boolean;
}

const CACHE_ENTRIES = 100;

export function totalOf(stages: Refreshed["milliseconds"] = {}): number {
  return Object.values(stages).reduce((sum, stage) => sum + stage, 0);
}

export function indexFolder(engine: NativeEngine, { path }: Entry): string {
  return home("indexes", indexPrefix(path) + engine.indexName());
}

export function summaryFile(engine: NativeEngine, entry: Entry): string {
  return join(indexFolder(engine, entry), "summary.json");
}

export class LiveWorkspace {
  /** How many calls are using it. */
  users = 0;
  /** How many folders the last sweep entered. */
  folders = 0;
  last?: Refreshed;
  /** Started by the first Cypher query. */
  cypher?: CypherEngine;
  readonly native: NativeWorkspace;
  private readonly watcher?: Watcher;
  private readonly cache = new Map<string, { json: string; expires: number }>();
  private running: Promise<unknown> = Promise.resolve();
  private queued?: Promise<void>;
  private needsSweep = true;
  private timer?: NodeJS.Timeout;
  private summarised?: string;
  /** How long the work for quiet moments has taken of late. */
  private warmUpMs = 0;
  private isClosed = false;

  constructor(
    readonly entry: Entry,
    private readonly around: Surroundings,
  ) {
    ownFolder("indexes");
    this.native = around.engine.open(entry.path, indexFolder(around.engine, entry));
    if (around.isServing) this.watcher = startWatching(entry.path, this.native, () => this.workSoon());
  }

  get watchState(): string | undefined {
    const problem = this.watcher?.problem;
    return problem ? `sweeping before each call: ${problem}` : this.watcher && "watching";
  }

  progress(): Progress {
    return JSON.parse(this.native.progress());
  }

  sync(): Promise<void> {
    if (!this.queued) {
      this.queued = this.running.then(() => {
        this.queued = undefined;
        return this.refresh();
      });
      this.running = this.queued.catch(() => {});
    }
    return this.queued;
  }

  private async refresh(): Promise<void> {
    const changes = this.watcher?.changes();
    const paths = this.needsSweep ? undefined : changes;
    if (paths?.length === 0 && !this.native.haveLibrariesChanged()) return;
    this.needsSweep = true;
    const refreshed: Refreshed = JSON.parse(await this.native.refresh(paths).finally(() => this.logEvents()));
    this.needsSweep = refreshed.should_retry;
    if (refreshed.version !== this.last?.version) this.cache.clear();
    if (refreshed.changed_files > 0) {
      const { changed_files, resolved_files, milliseconds } = refreshed;
      const level = this.last ? "debug" : "info";
      this.around.log.write(
        level,
        `${this.entry.name}: read ${changed_files} files and resolved ${resolved_files} in ${totalOf(milliseconds)} ms`,
      );
    }
    if (!paths) this.folders = refreshed.folders.length;
    this.last = { ...refreshed, folders: [] };
    if (!this.around.isServing || this.isClosed) return;
    this.watcher?.follow?.(refreshed.folders);
    this.watcher?.followGit?.(refreshed.git_indexes);
    if (refreshed.version !== this.summarised) this.workSoon();
  }

  /** Does in a quiet moment what the next call would otherwise wait for. */
  private workSoon(): void {
    clearTimeout(this.timer);
    if (this.isClosed) return;
    const work = async (): Promise<void> => {
      this.timer = undefined;
      await this.sync();
      if (this.summarised !== this.last?.version) await this.finish();
      const start = performance.now();
      await this.native.warmUp().finally(() => this.logEvents());
      this.warmUpMs = Math.max(performance.now() - start, this.warmUpMs / 2);
    };
    const report = (thrown: unknown): void => {
      if (!this.isClosed) this.around.log.write("warn", `${this.entry.name}: ${Failure.from(thrown).error}`);
    };
    // Work that takes long waits for a long pause, so that it does not compete with a run of edits.
    const quietMs = Math.max(this.around.settings.debounce_ms, this.warmUpMs);
    this.timer = setTimeout(() => work().catch(report), quietMs).unref();
  }

  /** Catches the search index up, and saves the counts. */
  async finish(): Promise<Found<"status">> {
    this.summarised = this.last?.version;
    await this.native.prepareSearch().finally(() => this.logEvents());
    return this.saveCounts();
  }

  /** A command has no quiet moment, so the first that is answered from a whole index saves the counts itself. */
  private async saveFirstCounts(): Promise<void> {
    if (this.around.isServing || !this.last || this.summarised !== undefined) return;
    this.summarised = this.last.version;
    if (!existsSync(summaryFile(this.around.engine, this.entry))) await this.saveCounts();
  }

  /** Leaves them where a process that has not opened the workspace finds them. */
  private async saveCounts(): Promise<Found<"status">> {
    const fields = found((await this.ask("status", {})).fields);
    const summary: Summary = { ...fields, indexed_at: new Date().toISOString(), watch: this.watchState };
    await writeFile(summaryFile(this.around.engine, this.entry), JSON.stringify(summary)).catch((thrown) =>
      this.around.log.write("warn", `${this.entry.name}: its counts were not saved: ${messageOf(thrown)}`),
    );
    return fields;
  }

  async ask<Q extends QuestionName>(question: Q, args: Fields, signal?: AbortSignal): Promise<Answer<FieldsOf<Q>>> {
    await this.saveFirstCounts();
    const { searches, isCached, mayWrite } = questionNamed(question);
    const written = JSON.stringify(args);
    const version = this.last?.version;
    const key = `${question} ${written} ${searches && this.around.models.refresh()}`;
    const cached = this.cache.get(key);
    if (cached && cached.expires > Date.now()) return JSON.parse(cached.json);
    const askEngine = (signal?: AbortSignal): Promise<string> => this.askEngine(question, written, signal);
    const changesFiles = mayWrite && args.dry_run === false;
    const json = await (changesFiles ? guardWrite(askEngine, signal) : askEngine(signal));
    const answer: Answer<FieldsOf<Q>> = JSON.parse(json);
    // It may have gone without something that a quiet moment makes, or have read much that one frees.
    if (this.around.isServing && question !== "status" && (answer.fields.warning || !this.timer)) this.workSoon();
    const isSettled =
      version !== undefined && version === this.last?.version && !this.needsSweep && !answer.fields.warning;
    if (isSettled && isCached && json.length < 50_000) {
      if (this.cache.size >= CACHE_ENTRIES) this.cache.delete(this.cache.keys().next().value ?? "");
      this.cache.set(key, { json, expires: Date.now() + this.around.settings.search_cache_ttl_s * 1000 });
    }
    return answer;
  }

  private async askEngine(question: QuestionName, args: string, signal?: AbortSignal): Promise<string> {
    try {
      return await cancellable(signal, (token) => this.native.ask(question, args, token));
    } catch (thrown) {
      // It may have left a journal, which only a refresh deals with.
      if (questionNamed(question).mayWrite) this.needsSweep = true;
      throw thrown;
    } finally {
      await this.logEvents();
    }
  }

  /** Logs what the engine has noticed, and what it has mended by itself. */
  async logEvents(): Promise<void> {
    const { log, isServing } = this.around;
    const entries = addon().takeLog();
    for (const repair of this.native.takeEvents()) {
      entries.push({ level: "warn", message: `${this.entry.name}: ${repair}` });
      // What this side knows may be out of date after it.
      this.needsSweep = true;
    }
    for (const { level, message } of entries) log.write(level, message);
    if (!entries.some(({ level }) => level === "warn" || level === "error")) return;
    // A command opens the log for nothing else.
    await (isServing ? log.open() : log.close());
  }

  /** What the answer that is about to be given should say of a rename that was cut short. */
  takeNotice(): string | null {
    return this.native.takeNotice();
  }

  get cachedAnswers(): number {
    return [...this.cache.values()].filter(({ expires }) => expires > Date.now()).length;
  }

  async erase(): Promise<void> {
    this.needsSweep = true;
    await this.native.erase();
  }

  shed(): void {
    this.cache.clear();
    this.native.shed();
    this.cypher?.stopIfIdle();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.watcher?.close();
    this.cypher?.stop();
    this.native.close();
  }
}
