// Which files are the project's, and what links in it may reach.
import { execFileSync } from "node:child_process";
import { appendFileSync, linkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, isLinux, places, project, scratch, write } from "./harness.js";

const defined = async (call, name) => places((await call("find_symbol", { name })).symbols);

test("a virtualenv is not the project", async () => {
  const { call, dir } = await project({ "cart.py": "def save(): ...\n" });
  write(dir, { "env/lib/python3.12/site-packages/orm.py": "def save(): ...\n", "env/bin/tool.py": "def save(): ..." });
  await defined(call, "save");
  write(dir, { "env/pyvenv.cfg": "home = /usr/bin\n" });
  expect(await defined(call, "save")).toEqual(["cart.py:1"]);
  expect((await call("detect_changes")).changed_symbols).toEqual([]);
});

test("a glob finds the path that it spells, or says that it matches nothing", async () => {
  const { call, dir } = await project({ "app/[id]/page.tsx": "price", "src/lib.py": "price", "other.txt": "price" });
  const search = (path_glob) => call("search_codebase", { query: "price", mode: "literal", path_glob });
  const files = async (glob) => (await search(glob)).results.map(({ file }) => file);
  for (const glob of ["app/[id]/page.tsx", "app/[id]", "app/[id]/*.tsx", join(dir, "app")]) {
    expect(await files(glob)).toEqual(["app/[id]/page.tsx"]);
  }
  expect(await files("src\\lib.py")).toEqual(["src/lib.py"]);
  expect(await files("*.py,*.tsx")).toEqual(["app/[id]/page.tsx", "src/lib.py"]);
  expect((await search("*.go")).warning).toContain("No indexed file matches");
  expect((await call("search_codebase", { query: "a\\nb", mode: "regex" })).error).toContain("one line");
});

test("only the head of a large table is ranked, and exact search covers it all", async () => {
  const { call } = await project({ "rows.csv": `${"1,2,3,4,5,6,7,8,9\n".repeat(70_000)}zanzibar,0\n` });
  expect(places((await call("search_codebase", { query: "zanzibar" })).results)).toEqual(["rows.csv:70001"]);
});

describe.runIf(isLinux)("links", () => {
  test("an ignore file is read only if it is a plain file of the workspace", async () => {
    const { call, dir } = await project({ "a/x.py": "", "b/x.py": "", "c/x.py": "", "d/x.py": "def f(): ..." });
    write(dir, { "shared.rules": "x.py\n" });
    symlinkSync("/dev/zero", join(dir, "a/.mcpignore"));
    symlinkSync(join(write(scratch(), { rules: "[z-a]confidential\n" }), "rules"), join(dir, "b/.gitignore"));
    execFileSync("mkfifo", [join(dir, "c/.mcpignore")]);
    symlinkSync("../shared.rules", join(dir, "d/.mcpignore"));
    expect(await defined(call, "f")).toEqual([]);
    const { raw } = await call("server_status");
    expect(raw).toContain("a/.mcpignore: it is a link");
    expect(raw).not.toContain("confidential");
  });

  test("a tracked file is not followed through a folder that became a link", async () => {
    const { call, dir } = await project({ ".gitignore": "cfg\n" });
    write(dir, { "cfg/s.py": "def inside(): ..." });
    git(dir, "add", "-f", "cfg/s.py");
    expect(await defined(call, "inside")).toEqual(["cfg/s.py:1"]);
    rmSync(join(dir, "cfg"), { recursive: true });
    symlinkSync(write(scratch(), { "s.py": "def outside(): ..." }), join(dir, "cfg"));
    expect([await defined(call, "inside"), await defined(call, "outside")]).toEqual([[], []]);
    expect((await call("detect_changes")).raw).not.toContain("outside(");
  });

  test("a write under any name of a file is seen under all", async () => {
    const { call, dir } = await project({ "a.py": "", "c.py": "" });
    await defined(call, "added");
    linkSync(join(dir, "a.py"), join(dir, "b.py"));
    appendFileSync(join(dir, "a.py"), "def added(): ...\n");
    expect(await defined(call, "added")).toEqual(["a.py:1", "b.py:1"]);
    const elsewhere = join(scratch(), "c.py");
    linkSync(join(dir, "c.py"), elsewhere);
    appendFileSync(elsewhere, "def second(): ...\n");
    expect(await defined(call, "second")).toEqual(["c.py:1"]);
  });
});
