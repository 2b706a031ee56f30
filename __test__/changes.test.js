import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { edit, git, names, places, project, SHOP, scratch, User, write } from "./harness.js";

describe("context and impact", () => {
  test("context shows a symbol from all sides", async () => {
    const { call } = await project(SHOP);
    const answer = await call("context", {
      name: "total",
      file_path: "cart.ts",
      include_content: true,
    });
    expect(answer).toMatchObject({
      incoming: { calls: [{ name: "checkout", lines: [4] }, { kind: "file" }] },
      outgoing: { calls: [{ name: "roundPrice" }] },
      possible: [{ line: 7 }],
      cluster: "cart",
    });
    expect(answer.processes[0]).toMatchObject({ name: "main → checkout", step_index: 3, step_count: 4 });
    expect(answer.text).toContain("reduce");
    expect((await call("context", { uid: "src/cart/cart.ts:Cart" })).symbol.doc).toBe(
      "The things that a customer is about to buy.",
    );
  });

  test("impact goes by depth, and doubt keeps the risk from being low", async () => {
    const { call } = await project(SHOP);
    const answer = await call("impact", { target: "roundPrice" });
    expect(Object.values(answer.by_depth).map(names)).toEqual([["total"], ["checkout"], ["main"]]);
    expect(answer).toMatchObject({
      risk: "medium",
      epistemic: "lower-bound",
      tests: [{ name: "adds up (to zero)", via: ["Cart.total", "roundPrice"] }],
    });
    expect(await call("impact", { target: "checkout" })).toMatchObject({
      risk: "low",
      epistemic: "exact",
      impacted_count: 1,
    });
    expect((await call("impact", { target: "guess" })).risk).toBe("unknown");
    expect(
      names(
        (await call("impact", { target: "checkout", direction: "downstream", relationTypes: ["CALLS"], maxDepth: 1 }))
          .by_depth[1],
      ),
    ).toEqual(["total"]);
    expect(
      (await call("impact", { target: "src/cart/cart.ts", includeTests: true })).by_depth[1].map(({ file }) => file),
    ).toContain("test/cart.test.ts");
  });

  test("impact passes through interfaces", async () => {
    const { call } = await project({
      "A.java":
        "interface Shape { int area(); }\nclass Square implements Shape { public int area() { return 1; } }\nclass Use { int f(Shape s) { return s.area(); } }",
    });
    expect((await call("impact", { target: "Square.area" })).by_depth[1]).toMatchObject([
      { name: "f", via: "Shape.area", confidence: 0.8, line: 3 },
    ]);
    expect(names((await call("impact", { target: "Shape.area" })).by_depth[1])).toEqual(["f", "area"]);
  });
});

describe("detect_changes", () => {
  test("a change to a body breaks nothing, and selects the tests that reach it", async () => {
    const { dir, call } = await project(SHOP);
    expect((await call("detect_changes")).risk_level).toBe("none");
    edit(dir, "src/money/price.ts", "Math.round", "Math.floor");
    expect(await call("detect_changes")).toMatchObject({
      changed_symbols: [{ name: "roundPrice", change: "body" }],
      breaks: [],
      tests: [{ file: "test/cart.test.ts", name: "adds up (to zero)" }],
      test_command: "npx vitest run test/cart.test.ts -t '(adds up \\(to zero\\))$'",
    });
  });

  test.each([
    [
      "a deleted function",
      (dir) => edit(dir, "src/money/price.ts", /export function[\s\S]*?\n}\n/, ""),
      [1, 7],
      /no longer defined/,
    ],
    [
      "a lost export",
      (dir) => edit(dir, "src/money/price.ts", "export function", "function"),
      [1, 7],
      /no longer exported/,
    ],
    [
      "a new required parameter",
      (dir) => edit(dir, "src/money/price.ts", "price: number", "price: number, digits: number"),
      [7],
      /arguments do not fit/,
    ],
    [
      "a new optional parameter",
      (dir) => edit(dir, "src/money/price.ts", "price: number", "price: number, digits = 0"),
      [],
      /./,
    ],
    [
      "a moved file",
      (dir) => renameSync(join(dir, "src/money/price.ts"), join(dir, "src/price.ts")),
      [1, 7],
      /deleted or moved/,
    ],
  ])("%s", async (_, change, lines, reason) => {
    const { dir, call } = await project(SHOP);
    change(dir);
    const { breaks } = await call("detect_changes");
    expect(places(breaks)).toEqual(lines.map((line) => `src/cart/cart.ts:${line}`));
    for (const broken of breaks) expect(broken.reason).toMatch(reason);
  });

  test("Go lines that use a value as an interface which it no longer fits", async () => {
    const { dir, call } = await project({
      "go.mod": "module m",
      "disk.go":
        "package m\ntype Store interface { Save() }\ntype Disk struct{}\nfunc (d *Disk) Save() {}\nfunc NewDisk() *Disk { return nil }",
      "use.go": `package m
type App struct { store Store }
var _ Store = NewDisk()
func open() (Store, error) { return NewDisk(), nil }
func keep(s Store) { s = NewDisk() }
func run() { keep(NewDisk()) }
var app = App{store: NewDisk()}
var all = []Store{NewDisk()}
var plain = NewDisk()`,
    });
    edit(dir, "disk.go", "Disk) Save()", "Disk) Save(now bool)");
    const { breaks } = await call("detect_changes");
    expect(places(breaks)).toEqual([3, 4, 5, 6, 7, 8].map((line) => `use.go:${line}`));
    expect(breaks[0].reason).toContain("Disk no longer implements Store: Save");
  });

  test("an abstract method that gains a parameter breaks its overrides and their classes", async () => {
    const { dir, call } = await project({
      "A.java": "abstract class A { abstract void f(); }",
      "B.java": "class B extends A {\n  @Override\n  void f() {}\n}",
    });
    edit(dir, "A.java", "f()", "f(int n)");
    expect(places((await call("detect_changes")).breaks)).toEqual(["B.java:1", "B.java:2"]);
  });

  test("a name that a module lacks is a break with a hint, unless it was missing before", async () => {
    const { dir, call } = await project({
      "a.py": "def round_price(): ...\n",
      "b.py": "from a import long_gone\n",
    });
    write(dir, { "b.py": "from a import round_prise\n\nfrom a import long_gone\n" });
    const { breaks } = await call("detect_changes");
    expect(places(breaks)).toEqual(["b.py:1"]);
    expect(breaks[0].reason).toBe("a.py has no round_prise; the nearest name is round_price");
  });

  test("narrowed visibility and a new abstract method are breaks", async () => {
    const { dir, call } = await project({
      "Cargo.toml": '[package]\nname = "shop"\n',
      "src/lib.rs": "pub mod domain;\nfn run() { domain::one(); domain::two(); }\n",
      "src/domain.rs": "pub fn one() {}\npub fn two() {}\n",
      "tests/all.rs": "fn run() { shop::domain::two(); }\n",
      "Shape.java": "interface Shape {}",
      "Blob.java": "class Blob implements Shape {}",
    });
    write(dir, {
      "src/domain.rs": "fn one() {}\npub(crate) fn two() {}\n",
      "Shape.java": "interface Shape { int area(); }",
    });
    const { breaks } = await call("detect_changes");
    expect(places(breaks)).toEqual(["Blob.java:1", "src/lib.rs:2", "tests/all.rs:1"]);
  });

  test("a manifest that does not parse is named until it is mended", async () => {
    const { dir, call } = await project({ "package.json": "{}", "a.ts": "export function f() {}\n" });
    write(dir, { "package.json": '{"name": ' });
    expect(JSON.stringify(await call("detect_changes"))).toContain("package.json does not parse");
    expect(JSON.stringify(await call("server_status"))).toContain("package.json does not parse");
    write(dir, { "package.json": '{"name": "shop"}' });
    expect(JSON.stringify(await call("detect_changes"))).not.toContain("does not parse");
  });

  test("a function that moved with its callers breaks nothing, and one that is left behind is found", async () => {
    const { dir, call } = await project({
      "a.py": "def f(size): ...\n",
      "b.py": "from a import f\nf(size=1)\n",
      "c.py": "import a\na.f(1)\n",
    });
    write(dir, { "a.py": "", "new.py": "def f(size): ...\n", "b.py": "from new import f\nf(size=1)\n" });
    expect(places((await call("detect_changes")).breaks)).toEqual(["c.py:2"]);
    git(dir, "stash", "-qu");
    edit(dir, "a.py", "size", "length");
    expect(places((await call("detect_changes")).breaks)).toEqual(["b.py:2"]);
  });

  test.each([
    [
      "Go",
      { "go.mod": "module m", "a.go": "package m\nfunc f() {}\n", "b.go": "package m\nfunc g() { f() }\n" },
      ["a.go", "func f() {}", ""],
      ["b.go:2"],
    ],
    [
      "Java",
      {
        "p/A.java": "package p;\npublic class A { public static void f() {} }",
        "q/B.java": "package q;\nclass B { void g() { p.A.f(); } }",
        "p/C.java": "package p;\nclass C { void g() { A.f(); } }",
      },
      ["p/A.java", "public static", "static"],
      ["q/B.java:2"],
    ],
    [
      "Rust",
      { "Cargo.toml": '[package]\nname = "a"', "src/lib.rs": "mod a;\nfn g() { a::f() }", "src/a.rs": "pub fn f() {}" },
      ["src/a.rs", "pub ", ""],
      ["src/lib.rs:2"],
    ],
    [
      "an interface",
      { "A.java": "interface I { void f(); }\nclass A implements I {\n  public void f() {}\n}" },
      ["A.java", "public void f() {}", ""],
      ["A.java:2"],
    ],
  ])("breaks in %s", async (_, files, change, expected) => {
    const { dir, call } = await project(files);
    edit(dir, ...change);
    expect(places((await call("detect_changes")).breaks)).toEqual(expected);
  });

  test("each scope compares its own two states", async () => {
    const { dir, call } = await project({ "a.py": "" });
    git(dir, "switch", "-qc", "work");
    write(dir, { "committed.py": "def committed(): ..." });
    git(dir, "add", "-A");
    git(dir, "commit", "-qm", "Second");
    write(dir, { "a.py": "def staged(): ...\n" });
    git(dir, "add", "-A");
    write(dir, { "a.py": "def staged(): ...\ndef unstaged(): ...\n", "new.py": "def untracked(): ..." });
    const changed = async (scope, base_ref) =>
      names((await call("detect_changes", { scope, base_ref })).changed_symbols).join(" ");
    expect([
      await changed("staged"),
      await changed("unstaged"),
      await changed("all"),
      await changed("compare", "main"),
    ]).toEqual(["staged", "unstaged untracked", "staged unstaged untracked", "staged unstaged committed untracked"]);
  });

  test("what git cannot answer is a clear error", async () => {
    const { dir, call } = await project({ "a.py": "1" });
    const error = async (args) => (await call("detect_changes", args)).error;
    expect(await error({ scope: "compare" })).toContain("base_ref");
    expect(await error({ scope: "compare", base_ref: "nope" })).toContain("no commit named nope");
    expect(await error({ scope: "compare", base_ref: "--output=x" })).toContain("is a flag");
    rmSync(join(dir, ".git"), { recursive: true });
    expect(await error({})).toContain("not a git repository");
  });

  test("changes is a gate for a hook, with nothing registered", async () => {
    const [{ dir }, user] = [await project(SHOP), new User()];
    user.cwd = dir;
    expect(user.run("changes", "--fail-on", "low").status).toBe(0);
    edit(dir, "src/money/price.ts", "export function", "function");
    expect(user.run("changes", "--base", "main", "--fail-on", "breaks")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/2 breaks[\s\S]*cart\.ts:1 {2}roundPrice is no longer exported/),
    });
    expect([user.run("changes").status, user.run("changes", "--fail-on", "critical").status]).toEqual([0, 0]);
    user.cwd = scratch();
    expect(user.run("changes", "--fail-on", "some").stderr).toContain("must be one of");
  });
});

test("a link to the last of very many lost routes is a possible break", async () => {
  const head = "from flask import Flask\napp = Flask(__name__)\n";
  const routes = Array.from({ length: 201 }, (_, at) => `@app.route("/p${100 + at}")\ndef view${at}(): ...\n`);
  const { dir, call } = await project({ "app.py": head + routes.join(""), "nav.html": '<a href="/p300">last</a>' });
  write(dir, { "app.py": head });
  expect(places((await call("detect_changes")).possible_breaks)).toEqual(["nav.html:1"]);
});
