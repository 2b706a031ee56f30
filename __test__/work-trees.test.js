import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import {
  BIN,
  clientWithRoots,
  git,
  isPosix,
  names,
  places,
  project,
  read,
  repository,
  scratch,
  User,
  write,
} from "./harness.js";

const FILES = {
  ".gitignore": ".claude/\n",
  "rope.py": "def knot(ends):\n    return ends\n",
  "sail.py": "from rope import knot\n\n\ndef hoist():\n    return knot(2)\n",
};
const TWISTED = "def knot(ends, twist):\n    return ends\n";
const RENAME = { symbol_name: "knot", new_name: "tie", dry_run: false };
const NESTED = ".claude/worktrees/topic";

/** A work tree in which `knot` has gained a parameter. */
function addTree(dir, place, branch = "topic") {
  git(dir, "worktree", "add", "-q", "-b", branch, place);
  return write(join(dir, place), { "rope.py": TWISTED });
}

const breaks = async (call, args = {}) => places((await call("detect_changes", args)).breaks);

describe.each([NESTED, "../topic"])("a work tree at %s", (place) => {
  test("is meant by its path, by worktree and by branch", async () => {
    const { dir, call } = await project(FILES);
    const tree = addTree(dir, place);
    const ways = [
      { workspace_path: tree },
      { repo: place },
      { repo: join(tree, "sail.py") },
      { worktree: tree },
      { worktree: "topic", repo: "shop" },
      { branch: "topic" },
      { branch: "refs/heads/topic", worktree: place },
    ];
    for (const args of ways) expect([args, await breaks(call, args)]).toEqual([args, ["sail.py:5"]]);
    for (const args of [{}, { branch: "main" }, { repo: tree, branch: "main" }, { repo: tree, worktree: dir }])
      expect([args, await breaks(call, args)]).toEqual([args, []]);
    expect(await call("rename", { ...RENAME, worktree: tree })).toMatchObject({ status: "applied", worktree: tree });
    expect([read(tree, "sail.py"), read(dir, "sail.py")]).toEqual([
      FILES["sail.py"].replaceAll("knot", "tie"),
      FILES["sail.py"],
    ]);
  });

  test("is meant by a file in it", async () => {
    const { dir, call } = await project(FILES);
    const tree = addTree(dir, place);
    const rope = join(tree, "rope.py");
    expect((await call("read_file", { path: rope })).raw).toContain("twist");
    expect((await call("find_symbol", { name: `${rope}:knot` })).symbols[0].signature).toContain("twist");
    expect(await call("before_edit", { files: [rope] })).toMatchObject({
      worktree: tree,
      impactedFunctions: [{ name: "hoist" }],
    });
    for (const files of [
      [rope, join(dir, "sail.py")],
      [rope, "sail.py"],
    ])
      expect((await call("before_edit", { files })).cure).toContain("one work tree at a time");
    expect((await call("rename", { ...RENAME, file_path: rope, branch: "main" })).cure).toContain(
      "one work tree at a time",
    );
    expect((await call("rename", { ...RENAME, file_path: rope })).status).toBe("applied");
    expect([read(rope), read(dir, "rope.py")]).toEqual([TWISTED.replace("knot", "tie"), FILES["rope.py"]]);
  });

  test("is meant by both paths of a move or a comparison", async () => {
    const { dir, call } = await project(FILES, { NAKSH_TOOLS: "mikk" });
    const tree = addTree(dir, place);
    const within = (path) => `${place === NESTED ? place : tree}/${path}`;
    const movedTo = async (new_path) =>
      (await call("rename", { file_path: within("sail.py"), new_path })).changes[0].moved_to;
    expect(await movedTo(within("jib.py"))).toBe("jib.py");
    expect(await movedTo(within("deck/"))).toBe("deck/sail.py");
    expect(await movedTo("jib.py")).toBe("jib.py");
    expect(await call("mikk_classify_file", { filePath: within("rope.py") })).toMatchObject({ worktree: tree });
    for (const [tool, args] of [
      ["rename", { file_path: "sail.py", new_path: within("jib.py") }],
      ["mikk_file_diff", { file: within("rope.py"), compareWith: "rope.py" }],
      ["mikk_file_diff", { file: "rope.py", compareWith: within("rope.py") }],
    ])
      expect((await call(tool, args)).cure).toContain("one work tree at a time");
  });

  test("is meant by the current folder, and by a root", async () => {
    const dir = repository(FILES);
    const tree = addTree(dir, place);
    const user = new User({ CLAUDE_PROJECT_DIR: dir });
    user.json("analyze", dir);
    user.cwd = tree;
    expect(user.json("symbol", "knot").symbols[0].signature).toContain("twist");
    for (const args of [["start"], ["mcp", dir]])
      expect(await breaks((await user.serve(tree, args)).call)).toEqual(["sail.py:5"]);
    const client = clientWithRoots(pathToFileURL(tree).href);
    expect(await breaks((await user.serve(dir, ["start"], client)).call)).toEqual(["sail.py:5"]);
  });
});

test("every tool that takes worktree and branch heeds them", async () => {
  const { dir, call } = await project(FILES);
  const tree = write(addTree(dir, NESTED), { "mast.py": "def climb():\n    return reef()\ndef reef(): ...\n" });
  const calls = {
    query: { search_query: "reef" },
    context: { name: "reef" },
    impact: { target: "reef" },
    rename: { symbol_name: "reef", new_name: "furl" },
    cypher: { statement: "MATCH (f:File) RETURN f.filePath" },
  };
  for (const [name, args] of Object.entries(calls)) {
    expect((await call(name, args)).raw).not.toContain("mast.py");
    for (const way of [{ worktree: tree }, { branch: "topic" }])
      expect((await call(name, { ...args, ...way })).raw).toContain("mast.py");
  }
  expect((await call("read_file", { path: `${NESTED}/mast.py`, symbols: ["reef"] })).worktree).toBe(tree);
});

test("a branch or work tree that cannot be meant is refused, with what there is", async () => {
  const { dir, user, call } = await project(FILES);
  const tree = addTree(dir, NESTED);
  const other = repository(FILES, "other");
  user.json("analyze", other);
  git(dir, "branch", "idle");
  expect(await call("rename", { ...RENAME, branch: "idle" })).toMatchObject({
    error: expect.stringContaining('"idle" checked out'),
    cure: expect.stringContaining(`topic in ${tree}`),
  });
  const refused = [
    { worktree: "nowhere" },
    { worktree: scratch() },
    { worktree: ".claude/worktrees/typo" },
    { repo: ".claude/worktrees/typo" },
    { worktree: other, repo: "shop" },
    { worktree: tree, repo: "other" },
    { worktree: tree, branch: "main" },
  ];
  for (const args of refused)
    expect([args, (await call("rename", { ...RENAME, ...args })).isError]).toEqual([args, true]);
  for (const folder of [dir, tree, other]) expect(read(folder, "sail.py")).toBe(FILES["sail.py"]);
});

test("a .git file that the repository does not name gains nothing", async () => {
  const { dir, user, call } = await project(FILES);
  addTree(dir, NESTED);
  const beside = join(dirname(dir), "beside");
  const claims = [
    [beside, join(dir, ".git/worktrees/topic")],
    [join(dirname(dir), "plain"), join(dir, ".git")],
    [join(dir, "inner"), join(dir, ".git/worktrees/topic")],
  ];
  for (const [folder, gitdir] of claims) {
    write(folder, { ".git": `gitdir: ${gitdir}\n`, "rope.py": TWISTED });
    for (const args of [{ repo: folder }, { worktree: folder }])
      expect((await call("detect_changes", args)).isError).toBe(true);
  }
  expect((await call("read_file", { path: join(beside, "rope.py") })).error).toContain("outside the workspace");
  // Nor does a record in the repository, for a folder that does not name it back.
  const other = repository(FILES, "other");
  write(dir, {
    ".git/worktrees/other/gitdir": join(other, ".git"),
    ".git/worktrees/other/HEAD": "ref: refs/heads/theirs\n",
  });
  for (const args of [{ worktree: other }, { branch: "theirs" }])
    expect((await call("detect_changes", args)).isError).toBe(true);
  expect(names(user.json("list").workspaces)).toEqual(["shop"]);
});

test.runIf(isPosix)("a link in the workspace is no way into another work tree", async () => {
  const { dir, call } = await project(FILES);
  symlinkSync(addTree(dir, "../topic"), join(dir, "door"));
  for (const path of ["door/rope.py", join(dir, "door/rope.py"), "../topic/rope.py"])
    expect((await call("read_file", { path })).error).toContain("outside the workspace");
});

test("a submodule is part of its parent, and another nested repository is not", async () => {
  const { dir, user, call } = await project(FILES);
  git(
    dir,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    "-q",
    repository({ "pin.py": "def pin(): ...\n" }),
    "lib",
  );
  expect(places((await call("find_symbol", { name: "pin", workspace_path: join(dir, "lib") })).symbols)).toEqual([
    "lib/pin.py:1",
  ]);
  user.cwd = join(dir, "lib");
  expect(places(user.json("symbol", "pin").symbols)).toEqual(["lib/pin.py:1"]);
  git(dir, "clone", "-q", dir, "copy");
  expect((await call("rename", { ...RENAME, repo: "./copy" })).error).toContain("a .git of its own");
});

test("a workspace that is part of a repository is the same part of its work trees", async () => {
  const dir = repository({ "boat/rope.py": FILES["rope.py"], "boat/sail.py": FILES["sail.py"], "ledger.py": "" });
  const tree = write(addTree(dir, "../topic"), { "boat/rope.py": TWISTED });
  const { call } = await new User().serve(dir, ["mcp", join(dir, "boat")]);
  expect(await call("context", { name: "knot", branch: "topic" })).toMatchObject({ worktree: join(tree, "boat") });
  expect((await call("read_file", { path: join(tree, "ledger.py") })).error).toContain("outside the workspace");
});

test("a work tree that a call named is nobody's default, and is forgotten once it is gone", async () => {
  const dir = repository(FILES);
  const tree = addTree(dir, NESTED);
  const user = new User();
  user.json("analyze", dir);
  const { call } = await user.serve(scratch());
  expect(await breaks(call, { repo: tree })).toEqual(["sail.py:5"]);
  expect(await breaks(call)).toEqual([]);
  git(dir, "worktree", "remove", "--force", tree);
  expect((await call("detect_changes", { repo: tree })).isError).toBe(true);
  expect(await breaks(call, { repo: addTree(dir, "../next", "next") })).toEqual(["sail.py:5"]);
  expect(names(user.json("list").workspaces)).toEqual(["shop", "next"]);
});

test.runIf(isPosix)("a server for a named folder starts in a folder that is gone", () => {
  const script = 'rmdir "$PWD" && exec "$@"';
  const args = ["-c", script, "sh", process.execPath, BIN, "mcp", repository(FILES)];
  expect(spawnSync("sh", args, { cwd: scratch(), env: new User().env, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});
