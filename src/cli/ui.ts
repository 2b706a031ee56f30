import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Command, Option } from "clipanion";
import { home, windowsProgram, writeAtomically } from "../config/home.ts";
import { Failure } from "../failure.ts";
import { workspaceHere } from "../workspaces/locate.ts";
import { type Entry, projectAround, realPath, register, registered } from "../workspaces/registry.ts";
import { BaseCommand } from "./base.ts";

const USUAL_PORT = 4747;

/** Every user can read a command line, so an address with a token goes in a file that only its owner can. */
function forwardingPage(url: string): string {
  const path = home("run", `ui-${process.pid}.html`);
  writeAtomically(
    path,
    `<!doctype html><meta http-equiv="refresh" content="0;url=${url}"><a href="${url}">The page</a>`,
  );
  process.once("exit", () => rmSync(path, { force: true }));
  return pathToFileURL(path).href;
}

async function openInBrowser(url: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const openers: Record<string, string[]> = {
    darwin: ["/usr/bin/open"],
    win32: [windowsProgram("rundll32.exe"), "url.dll,FileProtocolHandler"],
  };
  const [opener = "xdg-open", ...args] = openers[process.platform] ?? [];
  // Without a browser, the printed address is enough.
  spawn(opener, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

export class UiCommand extends BaseCommand {
  static paths = [["ui"], ["serve"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "Read the code and review a change in a browser",
    examples: [
      ["For the project around here", "$0 ui"],
      ["Only print the address", "$0 ui -w ~/code/shop --no-open"],
    ],
  });
  workspace = Option.String("-w,--workspace", { description: "A folder, or a workspace's name" });
  port = Option.String("-p,--port", { description: `Default: ${USUAL_PORT}, or any free one` });
  open = Option.Boolean("--open", true, { description: "With --no-open, only print the address" });

  private chosenWorkspace(): Entry {
    if (this.workspace) return registered().find(({ name }) => name === this.workspace) ?? register(this.workspace);
    const project = projectAround(".");
    if (project) return workspaceHere() ?? register(project);
    const names = registered().map(({ name }) => name);
    throw new Failure(
      `${realPath(".")} is in no project: it has no .git and no manifest.`,
      `To open it all the same, add \`-w .\`.${names.length > 0 ? ` Or give -w one of: ${names.join(", ")}.` : ""}`,
    );
  }

  async run(): Promise<undefined> {
    if (this.port !== undefined && !(/^\d+$/.test(this.port) && Number(this.port) < 65_536))
      throw new Failure(`--port is "${this.port}".`, "It must be a number up to 65535.");
    const [pool, { servePage }] = await Promise.all([this.openPool({}, true), import("../ui/server.ts")]);
    const entry = this.chosenWorkspace();
    pool.warm(entry);
    const port = await servePage(pool, Number(this.port ?? USUAL_PORT)).catch(() => {
      if (this.port === undefined) return servePage(pool, 0);
      throw new Failure(`Port ${this.port} is not free.`, "Choose another, or leave --port out.");
    });
    const { auth_token } = pool.settings;
    const url = `http://127.0.0.1:${port}/?workspace=${encodeURIComponent(entry.name)}${auth_token ? `#${encodeURIComponent(auth_token)}` : ""}`;
    this.print(`The page for ${entry.path} is at ${url}`, "Ctrl-C stops it.");
    if (this.open) await openInBrowser(auth_token ? forwardingPage(url) : url);
    await new Promise((ended) => process.once("SIGINT", ended).once("SIGTERM", ended));
  }
}
