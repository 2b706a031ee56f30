import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, places, project, read, SHOP, write } from "./harness.js";

/** In `files`, OLD is renamed and SAME keeps the old name. `<a|b>` is a before and b after. */
async function check(files, symbol_name, more = {}) {
  const spell = (name, side) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [
        path,
        text
          .replaceAll("OLD", name)
          .replaceAll("SAME", "old")
          .replace(/<([^<>|]*)\|([^<>|]*)>/g, side),
      ]),
    );
  const { dir, call } = await project(spell("old", "$1"));
  expect(await call("rename", { symbol_name, new_name: "fresh", ...more })).toMatchObject({
    status: "planned",
    applied: false,
  });
  expect(git(dir, "status", "--porcelain")).toBe("");
  expect(await call("rename", { symbol_name, new_name: "fresh", dry_run: false, ...more })).toMatchObject({
    status: "applied",
    applied: true,
  });
  expect(Object.fromEntries(Object.keys(files).map((path) => [path, read(dir, path)]))).toEqual(spell("fresh", "$2"));
}

test("imports, aliases, re-exports and shorthand properties", () =>
  check(
    {
      "a.ts":
        '// SAME stays\nexport function OLD() { return "SAME"; }\nexport const api = { <old|old: fresh> };\napi.SAME();',
      "b.ts": 'export { OLD, OLD as other } from "./a";',
      "c.ts":
        'import { OLD, OLD as alias, other } from "./b";\nimport * as a from "./a";\nOLD(); alias(); other(); a.OLD();\nfunction f(SAME) { SAME(); }\n{ const { <old|fresh: old> } = a; SAME(); }',
    },
    "a.ts:old",
  ));

test("a field takes along the props and keys that fill it", () =>
  check(
    {
      "a.tsx": "export interface P { OLD?: number }\nexport function Tag({ <old|fresh: old> }: P) { return SAME; }",
      "b.tsx":
        'import { type P, Tag } from "./a";\nconst SAME = 1;\nTag({ <old|fresh: old> });\nconst all: P[] = [{ OLD: 2 }];\n<Tag OLD={SAME} />;',
    },
    "P.old",
  ));

test("CommonJS exports", () =>
  check(
    {
      "a.js": "function OLD() {}\nmodule.exports = { OLD };",
      "b.js": 'const { OLD } = require("./a");\nOLD();\nrequire("./a").OLD();',
    },
    "a.js:old",
  ));

test("overrides and interfaces, but not namesakes", () =>
  check(
    {
      "A.java":
        "interface I { void OLD(); }\nclass A implements I { @Override public void OLD() {} void SAME(int n) {} }\nclass B extends A { public void OLD() { super.OLD(); SAME(1); } }\nclass C { void SAME() {} void f(I i) { i.OLD(); SAME(); } }",
    },
    "B.old",
  ));

test("Go's implicit interfaces", () =>
  check(
    { "a.go": "package a\ntype I interface{ OLD() }\ntype T struct{}\nfunc (T) OLD() {}\nfunc f(i I) { i.OLD() }" },
    "T.old",
  ));

test("Python's __all__, and text on request", () =>
  check(
    {
      "a.py": '__all__ = [\n    "OLD",\n]\ndef OLD(): ...  # OLD, not older\n',
      "b.py": "from a import OLD\nOLD()\n",
      "README.md": "Call `OLD`.",
    },
    "old",
    { include_text: true },
  ));

test("a Rust field in shorthand", () =>
  check({ "a.rs": "struct S { OLD: u8 }\nfn f(SAME: u8) -> u8 { let s = S { <old|fresh: old> }; s.OLD }" }, "S.old"));

test("a C prototype", () =>
  check(
    {
      "a.h": "int OLD(int n);",
      "a.c": '#include "a.h"\nint OLD(int n) { return n; }',
      "b.c": '#include "a.h"\nint g() { return OLD(1); }',
    },
    "a.c:old",
  ));

test("a Java class takes its constructors and its file along", async () => {
  const { dir, call } = await project({
    "p/Old.java": "package p;\npublic class Old { public Old() {} }",
    "B.java": "import p.Old;\nclass B { Old o = new Old(); }",
  });
  expect((await call("rename", { symbol_name: "Old", new_name: "Fresh", dry_run: false })).status).toBe("applied");
  expect([read(dir, "p/Fresh.java"), read(dir, "B.java"), existsSync(join(dir, "p/Old.java"))]).toEqual([
    "package p;\npublic class Fresh { public Fresh() {} }",
    "import p.Fresh;\nclass B { Fresh o = new Fresh(); }",
    false,
  ]);
});

test("encodings, line ends and modes stay", async () => {
  const files = (name) => ({
    "a.py": Buffer.from(`\uFEFF# é\r\ndef ${name}(): ...\r\n`),
    "b.py": Buffer.from(`\uFEFFfrom a import ${name}\r\n${name}()`, "utf16le"),
    "c.py": Buffer.from(`# caf\xe9\nimport a; a.${name}()\n`, "latin1"),
  });
  const { dir, call } = await project(files("old"));
  chmodSync(join(dir, "a.py"), 0o755);
  const { mode } = statSync(join(dir, "a.py"));
  await call("rename", { symbol_name: "old", new_name: "fresher", dry_run: false });
  for (const [path, bytes] of Object.entries(files("fresher"))) expect(readFileSync(join(dir, path))).toEqual(bytes);
  expect(statSync(join(dir, "a.py")).mode).toBe(mode);
});

test("undecided uses must be decided by the caller", async () => {
  for (const [possible, line] of [
    ["skip", "anything.total()"],
    ["include", "anything.sum()"],
  ]) {
    const { dir, call } = await project(SHOP);
    const args = { symbol_name: "Cart.total", new_name: "sum", dry_run: false };
    const refused = await call("rename", args);
    expect([refused.status, places(refused.possible), git(dir, "status", "--porcelain")]).toEqual([
      "refused",
      ["src/cart/checkout.ts:7"],
      "",
    ]);
    expect(await call("rename", { ...args, possible })).toMatchObject({
      status: "applied",
      graph_edits: 3,
      text_search_edits: Number(possible === "include"),
    });
    expect(read(dir, "src/cart/checkout.ts")).toContain(line);
  }
});

test.each([
  ["old", "class", /keyword/],
  ["old", "a b", /not a valid name/],
  ["old", "taken", /collide/],
  ["old", "local", /no longer mean/],
  ["old", "print", /no longer mean/],
  ["B.two", "one", /no longer mean/],
  ["A.__len__", "size", /from the language/],
])("%s cannot become %s", async (symbol_name, new_name, reason) => {
  const { dir, call } = await project({
    "a.py":
      "def old(): ...\ndef taken(local):\n    print(old())\nclass A:\n    def one(self): ...\n    def __len__(self): ...\nclass B(A):\n    def two(self): ...\n",
  });
  expect(await call("rename", { symbol_name, new_name, dry_run: false })).toMatchObject({
    status: "refused",
    reason: expect.stringMatching(reason),
  });
  expect(git(dir, "status", "--porcelain")).toBe("");
});

test("a read-only file, or one changed since the plan, changes no file", async () => {
  const { dir, call } = await project(SHOP);
  const args = { symbol_name: "roundPrice", new_name: "round" };
  const { plan_id } = await call("rename", args);
  write(dir, { "src/cart/cart.ts": `${SHOP["src/cart/cart.ts"]}\n` });
  expect((await call("rename", { ...args, plan_id, dry_run: false })).error).toContain("changed since");
  chmodSync(join(dir, "src/money/price.ts"), 0o444);
  expect((await call("rename", { ...args, dry_run: false })).error).toContain("read-only");
  expect(read(dir, "src/cart/cart.ts")).toContain("roundPrice");
});

test("a fit by shape alone stands in the way, and a mere namesake does not", async () => {
  const { call } = await project({
    "types.ts":
      "export interface Host {\n  timers: { start(): void; stop?(): void };\n}\nexport interface Task { run(): void }\nexport interface Race { start(): void; lap(): void }",
    "use.ts":
      "const timers = { start: () => {} };\nexport const make = () => ({ timers });\nexport class Job { run() {} }",
  });
  const inTheWay = async (symbol_name) => places((await call("rename", { symbol_name, new_name: "fresh" })).possible);
  expect(await inTheWay("use.ts:start")).toEqual(["types.ts:2"]);
  expect(await inTheWay("Job.run")).toEqual(["types.ts:4"]);
  expect(await inTheWay("Task.run")).toEqual(["use.ts:3"]);
});

test("the bodies of an enum's constants override its methods", () =>
  check(
    { "S.java": "enum S {\n  A { void OLD() {} },\n  B { void OLD() {} };\n  abstract void OLD();\n}" },
    "S.java:2",
  ));

test("a use that is only guessed to mean a nearer twin stops the rename of the other", async () => {
  const item = "package goods;\npublic class Item { public int price() { return 1; } }";
  const { call } = await project({
    "shop/Item.java": item,
    "other/Item.java": item,
    "shop/app/Sell.java": "package app;\nclass Sell { int total(goods.Item item) { return item.price(); } }",
  });
  const rename = (symbol_name) => call("rename", { symbol_name, new_name: "cost" });
  const far = await rename("other/Item.java:price");
  expect([far.status, places(far.possible)]).toEqual(["refused", ["shop/app/Sell.java:2"]]);
  expect(await rename("shop/Item.java:price")).toMatchObject({ status: "planned", total_edits: 2 });
});

test("a Go interface that a type from outside may help to fit is not renamed unasked", async () => {
  const { call } = await project({
    "go.mod": "module m",
    "a.go": `package m
import "os/exec"
type Command interface { Begin(); Wait() error }
type Lonely interface { Stat() }
type local struct{}
func (local) Begin() {}
func (local) Wait() error { return nil }
type remote struct{ *exec.Cmd }
func (remote) Begin() {}
var _ Command = remote{}`,
  });
  const inTheWay = async (symbol_name) => places((await call("rename", { symbol_name, new_name: "Fresh" })).possible);
  expect([await inTheWay("Command.Wait"), await inTheWay("remote.Begin")]).toEqual([["a.go:9"], ["a.go:9"]]);
  expect(await inTheWay("Lonely.Stat")).toEqual(["a.go:4"]);
});
