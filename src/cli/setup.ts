import { tmpdir } from "node:os";
import { Command, Option } from "clipanion";
import { EDITORS, type Editor, isInstalled, type Launch } from "../editors/table.ts";
import { Failure, messageOf } from "../failure.ts";
import { version } from "../version.ts";
import { projectAround, realPath } from "../workspaces/registry.ts";
import { DataCommand } from "./base.ts";

const NAMES = EDITORS.map(({ name }) => name).join(", ");

/** Starts the entry as an editor would, with next to no environment, and gives the number of its tools. */
async function tryEntry({ command, args, env }: Launch): Promise<number> {
  const { Client, StdioClientTransport } = await import("../mcp/sdk-client.ts");
  const client = new Client({ name: "setup", version });
  const quiet = {
    NAKSH_BRIDGE: "false",
    NAKSH_DOWNLOAD_MODELS: "false",
    ...(process.env.NAKSH_ADDON && { NAKSH_ADDON: process.env.NAKSH_ADDON }),
  };
  try {
    await client.connect(new StdioClientTransport({ command, args, env: { ...env, ...quiet }, cwd: tmpdir() }));
    return (await client.listTools()).tools.length;
  } catch (thrown) {
    throw new Failure(
      `The entry was written, but the server did not start: ${messageOf(thrown)}.`,
      "Run `nakshastramcp doctor`.",
    );
  } finally {
    await client.close();
  }
}

function farewell(editors: Editor[], tools: number, hasNewHook: boolean): string[] {
  const lines = [`The server starts, with ${tools} tools. Restart your editor to use them.`];
  if (hasNewHook)
    lines.push("The hook tells the agent what its edits break. --no-hooks leaves it out, and --remove takes it away.");
  const blind = editors.filter(({ namesProject }) => !namesProject).map(({ title }) => title);
  if (blind.length > 0) {
    const titles = new Intl.ListFormat("en-GB").format(blind);
    lines.push(`${titles} may not say which project is open: run \`nakshastramcp analyze\` once in each project.`);
  }
  return lines;
}

export class SetupCommand extends DataCommand {
  static paths = [["setup"], ["mcp", "install"]];
  static usage = Command.Usage({
    category: "Set-up",
    description: "Add the server and its hook to your editors' configs",
    examples: [
      ["Every editor that is found", "$0 setup"],
      ["See the change first", "$0 setup --tool devin --dry-run"],
      ["For this project alone", "$0 setup --tool vscode --project"],
    ],
  });
  tools = Option.Array("--tool", [], { description: `The editor; may be repeated: ${NAMES}` });
  project = Option.Boolean("--project", false, { description: "Write this project's config, not the user's" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Show the change, and write nothing" });
  remove = Option.Boolean("--remove", false, { description: "Take the entry and the hook out" });
  hooks = Option.Boolean("--hooks", true, { description: "With --no-hooks, leave the editors' hooks as they are" });

  async run(): Promise<number> {
    const editors = this.editors();
    const project = this.project ? (projectAround(".") ?? realPath(".")) : undefined;
    const { Installer } = await import("../editors/install.ts");
    const { isOnPath, userLaunch } = await import("../editors/launch.ts");
    const installer = new Installer({ project, isDryRun: this.dryRun, isRemoval: this.remove });
    const outcomes = editors.map((editor) => ({
      editor: editor.name,
      ...installer.server(editor),
      hook: this.hooks ? installer.hook(editor) : undefined,
    }));
    const changes = outcomes.flatMap((outcome) => (outcome.hook ? [outcome, outcome.hook] : [outcome]));
    const isLive = !this.dryRun && !this.remove && outcomes.some(({ status }) => status !== "failed");
    if (!this.json) this.print(...changes.flatMap(({ lines }) => lines));
    const launch = userLaunch();
    const tools = isLive ? await tryEntry(launch) : undefined;
    const hasNewHook = outcomes.some(({ hook }) => hook?.status === "written");
    this.show({ editors: outcomes, tools }, () => (tools ? farewell(editors, tools, hasNewHook) : []));
    if (isLive && project && !isOnPath())
      this.note(
        "Warning: a project's config starts `nakshastramcp`, which is not on your PATH. Install it with `npm install --global`.",
      );
    if (isLive && !project && launch.args[0]?.includes("_npx"))
      this.note(
        "Warning: this copy lives in npx's cache, which may be cleared. Install it with `npm install --global`, and run setup again.",
      );
    return Number(changes.some(({ status }) => status === "failed"));
  }

  private editors(): Editor[] {
    const named = this.tools
      .flatMap((list) => list.split(","))
      .map((name) => {
        const editor = EDITORS.find((editor) => editor.name === name.trim().toLowerCase());
        if (!editor) throw new Failure(`"${name}" is not a known editor.`, `Use one of: ${NAMES}.`);
        return editor;
      });
    const wanted = named.length > 0 ? named : EDITORS.filter((editor) => isInstalled(editor));
    const successors = EDITORS.filter(({ name }) => wanted.some(({ successor }) => successor === name));
    // An editor that was asked for by name is told to have no project config, unless its successor has one.
    const fits = (editor: Editor): boolean =>
      !this.project || editor.project !== undefined || (named.includes(editor) && !editor.successor);
    const chosen = [...new Set([...wanted, ...successors])].filter(fits);
    if (chosen.length === 0) throw new Failure("No editor was found.", `Name yours with --tool: ${NAMES}.`);
    return chosen;
  }
}
