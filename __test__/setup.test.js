import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parse } from "jsonc-parser";
import toml from "toml";
import { describe, expect, test } from "vitest";
import { isLinux, newcomer, read, repository } from "./harness.js";

describe.runIf(isLinux)("setup", () => {
  test.each([
    ["devin", ".config/devin/mcp_config.json", "mcpServers", undefined],
    ["antigravity", ".gemini/config/mcp_config.json", "mcpServers", undefined],
    ["antigravity", ".gemini/antigravity/mcp_config.json", "mcpServers", undefined],
    ["claude", ".config/Claude/claude_desktop_config.json", "mcpServers", undefined],
    ["claude-code", ".claude.json", "mcpServers", "stdio"],
    ["cursor", ".cursor/mcp.json", "mcpServers", "stdio"],
    ["vscode", ".config/Code/User/mcp.json", "servers", "stdio"],
    ["codex", ".codex/config.toml", "mcp_servers", undefined],
    ["gemini", ".gemini/settings.json", "mcpServers", undefined],
    ["cline", ".cline/data/settings/cline_mcp_settings.json", "mcpServers", undefined],
    ["zed", ".config/zed/settings.json", "context_servers", undefined],
    ["opencode", ".config/opencode/opencode.json", "mcp", "local"],
    ["factory", ".factory/mcp.json", "mcpServers", "stdio"],
  ])("%s keeps what is there, can be repeated, and can be undone", (tool, path, key, type) => {
    const isToml = path.endsWith(".toml");
    const before = isToml
      ? `# mine\r\n[${key}.other]\r\ncommand = "x"\r\n`
      : `\uFEFF{\r\n\t// mine\r\n\t"${key}": {\r\n\t\t"other": { "command": "x" },\r\n\t},\r\n}\r\n`;
    const { home, user } = newcomer({ [path]: before });
    const servers = () => (isToml ? toml.parse : parse)(read(home, path).replace("\uFEFF", ""))[key];
    expect(user.run("setup", "--tool", tool, "--dry-run").stdout).toMatch(/^\+ .*nakshastramcp/m);
    expect(read(home, path)).toBe(before);
    expect(user.json("setup")).toMatchObject({ editors: [{ editor: tool, status: "written" }], tools: 20 });
    expect(servers().nakshastramcp.type).toBe(type);
    expect(isAbsolute([servers().nakshastramcp.command].flat()[0])).toBe(true);
    expect(read(home, path)).toMatch(/ mine\r\n/);
    expect(read(home, path)).not.toMatch(/[^\r]\n/);
    expect(read(home, `${path}.bak`)).toBe(before);
    expect(user.json("mcp", "install", "--tool", tool).editors[0].status).toBe("unchanged");
    user.json("setup", "--tool", tool, "--remove");
    expect({ ...servers() }).toEqual({ other: { command: "x" } });
  });

  test("a config that cannot be parsed is left alone, with the entry printed", () => {
    const { home, user } = newcomer({ ".cursor/mcp.json": '{"mcpServers": {' });
    expect(user.run("setup")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/left alone[\s\S]*"nakshastramcp": \{/),
    });
    expect(read(home, ".cursor/mcp.json")).toBe('{"mcpServers": {');
  });

  test("Windsurf is set up as Devin Desktop too", () => {
    const { home, user } = newcomer({ ".codeium/windsurf/mcp_config.json": "{}" });
    expect(user.json("setup").editors.map(({ path }) => path)).toEqual([
      join(home, ".codeium/windsurf/mcp_config.json"),
      join(home, ".config/devin/mcp_config.json"),
    ]);
    user.cwd = repository({ "a.py": "" });
    expect(user.json("setup", "--tool", "windsurf", "--project").editors).toMatchObject([
      { path: join(user.cwd, ".devin/mcp_config.json"), status: "written" },
    ]);
  });

  test("VS Code shares Copilot's file unless it has one of its own, and Antigravity loads three tools at once", () => {
    const { home, user } = newcomer({
      ".config/Code/User/settings.json": "{}",
      ".copilot/config.json": "{}",
      ".gemini/antigravity-cli/settings.json": "{}",
    });
    const entryIn = (path) => JSON.parse(read(home, path)).mcpServers.nakshastramcp;
    expect(user.json("setup").editors).toMatchObject([
      { editor: "antigravity" },
      { editor: "vscode", status: "written" },
      { editor: "copilot", status: "unchanged" },
    ]);
    expect(entryIn(".copilot/mcp-config.json")).toMatchObject({ type: "stdio", tools: ["*"] });
    expect(Object.values(entryIn(".gemini/config/mcp_config.json").tools)).toEqual(Array(3).fill({ eager: true }));
  });

  test("--project writes the project's own config, and drops what it had of one machine", () => {
    const { home, user } = newcomer();
    const old = { command: "/bin/node", args: ["/lib/x.cjs", "mcp", "/shop"], env: { NAKSH_HOME: "/data", A: "1" } };
    user.cwd = repository({ ".vscode/mcp.json": JSON.stringify({ servers: { nakshastramcp: old } }) });
    user.json("setup", "--tool", "vscode", "--project");
    expect(JSON.parse(read(user.cwd, ".vscode/mcp.json")).servers.nakshastramcp).toEqual({
      type: "stdio",
      command: "nakshastramcp",
      args: ["mcp"],
      env: { A: "1" },
    });
    expect(existsSync(join(home, ".config"))).toBe(false);
    expect(user.run("setup").stderr).toContain("No editor was found");
  });
});
