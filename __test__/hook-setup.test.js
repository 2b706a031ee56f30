// Each editor's documented input goes to the very command that `setup` wrote.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { EDITORS } from "./editors.js";
import { BIN, freePort, isLinux, newcomer, read, repository, scratch, write } from "./harness.js";

const FILES = { "price.py": "def rounded(price): ...\n", "cart.py": "from price import rounded\nrounded(1)\n" };
const BROKEN = { "price.py": "def rounded(price, digits): ...\n" };
const TOLD = expect.stringMatching(/1 new break:\n {2}cart\.py:2 {2}the arguments do not fit/);
const HELD = expect.stringMatching(/still there:\n {2}cart\.py:2/);
const ALL = [...Object.keys(EDITORS), "opencode"].join();

describe.runIf(isLinux).each(["user", "project"])("the hook in the %s's config", (level) => {
  const { home, user } = newcomer();
  const dir = repository(FILES);
  const base = level === "user" ? home : dir;
  const { NAKSH_HOME, ...bare } = user.env;
  // The user's hook must need neither a PATH nor a variable.
  const env = level === "user" ? { ...bare, PATH: "" } : user.env;

  beforeAll(async () => {
    const bin = scratch();
    symlinkSync(BIN, join(bin, "nakshastramcp"));
    user.env.PATH = [bin, dirname(process.execPath), "/usr/bin:/bin"].join(":");
    user.cwd = dir;
    user.json("analyze");
    const setup = user.run("setup", "--tool", ALL, ...(level === "project" ? ["--project"] : []));
    expect(setup).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("wrote the hook to") });
    await user.serve(dir);
  }, 120_000);

  test.each(Object.entries(EDITORS))("%s", (name, editor) => {
    const config = JSON.parse(read(base, editor[level]));
    const scene = { id: name, dir, file: join(dir, "price.py") };
    function fire(moment) {
      const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", editor.command(config, moment)], {
        input: JSON.stringify(editor.input(moment, scene)),
        env: { ...env, ...editor.env?.(scene) },
        cwd: home,
        encoding: "utf8",
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return stdout ? JSON.parse(stdout) : undefined;
    }
    write(dir, FILES);
    expect(fire("prompt")).toEqual(editor.silence?.("prompt"));
    write(dir, BROKEN);
    expect(fire("edit")).toEqual(editor.edit(TOLD));
    expect(fire("stop")).toEqual(editor.stop(HELD));
    expect(fire("stop")).toEqual(editor.silence?.("stop"));
  });

  async function openCodePlugin() {
    for (const [name, value] of Object.entries(user.env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const copy = join(scratch(), "plugin.mjs");
    copyFileSync(join(base, level === "user" ? ".config/opencode" : ".opencode", "plugins/nakshastramcp.js"), copy);
    write(dir, FILES);
    return (await import(pathToFileURL(copy))).default;
  }

  test("opencode 1", async () => {
    const promptAsync = vi.fn();
    const hooks = await (await openCodePlugin()).server({ directory: dir, client: { session: { promptAsync } } });
    await hooks["chat.message"]({ sessionID: "v1" });
    write(dir, BROKEN);
    const result = { title: "", output: "Edited.", metadata: {} };
    await hooks["tool.execute.after"]({ tool: "edit", sessionID: "v1", callID: "c", args: {} }, result);
    expect(result.output.split("\n\n")).toEqual(["Edited.", TOLD]);
    for (const _ of [1, 2]) await hooks.event({ event: { type: "session.idle", properties: { sessionID: "v1" } } });
    expect(promptAsync.mock.calls).toEqual([[{ path: { id: "v1" }, body: { parts: [{ type: "text", text: HELD }] } }]]);
  });

  test("opencode 2", async () => {
    const hooks = new Map();
    const hook = (name, run) => hooks.set(name, run);
    const synthetic = vi.fn();
    await (await openCodePlugin()).setup({
      location: { directory: dir },
      tool: { hook },
      session: { hook, synthetic },
    });
    await hooks.get("prompt")({ sessionID: "v2" });
    write(dir, BROKEN);
    const event = { tool: "edit", sessionID: "v2", input: {}, status: "completed", result: { content: "Edited." } };
    await hooks.get("execute.after")(event);
    expect(event.result.content).toEqual(["Edited.", TOLD].map((text) => ({ type: "text", text })));
    await hooks.get("experimental.idle")({ sessionID: "v2", background: [] });
    expect(synthetic.mock.calls).toEqual([[{ sessionID: "v2", text: HELD }]]);
  });

  test.runIf(level === "project")("nothing in the project belongs to this machine", () => {
    const patterns = [home, dir, BIN, process.execPath].flatMap((path) => ["-e", path]);
    expect(spawnSync("grep", ["-rlF", ...patterns, "--exclude-dir=.git", dir], { encoding: "utf8" }).stdout).toBe("");
  });
});

describe.runIf(isLinux)("setup", () => {
  const THEIRS = {
    ".claude/settings.json": `{
  "hooks": {
    "PostToolUse": [
      { "matcher": "Edit", "hooks": [{ "type": "command", "command": "./format.sh" }] } // mine
    ]
  }
}`,
    ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"./bell.sh"}]}}',
    ".gemini/config/hooks.json": '{ "lint": { "Stop": [{ "command": "./lint.sh" }] } }',
    ".config/devin/config.json": '{ /* mine */ "theme": "dark", }',
  };

  test("keeps the user's own hooks, can be repeated, and can be undone", () => {
    const { home, user } = newcomer(THEIRS);
    const hookStates = (...args) =>
      new Set(user.json("setup", "--tool", ALL, ...args).editors.map(({ hook }) => hook?.status));
    const expectTheirs = () => {
      for (const [path, text] of Object.entries(THEIRS)) expect(parse(read(home, path))).toEqual(parse(text));
    };
    expect(hookStates("--no-hooks")).toEqual(new Set([undefined]));
    expect(hookStates("--dry-run")).toEqual(new Set(["planned"]));
    expectTheirs();
    expect(hookStates()).toContain("written");
    expect(parse(read(home, ".claude/settings.json")).hooks.PostToolUse).toHaveLength(2);
    expect(hookStates()).toEqual(new Set(["unchanged"]));
    expect(hookStates("--remove")).toContain("removed");
    expectTheirs();
    expect(read(home, ".claude/settings.json")).toContain("// mine");
    expect(read(home, ".config/devin/config.json")).toContain("/* mine */");
    for (const path of [EDITORS.copilot.user, ".config/opencode/plugins/nakshastramcp.js"])
      expect(existsSync(join(home, path))).toBe(false);
  });

  test("a file of hooks with the wrong shape is left alone", () => {
    const { home, user } = newcomer({ ".cursor/hooks.json": '{"hooks": {"stop": "./bell.sh"}}' });
    expect(user.run("setup")).toMatchObject({ status: 1, stdout: expect.stringContaining("stop is not a list") });
    expect(read(home, ".cursor/hooks.json")).toBe('{"hooks": {"stop": "./bell.sh"}}');
  });

  test("doctor tries the hook, and setup mends one whose Node has moved", async () => {
    const { home, user } = newcomer({ ".claude/settings.json": "{}", ".config/opencode/opencode.json": "{}" });
    user.env.NAKSH_PORT = await freePort();
    const check = () => user.json("doctor").checks.find(({ name }) => name === "hooks");
    user.json("setup");
    expect(check()).toMatchObject({ status: "ok", detail: expect.stringContaining("Claude Code, OpenCode") });
    const good = read(home, ".claude/settings.json").replaceAll('"timeout": 10', '"timeout": 20');
    write(home, { ".claude/settings.json": good.replaceAll(process.execPath, "/gone/node") });
    expect(check()).toMatchObject({ status: "fail", cure: expect.stringContaining("setup --tool claude-code") });
    user.json("setup");
    expect(read(home, ".claude/settings.json")).toBe(good);
  });
});
