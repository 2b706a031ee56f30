// Commands that start and stop servers.
import { existsSync, fstatSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { Command, Option } from "clipanion";
import type { Flags } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import {
  claimServer,
  clearStaleRecord,
  type Launch,
  launchServer,
  runningServer,
  stopServer,
} from "../serve/background.ts";
import { waitForIndex } from "../tools/call.ts";
import { lastSummary } from "../tools/status.ts";
import { writeGuide } from "../workspaces/guide.ts";
import { inCurrentWorkTree, startingProject } from "../workspaces/locate.ts";
import type { Pool } from "../workspaces/pool.ts";
import { type Entry, register, registered, registerGivenOrHere } from "../workspaces/registry.ts";
import { BaseCommand, CONFIG_LANG } from "./base.ts";
import { describeCounts } from "./indexing.ts";

function hasPipedInput(): boolean {
  const input = fstatSync(0);
  return input.isFIFO() || input.isSocket();
}

function knownProject(): Entry | undefined {
  try {
    const folder = startingProject();
    return registered().find(({ path }) => path === folder);
  } catch {
    // The first call reports a damaged registry.
    return undefined;
  }
}

/** Resolves when the process is asked to end. Until then, no stray error ends it. */
function termination(pool: Pool): Promise<void> {
  process.on("uncaughtException", (thrown) =>
    pool.log.write("error", `Unexpected ${thrown.name} ${thrown.stack?.split("\n")[1]?.trim()}`),
  );
  return new Promise((done) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => done());
  });
}

abstract class ServingCommand extends BaseCommand {
  port = Option.String("-p,--port", { description: "The HTTP port; default 2102" });
  host = Option.String("--host", { description: "The address to listen on; default 127.0.0.1" });
  tools = Option.String("--tools", { description: "Which tools to list: all, core or mikk" });
  configLang = Option.String("--config-lang", CONFIG_LANG);

  protected flags(): Flags {
    return { port: this.port, host: this.host, tools: this.tools, custom_languages: this.configLang };
  }

  /** Says whether an editor ever connected. */
  protected async serveEditor(pool: Pool, entries: Entry[]): Promise<boolean> {
    // The engine can read an index on another core while this one loads the SDK.
    const likely = entries[0] ?? knownProject();
    if (likely && lastSummary(likely, this.caller(pool))) pool.warm(likely);
    await setImmediate();
    const { serveStdio } = await import("../serve/stdio.ts");
    const hadEditor = await Promise.race([serveStdio(pool, entries), termination(pool).then(() => true)]);
    if (hadEditor) await pool.log.close();
    return hadEditor;
  }

  protected async serveHttp(pool: Pool, entries: Entry[]): Promise<undefined> {
    const [{ holdPort }, { origin }] = await Promise.all([import("../serve/bridge.ts"), import("../serve/address.ts")]);
    const record = {
      pid: process.pid,
      url: `${origin(pool.settings)}/mcp`,
      flags: this.flags(),
      workspaces: entries.map(({ path }) => path),
    };
    const tell = (launch: Launch): Promise<unknown> =>
      new Promise((sent) => (process.connected ? process.send?.(launch, sent) : sent(undefined)));
    const ended = termination(pool);
    if (!claimServer(record)) {
      const running = runningServer();
      if (running) await tell(running);
      throw new Failure(
        `A server is already running at ${running?.url}.`,
        "It serves every workspace. `nakshastramcp stop` ends it.",
      );
    }
    const holder = await holdPort(pool);
    if (holder === "stranger")
      throw new Failure(`Port ${pool.settings.port} is held by another program.`, "Choose another with --port.");
    await (await import("../hook/listener.ts")).listenForHooks(pool);
    await pool.log.open();
    await tell(record);
    this.print(
      `Serving at ${record.url}${holder === "peer" ? ", through an editor's server until that one leaves" : ""}. Ctrl-C stops it.`,
    );
    for (const entry of entries.slice(0, pool.settings.mem_lru_size)) pool.warm(entry);
    void pool.models.fetchMissing(pool.log);
    await ended;
    pool.log.write("info", "Stopped");
    await pool.log.close();
    return undefined;
  }
}

export class StartCommand extends ServingCommand {
  static paths = [["start"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "Register, index, watch and serve",
    details: "Speaks stdio when an editor starts it through a pipe. Otherwise it serves HTTP in the background.",
    examples: [
      ["In an editor's config", "$0 start --transport stdio"],
      ["One server for several editors", "$0 start -w ~/code/shop -w ~/code/api"],
    ],
  });
  workspaces = Option.Array("-w,--workspace", [], { description: "A folder to register; may be repeated" });
  transport = Option.String("--transport", { description: "stdio or streamable-http" });
  force = Option.Boolean("-f,--force", false, { description: "Clear what a killed server left" });
  foreground = Option.Boolean("--foreground", false, { description: "Do not go into the background" });
  agentsMd = Option.Boolean("--agents-md", { description: "With --no-agents-md, leave AGENTS.md alone" });

  async run(): Promise<undefined> {
    const flags = { ...this.flags(), transport: this.transport, agents_md: this.agentsMd };
    const pool = await this.openPool(flags, true);
    const entries = this.workspaces.map(register);
    for (const { path } of pool.settings.agents_md ? entries : []) {
      try {
        writeGuide(path);
      } catch (thrown) {
        this.note(`Warning: ${Failure.from(thrown).message}`);
      }
    }
    if (this.force && clearStaleRecord()) this.note("Cleared the record of a server that is no longer running.");
    const isDecided = Boolean(this.transport ?? process.env.NAKSH_TRANSPORT);
    const isStdio = pool.settings.transport === "stdio";
    if ((isStdio || (!isDecided && hasPipedInput())) && ((await this.serveEditor(pool, entries)) || isStdio)) return;
    if (this.foreground) return this.serveHttp(pool, entries);
    (await import("../serve/address.ts")).checkBinding(pool.settings);
    for (const entry of entries) {
      const counts = await pool.use(entry, (workspace) =>
        waitForIndex(workspace, this.caller(pool)).then(() => workspace.finish()),
      );
      this.print(`${entry.name}: ${describeCounts(counts)}.`);
    }
    const running = runningServer();
    const { url, pid } =
      running ??
      (await launchServer(
        this.flags(),
        entries.map(({ path }) => path),
      ));
    this.print(
      `${running ? "Already serving" : "Serving"} at ${url} (process ${pid}). \`nakshastramcp stop\` ends it.`,
    );
  }
}

export class McpCommand extends ServingCommand {
  static paths = [["mcp"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "Serve an editor on stdio",
    examples: [
      ["For the editor's own project", "$0 mcp"],
      ["For one folder", "$0 mcp ~/code/shop"],
    ],
  });
  folder = Option.String({ name: "path", required: false });

  async run(): Promise<undefined> {
    await this.serveEditor(
      await this.openPool(this.flags(), true),
      this.folder ? [register(inCurrentWorkTree(this.folder))] : [],
    );
  }
}

export class WatchCommand extends ServingCommand {
  static paths = [["watch"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "Keep a project's index current and serve HTTP, in the foreground",
    examples: [["For the project around here", "$0 watch"]],
  });
  folder = Option.String({ name: "path", required: false });

  async run(): Promise<undefined> {
    return this.serveHttp(await this.openPool(this.flags(), true), [registerGivenOrHere(this.folder)]);
  }
}

export class StopCommand extends BaseCommand {
  static paths = [["stop"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "End the background server, never an editor's",
    examples: [["If it does not answer", "$0 stop --force"]],
  });
  force = Option.Boolean("-f,--force", false, { description: "Kill it without waiting" });

  async run(): Promise<undefined> {
    const stopped = await stopServer(this.force);
    this.print(stopped ? `Stopped the server at ${stopped.url}.` : "No background server is running.");
  }
}

export class RestartCommand extends BaseCommand {
  static paths = [["restart"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "Start the background server again with the same flags",
    examples: [["After a change to config.toml", "$0 restart"]],
  });

  async run(): Promise<undefined> {
    const { flags = {}, workspaces = [] } = runningServer() ?? {};
    // A bad setting is reported while the old server still runs.
    await this.openPool(flags);
    await stopServer(false);
    const { url, pid } = await launchServer(
      flags,
      workspaces.filter((path) => registered().some((entry) => entry.path === path) && existsSync(path)),
    );
    this.print(`Serving at ${url} (process ${pid}).`);
  }
}
