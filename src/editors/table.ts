// Where each editor keeps its MCP servers, and how it spells one.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Editor {
  name: string;
  title: string;
  /** The user's config file. */
  user(): string;
  /** A project's own, if the editor reads one. The first that exists is used, else the first. */
  project?: string[];
  /** What exists if the editor is installed; by default, the folder of the user's config. */
  marks?(): string[];
  /** The keys that lead to the table of servers in this config. */
  keys?(config: Record<string, unknown>): string[];
  entry?(launch: Launch): object;
  /** It tells a server which project is open. */
  namesProject: boolean;
}

const inHome = (...parts: string[]): string => join(homedir(), ...parts);
const inConfig = (...parts: string[]): string => join(process.env.XDG_CONFIG_HOME || inHome(".config"), ...parts);
const firstOf = (...paths: string[]): string => paths.find((path) => existsSync(path)) ?? paths[0] ?? "";
const typed = (launch: Launch): object => ({ type: "stdio", ...launch });

function inApps(...parts: string[]): string {
  if (process.platform === "win32") return join(process.env.APPDATA ?? inHome("AppData", "Roaming"), ...parts);
  return process.platform === "darwin" ? inHome("Library", "Application Support", ...parts) : inConfig(...parts);
}

function claudeDesktop(): string {
  const fromStore = join(
    process.env.LOCALAPPDATA ?? "",
    "Packages",
    "Claude_pzs8sxrjxfjjc",
    "LocalCache",
    "Roaming",
    "Claude",
  );
  return join(
    process.platform === "win32" && existsSync(fromStore) ? fromStore : inApps("Claude"),
    "claude_desktop_config.json",
  );
}

export const EDITORS: Editor[] = [
  {
    name: "windsurf",
    title: "Windsurf",
    user: () => inHome(".codeium", "windsurf", "mcp_config.json"),
    namesProject: false,
  },
  {
    name: "antigravity",
    title: "Antigravity",
    user: () =>
      inHome(
        ".gemini",
        existsSync(inHome(".gemini", "config", ".migrated")) ? "config" : "antigravity",
        "mcp_config.json",
      ),
    project: [".agents/mcp_config.json"],
    namesProject: false,
  },
  { name: "claude", title: "Claude Desktop", user: claudeDesktop, namesProject: false },
  {
    name: "claude-code",
    title: "Claude Code",
    user: () => join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
    project: [".mcp.json"],
    marks: () => [process.env.CLAUDE_CONFIG_DIR || inHome(".claude"), inHome(".claude.json")],
    entry: typed,
    namesProject: true,
  },
  {
    name: "cursor",
    title: "Cursor",
    user: () => inHome(".cursor", "mcp.json"),
    project: [".cursor/mcp.json"],
    entry: typed,
    namesProject: true,
  },
  {
    name: "vscode",
    title: "VS Code",
    user: () => inApps("Code", "User", "mcp.json"),
    project: [".vscode/mcp.json"],
    keys: () => ["servers"],
    entry: typed,
    namesProject: true,
  },
  {
    name: "codex",
    title: "Codex CLI",
    user: () => join(process.env.CODEX_HOME || inHome(".codex"), "config.toml"),
    project: [".codex/config.toml"],
    keys: () => ["mcp_servers"],
    namesProject: true,
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    user: () => inHome(".gemini", "settings.json"),
    project: [".gemini/settings.json"],
    marks: () => [inHome(".gemini", "settings.json")],
    namesProject: true,
  },
  {
    name: "zed",
    title: "Zed",
    user: () => (process.platform === "win32" ? inApps("Zed", "settings.json") : inConfig("zed", "settings.json")),
    project: [".zed/settings.json"],
    keys: () => ["context_servers"],
    namesProject: false,
  },
  {
    name: "opencode",
    title: "OpenCode",
    user: () => firstOf(inConfig("opencode", "opencode.json"), inConfig("opencode", "opencode.jsonc")),
    project: ["opencode.json", "opencode.jsonc"],
    // Version 2 keeps them one level down.
    keys: ({ mcp }) => (mcp && typeof mcp === "object" && "servers" in mcp ? ["mcp", "servers"] : ["mcp"]),
    entry: ({ command, args, env }) => ({
      type: "local",
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
    namesProject: true,
  },
  {
    name: "factory",
    title: "Factory",
    user: () => inHome(".factory", "mcp.json"),
    project: [".factory/mcp.json"],
    entry: typed,
    namesProject: true,
  },
];

export function isInstalled(editor: Editor): boolean {
  return (editor.marks?.() ?? [dirname(editor.user())]).some((path) => existsSync(path));
}

export function configPath(editor: Editor, project?: string): string | undefined {
  return project === undefined
    ? editor.user()
    : editor.project && firstOf(...editor.project.map((path) => join(project, path)));
}
