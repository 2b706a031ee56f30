// A clone can carry links. None may lead a write out of the project, into git's files, or to or from a secret.
import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, isPosix, read, repository, scratch, User, write } from "./harness.js";

const PRIVATE = {
  ".env": "DB_PASSWORD=correct7Horse\n",
  "settings.yml": "word: correct7Horse\n",
  "local.json": '{"word": "correct7Horse"}\n',
  "CLAUDE.local.md": "correct7Horse\n",
};

/** Each file's text, without following links. */
function contents(dir) {
  const entries = readdirSync(dir).flatMap((name) => {
    const path = join(dir, name);
    if (lstatSync(path).isDirectory()) return Object.entries(contents(path));
    return [[path, lstatSync(path).isFile() ? read(path) : "a link"]];
  });
  return Object.fromEntries(entries);
}

function linked(links, files = {}) {
  const dir = write(
    repository({ "a.py": "def one(): ...\n", ".gitignore": Object.keys(PRIVATE).join("\n"), ...files }),
    PRIVATE,
  );
  const outside = write(join(dirname(dir), "outside"), { "notes.md": "Theirs.\n", "mcp.json": "{}\n" });
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    symlinkSync(target, join(dir, path));
  }
  const user = new User({ HOME: scratch() });
  user.cwd = dir;
  return { dir, outside, user, everything: () => contents(dirname(dir)) };
}

const start = (user) => user.run("start", "--transport", "stdio", "-w", ".");
const setup = (user, ...more) => user.run("setup", "--tool", "cursor", "--no-hooks", "--project", ...more);

describe.runIf(isPosix)("links in a project", () => {
  test.each([
    [".env", "key or .env file"],
    [".git/config", "git's own files"],
    ["../outside/notes.md", "outside the workspace"],
    ["../outside/new.md", "leads nowhere"],
    ["AGENTS.md", "leads nowhere"],
    ["settings.yml", "not a guide"],
    ["a.py", "not a guide"],
  ])("the guide is not written through AGENTS.md -> %s", (target, reason) => {
    const { user, everything } = linked({ "AGENTS.md": target });
    const before = everything();
    expect(start(user).stderr).toContain(reason);
    expect(everything()).toEqual(before);
  });

  test.each(["CLAUDE.md", "CLAUDE.local.md"])(
    "AGENTS.md -> %s gets the guide, and no copy is left in the project",
    (target) => {
      const { dir, user } = linked({ "AGENTS.md": target }, { "CLAUDE.md": "Mine.\n" });
      const before = read(dir, target);
      start(user);
      expect(read(dir, target)).toContain(`${before}\n<!-- nakshastramcp:start -->`);
      expect(lstatSync(join(dir, "AGENTS.md")).isSymbolicLink()).toBe(true);
      expect(existsSync(join(dir, "AGENTS_Backup.md"))).toBe(false);
      expect(Object.values(contents(join(user.home, "backups")))).toEqual([before]);
    },
  );

  test.each(["../outside/new.md", "../outside/notes.md", ".env"])(
    "AGENTS_Backup.md -> %s is not followed",
    (target) => {
      const { dir, user, everything } = linked({ "AGENTS_Backup.md": target }, { "AGENTS.md": "Mine.\n" });
      const before = everything();
      start(user);
      expect(everything()).toEqual({
        ...before,
        [join(dir, "AGENTS.md")]: expect.stringContaining("nakshastramcp:end"),
      });
      expect(Object.values(contents(join(user.home, "backups")))).toEqual(["Mine.\n"]);
    },
  );

  test.each([
    [".cursor", "../outside", "outside the workspace"],
    [".cursor", ".git", "git's own files"],
    [".cursor/mcp.json", "../../outside/mcp.json", "outside the workspace"],
    [".cursor/mcp.json", "../../outside/new.json", "leads nowhere"],
    [".cursor/mcp.json", "../.env", "key or .env file"],
  ])("setup --project refuses %s -> %s", (path, target, reason) => {
    const { user, everything } = linked({ [path]: target });
    const before = everything();
    for (const more of [[], ["--dry-run"]])
      expect(setup(user, ...more)).toMatchObject({ status: 1, stdout: expect.stringContaining(reason) });
    expect(everything()).toEqual(before);
  });

  test("setup --project follows a link inside, and leaves no copy of its target there", () => {
    const { dir, user, everything } = linked({ ".cursor/mcp.json": "../local.json" });
    const before = everything();
    expect(setup(user).status).toBe(0);
    expect(everything()).toEqual({ ...before, [join(dir, "local.json")]: expect.stringContaining("nakshastramcp") });
  });

  test("setup's backup passes over links", () => {
    const links = {
      ".cursor/mcp.json.bak": "../../outside/new.json",
      ".cursor/mcp.json.bak2": "../../outside/mcp.json",
    };
    const { dir, outside, user } = linked(links, { ".cursor/mcp.json": "{}\n" });
    const before = contents(outside);
    expect(setup(user).status).toBe(0);
    expect([read(dir, ".cursor/mcp.json.bak3"), contents(outside)]).toEqual(["{}\n", before]);
  });

  test("the user's own config may be a link to anywhere", () => {
    const { outside, user } = linked({});
    mkdirSync(join(user.env.HOME, ".cursor"));
    symlinkSync(join(outside, "mcp.json"), join(user.env.HOME, ".cursor/mcp.json"));
    expect(user.run("setup", "--tool", "cursor").status).toBe(0);
    expect(read(outside, "mcp.json")).toContain("nakshastramcp");
  });

  test.each([
    ["../outside", "outside the workspace"],
    ["../outside/new", "leads nowhere"],
    [".git/refs/heads", "git's own files"],
  ])("the report refuses nakshastra-out -> %s", (target, reason) => {
    const { user, everything } = linked({ "nakshastra-out": target });
    const before = everything();
    for (const more of [[], ["--out", "nakshastra-out/today"]])
      expect(user.run("report", ...more).stderr).toContain(reason);
    expect(everything()).toEqual(before);
  });

  test("git's folder is known under another name", () => {
    const { dir, user } = linked({ "nakshastra-out": "store/refs" });
    git(dir, "init", "-q", "--separate-git-dir", join(dir, "store"));
    expect(user.run("report").stderr).toContain("git's own files");
  });

  test("the report replaces links in place of its files", () => {
    const links = {
      "nakshastra-out/graph.json": "../a.py",
      "nakshastra-out/NAKSHASTRA_REPORT.md": "../../outside/notes.md",
    };
    const { dir, outside, user } = linked(links);
    expect(read(user.json("report").graph)).toContain('"one"');
    expect([read(dir, "a.py"), read(outside, "notes.md")]).toEqual(["def one(): ...\n", "Theirs.\n"]);
  });
});
