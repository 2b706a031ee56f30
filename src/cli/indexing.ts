// Commands that index a workspace, list them, or forget them.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { Command, Option } from "clipanion";
import { found } from "../answer.ts";
import { home } from "../config/home.ts";
import { Failure } from "../failure.ts";
import type { Status } from "../generated/core.ts";
import { askQuestion, waitForIndex, warn } from "../tools/call.ts";
import { lastSummary } from "../tools/status.ts";
import { removeUnusedLibraries, unusedIndexes } from "../workspaces/leftovers.ts";
import { totalOf } from "../workspaces/live.ts";
import { deregister, realPath, registered, registerGivenOrHere, removeIndex } from "../workspaces/registry.ts";
import { CONFIG_LANG, count, DataCommand } from "./base.ts";
import { pullInBackground } from "./models.ts";

export function describeCounts({ files, symbols, calls, calls_resolved }: Partial<Status>): string {
  const resolved = `${count(calls, "call")} (${Math.floor(Number(calls_resolved) * 100)}% resolved)`;
  return files === undefined ? "not indexed yet" : `${count(files, "file")}, ${count(symbols, "symbol")}, ${resolved}`;
}

export class AnalyzeCommand extends DataCommand {
  static paths = [["analyze"]];
  static usage = Command.Usage({
    category: "Workspaces",
    description: "Register a folder and bring its index up to date",
    examples: [
      ["Index the project around here", "$0 analyze"],
      ["Index a folder from scratch", "$0 analyze ~/code/shop --force"],
    ],
  });
  folder = Option.String({ name: "path", required: false });
  force = Option.Boolean("-f,--force", false, { description: "Build the index anew" });
  configLang = Option.String("--config-lang", CONFIG_LANG);

  async run(): Promise<undefined> {
    const pool = await this.openPool({ custom_languages: this.configLang });
    const entry = registerGivenOrHere(this.folder);
    return pool.use(entry, async (workspace) => {
      if (this.force) await workspace.erase();
      await waitForIndex(workspace, this.caller(pool));
      const fields = await workspace.finish();
      const { changed_files, milliseconds, warning } = workspace.last ?? {};
      warn(fields, warning);
      warn(fields, workspace.takeNotice());
      const skipped = fields.skipped_total ?? fields.skipped.length;
      this.show({ ...entry, changed_files, milliseconds, ...fields }, () => [
        `${entry.name}: ${describeCounts(fields)}.`,
        `Read ${count(changed_files, "changed file")} in ${(totalOf(milliseconds) / 1000).toFixed(2)} s.`,
        ...(skipped > 0 ? [`Skipped ${count(skipped, "file")}; \`nakshastramcp status --skipped\` says why.`] : []),
      ]);
      if (fields.warning) this.note(`Warning: ${fields.warning}`);
      if (pool.models.downloadable().length > 0) this.note(await pullInBackground());
      return undefined;
    });
  }
}

export class ReportCommand extends DataCommand {
  static paths = [["report"]];
  static usage = Command.Usage({
    category: "Workspaces",
    description: "Write NAKSHASTRA_REPORT.md and graph.json",
    examples: [
      ["Write them into nakshastra-out/", "$0 report"],
      ["Write them elsewhere", "$0 report ~/code/shop --out /tmp/shop"],
    ],
  });
  folder = Option.String({ name: "path", required: false });
  out = Option.String("--out", { description: "The folder to write into" });

  async run(): Promise<undefined> {
    const caller = this.caller(await this.openPool());
    const entry = registerGivenOrHere(this.folder);
    const answer = await askQuestion("generate_report", entry, { out: this.out && resolve(this.out) }, caller);
    const fields = found(answer.fields);
    if (fields.warning) this.note(`Warning: ${fields.warning}`);
    return this.show(fields, () => [`Wrote ${fields.report}`, `Wrote ${fields.graph}`]);
  }
}

export class ListCommand extends DataCommand {
  static paths = [["list"]];
  static usage = Command.Usage({
    category: "Workspaces",
    description: "List the workspaces",
    examples: [["As data", "$0 list --json"]],
  });

  async run(): Promise<undefined> {
    const caller = this.caller(await this.openPool());
    const workspaces = registered().map((entry) => {
      const { files, symbols, calls, calls_resolved } = lastSummary(entry, caller) ?? {};
      return { ...entry, missing: !existsSync(entry.path), files, symbols, calls, calls_resolved };
    });
    const width = Math.max(...workspaces.map(({ name }) => name.length));
    const lines = workspaces.map(
      (entry) => `${entry.name.padEnd(width)}  ${entry.path}  ${entry.missing ? "missing" : describeCounts(entry)}`,
    );
    return this.show({ workspaces }, () =>
      lines.length > 0 ? lines : ["No workspaces. Add one with `nakshastramcp analyze PATH`."],
    );
  }
}

export class DeregisterCommand extends DataCommand {
  static paths = [["deregister"]];
  static usage = Command.Usage({
    category: "Workspaces",
    description: "Forget a workspace and delete its index",
    examples: [["By path or by name", "$0 deregister -w ~/code/shop"]],
  });
  workspace = Option.String("-w,--workspace", { required: true, description: "Its path or name" });

  async run(): Promise<undefined> {
    const all = registered();
    const entry =
      all.find(({ path }) => path === realPath(this.workspace)) ?? all.find(({ name }) => name === this.workspace);
    if (!entry) throw new Failure(`${this.workspace} is not a workspace.`, "`nakshastramcp list` shows them.");
    if (!deregister(entry))
      this.note("Warning: a server still has its index open. `nakshastramcp gc` deletes it once that has closed.");
    return this.show({ deregistered: entry }, () => [
      `Forgot ${entry.name}. Its files in ${entry.path} are untouched.`,
    ]);
  }
}

export class GcCommand extends DataCommand {
  static paths = [["gc"]];
  static usage = Command.Usage({
    category: "Workspaces",
    description: "Forget the workspaces whose folder is gone, and delete the indexes that nothing uses",
    examples: [["Free the space", "$0 gc"]],
  });

  async run(): Promise<undefined> {
    const { engine } = await this.openPool();
    const unused = unusedIndexes(() => registered().filter(({ path }) => existsSync(path)), engine.indexName());
    const gone = registered().filter(({ path }) => !existsSync(path));
    for (const entry of gone) deregister(entry);
    const removed = unused.filter(removeIndex);
    if (removed.length < unused.length)
      this.note(`Warning: a server still has ${count(unused.length - removed.length, "index folder")} open.`);
    removeUnusedLibraries();
    for (const name of existsSync(home("run")) ? readdirSync(home("run")) : []) {
      const pid = /^cypher-(\d+)-/.exec(name)?.[1];
      if (pid && !isAlive(Number(pid))) rmSync(home("run", name), { recursive: true, force: true });
    }
    return this.show({ deregistered: gone, removed_indexes: removed }, () => [
      ...gone.map(({ name, path }) => `Forgot ${name}: ${path} is gone.`),
      `Deleted ${count(removed.length, "index folder")}.`,
    ]);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
