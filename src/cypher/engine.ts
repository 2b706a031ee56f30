// Runs Cypher in a child process that holds the graph, and is sent the rows of the files that change.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { found } from "../answer.ts";
import { ownFolder } from "../config/home.ts";
import { Failure } from "../failure.ts";
import type { Answer, Fields, LiveWorkspace } from "../workspaces/live.ts";
import type { Reply, Request } from "./child.ts";
import { readOnly } from "./guard.ts";

const QUERY_MS = 10_000;
const LOAD_MS = 600_000;
const IDLE_MS = 300_000;
/** The engine keeps the space of deleted rows, so after this many patches it starts afresh. */
const MAX_PATCHES = 200;
const MAX_ROWS = 1000;
const CELL_CHARS = 2000;

function findLibrary(): string {
  const name = `@ladybugdb/core-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/index.js`);
  } catch {
    throw new Failure(
      "The optional Cypher engine is not installed.",
      `Run \`npm install --global ${name}\`, or install nakshastramcp without --omit=optional.`,
    );
  }
}

export class CypherEngine {
  private child?: ChildProcess;
  private version?: string;
  /** Names the tables that the child holds. */
  private serial?: number;
  private patches = 0;
  /** What the tables lack. */
  warning?: string;
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private idle?: NodeJS.Timeout;

  constructor(private readonly workspace: LiveWorkspace) {}

  run(request: Request): Promise<Reply> {
    this.waiting++;
    const reply = this.queue.then(() => this.load()).then(() => this.exchange(request, QUERY_MS));
    this.queue = reply
      .catch(() => {})
      .then(() => {
        this.waiting--;
        clearTimeout(this.idle);
        this.idle = setTimeout(() => this.stopIfIdle(), IDLE_MS).unref();
      });
    return reply;
  }

  private async load(): Promise<void> {
    const version = this.workspace.last?.version;
    if (this.child?.connected && version !== undefined && version === this.version && !this.warning) return;
    if (!this.child?.connected || this.patches >= MAX_PATCHES) this.stop();
    const wasRunning = this.child !== undefined;
    try {
      await this.send();
    } catch (thrown) {
      this.stop();
      if (!wasRunning) throw thrown;
      // A patch that fails leaves the tables half changed.
      return this.load();
    }
    this.version = version;
  }

  private async send(): Promise<void> {
    const library = findLibrary();
    const folder = mkdtempSync(join(ownFolder("run"), `cypher-${process.pid}-`));
    try {
      // It starts while the tables are written.
      if (!this.child) this.start();
      const { fields } = await this.workspace.ask("write_tables", { folder, since: this.serial });
      const { tables, removed, serial, warning } = found(fields);
      if (!removed && this.serial !== undefined) this.start();
      const { error } = await this.exchange(
        removed ? { type: "patch", folder, tables, removed } : { type: "load", library, folder, tables },
        LOAD_MS,
      );
      if (error)
        throw new Failure(
          `The Cypher engine could not load the graph: ${error.slice(0, 300)}`,
          "The other tools still work. It needs glibc on Linux, and enough memory for the graph.",
        );
      this.serial = serial;
      this.warning = warning;
      if (removed) this.patches++;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private start(): void {
    this.stop();
    this.child = spawn(process.execPath, [fileURLToPath(new URL("./cypher-child.cjs", import.meta.url))], {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      windowsHide: true,
      cwd: ownFolder("run"),
    }).on("error", () => {});
  }

  private exchange(request: Request, patienceMs: number): Promise<Reply> {
    const { child } = this;
    return new Promise((done, fail) => {
      const finish = (settle: () => void): void => {
        clearTimeout(timer);
        child?.removeAllListeners("message").removeAllListeners("exit");
        settle();
      };
      const giveUp = (error: string): void => {
        finish(() => fail(new Failure(error, "Narrow the query: bound its paths, filter early, and add LIMIT.")));
        this.stop();
      };
      const timer = setTimeout(giveUp, patienceMs, `The query was stopped at the limit of ${patienceMs / 1000} s.`);
      const crashed = (): void => giveUp("The Cypher engine crashed; it starts afresh for the next query.");
      if (!child?.connected) return crashed();
      child
        .once("message", (reply: Reply) => finish(() => done(reply)))
        .once("exit", crashed)
        .send(request);
    });
  }

  stopIfIdle(): void {
    if (this.waiting === 0) this.stop();
  }

  stop(): void {
    this.child?.kill("SIGKILL");
    this.child = undefined;
    this.version = undefined;
    this.serial = undefined;
    this.patches = 0;
  }
}

export async function runCypher(
  workspace: LiveWorkspace,
  { statement, params = {}, offset = 0, limit }: Fields,
): Promise<Answer> {
  const request = {
    statement: readOnly(String(statement)),
    params: params as object,
    offset: Number(offset),
    limit: Math.min(Number(limit ?? MAX_ROWS), MAX_ROWS),
  };
  workspace.cypher ??= new CypherEngine(workspace);
  const { error, columns = [], rows = [], total = 0 } = await workspace.cypher.run({ type: "query", ...request });
  if (error)
    throw new Failure(
      error.slice(0, 1000),
      "Correct the statement. The resource gitnexus://repo/{name}/schema lists the labels and properties.",
    );
  let isCut = false;
  const shorten = (_: string, value: unknown): unknown => {
    const isLong = typeof value === "string" && value.length > CELL_CHARS && limit === undefined;
    isCut ||= isLong;
    return isLong ? `${value.slice(0, CELL_CHARS)}…` : value;
  };
  const fields: Fields = {
    columns,
    rows: JSON.parse(
      JSON.stringify(
        rows.map((row) => columns.map((column) => row[column])),
        shorten,
      ),
    ),
    row_count: total,
  };
  if (rows.length < total) fields.rows_total = total;
  const warnings = [
    workspace.cypher.warning,
    total - request.offset > MAX_ROWS &&
      rows.length === MAX_ROWS &&
      "Rows stop at the limit of 1,000; use offset for more.",
    isCut && "Long values were cut; set limit to get them whole.",
  ];
  if (warnings.some(Boolean)) fields.warning = warnings.filter(Boolean).join(" ");
  return { fields };
}
