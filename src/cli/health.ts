// Commands that say how things stand.
import { createReadStream, existsSync, readFileSync, statSync, watchFile } from "node:fs";
import { Command, Option } from "clipanion";
import { earlierLogFile, logFile } from "../config/data-folder.ts";
import { home } from "../config/home.ts";
import { Failure } from "../failure.ts";
import { addon } from "../native.ts";
import { runningServer } from "../serve/background.ts";
import { describeWorkspace, type WorkspaceState } from "../tools/status.ts";
import { version } from "../version.ts";
import { registered } from "../workspaces/registry.ts";
import { BaseCommand, count, DataCommand } from "./base.ts";
import { describeCounts } from "./indexing.ts";

export class VersionCommand extends DataCommand {
  static paths = [["--version"], ["-v"], ["version"]];

  async run(): Promise<undefined> {
    this.print(
      this.json ? JSON.stringify({ version, profile: addon().profile(), node: process.versions.node }) : version,
    );
  }
}

export class StatusCommand extends DataCommand {
  static paths = [["status"]];
  static usage = Command.Usage({
    category: "Health",
    description: "Show the background server and each workspace",
    examples: [["With the files that were skipped, and why", "$0 status --skipped"]],
  });
  skipped = Option.Boolean("--skipped", false, { description: "List the skipped files" });

  async run(): Promise<undefined> {
    const { origin, portHolder } = await import("../serve/address.ts");
    const [pool, server] = [await this.openPool(), runningServer()];
    const address = {
      host: String(server?.flags.host ?? pool.settings.host),
      port: Number(server?.flags.port ?? pool.settings.port),
    };
    const holder = pool.settings.bridge || server ? await portHolder(address) : "nobody";
    const http =
      typeof holder === "object"
        ? `${origin(address)}/mcp, served by ${holder.role === "editor" ? "an editor's server" : "the background server"} (process ${holder.pid})`
        : { nobody: "not served", stranger: `port ${address.port} is held by another program; stdio still works` }[
            holder
          ];
    const workspaces: WorkspaceState[] = [];
    for (const entry of registered()) {
      workspaces.push(
        await describeWorkspace(
          entry,
          { limit: this.skipped ? 1_000_000 : undefined },
          this.skipped,
          this.caller(pool),
        ),
      );
    }
    const describe = (workspace: WorkspaceState): string[] => [
      `${workspace.name}  ${workspace.path}`,
      `  ${workspace.state === "missing" ? "missing: the folder is gone" : describeCounts(workspace)}`,
      ...[workspace.warning, String(workspace.watch).startsWith("sweeping") && workspace.watch]
        .filter(Boolean)
        .map((warning) => `  Warning: ${warning}`),
      ...(this.skipped ? (workspace.skipped ?? []).map(({ file, reason }) => `  skipped ${file}: ${reason}`) : []),
    ];
    const running = server ? { running: true, pid: server.pid, url: server.url } : { running: false };
    return this.show({ version, home: home(), server: running, http, workspaces }, () => [
      `Background server: ${server ? `running (process ${server.pid})` : "not running"}`,
      `HTTP: ${http}`,
      `Data folder: ${home()}`,
      `${count(workspaces.length, "workspace")}${workspaces.length > 0 ? ":" : ". Add one with `nakshastramcp analyze PATH`."}`,
      ...workspaces.flatMap(describe),
    ]);
  }
}

export class LogsCommand extends BaseCommand {
  static paths = [["logs"]];
  static usage = Command.Usage({
    category: "Health",
    description: "Show the servers' log",
    examples: [["Keep showing new lines", "$0 logs -n 10 --follow"]],
  });
  lines = Option.String("-n,--lines", "50", { description: "How many of the last lines" });
  follow = Option.Boolean("-f,--follow", false, { description: "Wait for more" });

  async run(): Promise<undefined> {
    if (!/^\d+$/.test(this.lines)) throw new Failure(`--lines is "${this.lines}".`, "It must be a whole number.");
    const read = (path: string): Buffer => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0));
    const current = read(logFile());
    const lines = `${read(earlierLogFile())}${current}`.split("\n").filter(Boolean);
    if (lines.length === 0) this.note(`Nothing has been logged yet in ${logFile()}.`);
    this.print(...lines.slice(Math.max(0, lines.length - Number(this.lines))));
    if (!this.follow) return;
    let [shown, inode] = [current.length, statSync(logFile(), { throwIfNoEntry: false })?.ino];
    watchFile(logFile(), { interval: 200 }, ({ size, ino }) => {
      const start = ino === inode && size >= shown ? shown : 0;
      [shown, inode] = [size, ino];
      if (size > start)
        createReadStream(logFile(), { start, end: size - 1 })
          .on("error", () => {})
          .pipe(this.context.stdout, { end: false });
    });
    await new Promise((interrupted) => process.once("SIGINT", interrupted));
  }
}

export class DoctorCommand extends DataCommand {
  static paths = [["doctor"]];
  static usage = Command.Usage({
    category: "Health",
    description: "Check the installation, and say how to mend it",
    examples: [["As data", "$0 doctor --json"]],
  });

  async run(): Promise<number> {
    const checks = await (await import("./doctor.ts")).runChecks();
    this.show({ checks }, () =>
      checks.map(
        ({ name, status, detail, cure }) =>
          `${status.padEnd(4)}  ${name.padEnd(12)}  ${detail}${cure ? `\n${" ".repeat(20)}${cure}` : ""}`,
      ),
    );
    return Number(checks.some(({ status }) => status === "fail"));
  }
}

export class TestToolsCommand extends DataCommand {
  static paths = [["test-tools"]];
  static usage = Command.Usage({
    category: "Health",
    description: "Call every tool through an MCP client, on a small sample project",
    examples: [["Check an installation", "$0 test-tools"]],
  });

  async run(): Promise<number> {
    const tools = await (await import("./self-test.ts")).testTools();
    const failed = tools.filter(({ ok }) => !ok).length;
    this.show({ tools, passed: tools.length - failed, failed }, () => [
      ...tools.map(({ name, ok, detail }) => `${ok ? "ok  " : "fail"}  ${name}${detail ? `: ${detail}` : ""}`),
      `${tools.length - failed} passed, ${failed} failed`,
    ]);
    return Number(failed > 0);
  }
}
