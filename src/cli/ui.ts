import { Command, Option } from "clipanion";
import { Failure } from "../failure.ts";
import { findEntry, projectAround, register, registered } from "../workspaces/registry.ts";
import { BaseCommand } from "./base.ts";

const USUAL_PORT = 4747;

export class UiCommand extends BaseCommand {
  static paths = [["ui"], ["serve"]];
  static usage = Command.Usage({
    category: "Serving",
    description: "Explore the graph in a browser",
    examples: [
      ["For the project around here", "$0 ui"],
      ["Only print the address", "$0 ui -w ~/code/shop --no-open"],
    ],
  });
  workspace = Option.String("-w,--workspace", { description: "A folder, or a workspace's name" });
  port = Option.String("-p,--port", { description: `Default: ${USUAL_PORT}, or any free one` });
  open = Option.Boolean("--open", true, { description: "With --no-open, only print the address" });

  async run(): Promise<undefined> {
    if (this.port !== undefined && !(/^\d+$/.test(this.port) && Number(this.port) < 65_536))
      throw new Failure(`--port is "${this.port}".`, "It must be a number up to 65535.");
    const [pool, { servePage }] = await Promise.all([this.openPool({}, true), import("../ui/server.ts")]);
    const folder = this.workspace ?? projectAround(".");
    const entry =
      folder === undefined
        ? registered()[0]
        : (registered().find(({ name }) => name === folder) ??
          (this.workspace ? undefined : findEntry(registered(), folder)) ??
          register(folder));
    if (entry) pool.warm(entry);
    const port = await servePage(pool, Number(this.port ?? USUAL_PORT)).catch(() => {
      if (this.port === undefined) return servePage(pool, 0);
      throw new Failure(`Port ${this.port} is not free.`, "Choose another, or leave --port out.");
    });
    const { auth_token } = pool.settings;
    const url = `http://127.0.0.1:${port}/${entry ? `?workspace=${encodeURIComponent(entry.name)}` : ""}${auth_token ? `#${encodeURIComponent(auth_token)}` : ""}`;
    this.print(`The graph is at ${url}`, "Ctrl-C stops it.");
    if (this.open) {
      const [opener = "", ...args] = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] }[
        process.platform as string
      ] ?? ["xdg-open"];
      (await import("node:child_process"))
        .spawn(opener, [...args, url], { stdio: "ignore", detached: true })
        .on("error", () => {})
        .unref();
    }
    await new Promise((ended) => process.once("SIGINT", ended).once("SIGTERM", ended));
  }
}
