// What detect_changes says beside the faults that it proves.
import { expect, test } from "vitest";
import { places, project, write } from "./harness.js";

async function afterEdit(files, edit) {
  const { dir, call } = await project(files);
  write(dir, edit);
  const answer = await call("detect_changes");
  expect(answer.error).toBeUndefined();
  return answer;
}

test("a break carries its source line, with secrets masked", async () => {
  const files = {
    "lib.py": "def log_in(password): ...\n",
    "use.py": 'import lib\n  \nlib.log_in(password="made4up9value")\n',
  };
  const { breaks } = await afterEdit(files, { "lib.py": "" });
  expect(breaks).toMatchObject([{ file: "use.py", line: 3, text: expect.stringContaining("lib.log_in(password=") }]);
  expect(breaks[0].text).not.toContain("made4up9value");
});

test.each([
  ["a.py", "def f():\n    return 1\n\ndef g():\n    return 2\n", "return 2", "return (2 +", 5],
  ["a.ts", "export function f() {\n  const a = 1;\n  return a;\n}\n", "a = 1", "a = = 1", 2],
  ["a.go", "package a\n\nfunc F() int {\n\treturn len(`a`)\n}\n", "`a`)", "`a`", 4],
  ["A.java", "class A {\n  int f() {\n    return 1;\n  }\n}\n", "1;", "1", 3],
])("a new syntax error in %s is a break", async (path, text, sound, broken, line) => {
  const { breaks } = await afterEdit({ [path]: text }, { [path]: text.replace(sound, broken) });
  expect(places(breaks.filter(({ reason }) => reason.includes("syntax")))).toEqual([`${path}:${line}`]);
});

test.each([
  [
    "Go's new with a value",
    { "go.mod": "module m\n", "a.go": 'package m\n\nvar Theme = new("dark")\nvar F = new(func(int) string)\n' },
  ],
  ["a script that is a template", { "templates/catalog.js": "{% autoescape off %}\nconst a = {{ a }};\n" }],
  [
    "a promoted parameter by reference",
    { "A.php": "<?php\nclass A {\n function __construct(protected &$all) {}\n function f() { return $this->all; }\n}" },
  ],
  [
    "modules that are loaded together",
    {
      "a.ts": "const b = 1;\nexport const a = b;",
      "b.ts": "export const b = 2;",
      "c.ts": 'export const [{ a }, { b }] = await Promise.all([import("./a"), import("./b")]);',
    },
  ],
])("new and sound code is no break: %s", async (_, files) => {
  expect((await afterEdit({}, files)).breaks).toEqual([]);
});

test("a syntax error that was there before is no break", async () => {
  const text = "function f() {\n  let a = = 1;\n}\n";
  expect((await afterEdit({ "a.js": text }, { "a.js": `// More\n${text}` })).breaks).toEqual([]);
});

const STOCK = {
  "lib.py": "from stock import *\ndef count(shelf: Shelf, day: Day) -> Few: ...\n",
  "use.py": "import lib\n\ndef f(a, b):\n    lib.count(a, b)\n",
};

test.each([
  ["-> Few", "-> Many", "now gives Many, not Few"],
  ["day: Day", "day: Week", "now takes day as Week, not Day"],
  ["shelf: Shelf, day: Day", "day: Day, shelf: Shelf", "takes day in another place"],
])("the unedited users of a signature that cannot be judged are possible breaks: %s", async (was, now, reason) => {
  const answer = await afterEdit(STOCK, { "lib.py": STOCK["lib.py"].replace(was, now) });
  expect(answer.possible_breaks).toMatchObject([{ file: "use.py", line: 4, reason: `count ${reason}` }]);
  expect([answer.breaks, answer.risk_level]).toEqual([[], "medium"]);
});

test("a user that was edited too, or that a new optional parameter leaves alone, is not listed", async () => {
  const mended = {
    "lib.py": STOCK["lib.py"].replace("Few", "Many"),
    "use.py": STOCK["use.py"].replace("b)\n", "b).first\n"),
  };
  expect((await afterEdit(STOCK, mended)).possible_breaks).toBeUndefined();
  const widened = { "lib.py": STOCK["lib.py"].replace("Day", "Day, hour=0") };
  expect((await afterEdit(STOCK, widened)).possible_breaks).toBeUndefined();
});

test("a template that still names a removed field is a possible break", async () => {
  const files = { "pot.py": "class Pot:\n    weight = 1\n    size = 2\n", "pot.html": "<p>\n{{ pot.weight }}" };
  const answer = await afterEdit(files, { "pot.py": "class Pot:\n    size = 2\n" });
  expect(places(answer.possible_breaks)).toEqual(["pot.html:2"]);
});

test("each verdict in a run of edits is that of a new server", async () => {
  const { dir, call, user } = await project({
    "a.py": "class A:\n    def go(self, x): ...\n",
    "b.py": "from a import A\ndef make() -> A: ...\n",
    "c.py": "import b\nb.make().go(1)\n",
  });
  const edits = [
    { "a.py": "class A:\n    def go(self, x, y): ...\n" },
    { "d.py": "class D:\n    def go(self, x): ...\n" },
    { "b.py": "from d import D\ndef make() -> D: ...\n" },
    { "d.py": "class D:\n    def stop(self): ...\n" },
    { "c.py": "import b\n\nb.make().stop()\n" },
  ];
  const found = [];
  for (const edit of edits) {
    write(dir, edit);
    const { breaks, possible_breaks } = await call("detect_changes");
    const anew = user.json("changes");
    expect({ breaks, possible_breaks }).toEqual({ breaks: anew.breaks, possible_breaks: anew.possible_breaks });
    found.push(places(breaks));
  }
  expect(found).toEqual([["c.py:2"], ["c.py:2"], [], ["c.py:2"], []]);
});

test("a broken change is never at a lower risk than the same change completed", async () => {
  const entries = Array.from({ length: 20 }, (_, n) => n);
  const files = (argument) => ({
    "core.ts": `export function store(${argument && "a: number"}) { return flush(); }\nfunction flush() {}`,
    ...Object.fromEntries(
      entries.map((n) => [
        `job${n}.ts`,
        `import { store } from "./core";\nexport function handle${n}() { step${n}(); }\nfunction step${n}() { store(${argument}); }`,
      ]),
    ),
  });
  const risks = ["low", "medium", "high", "critical"];
  const broken = await afterEdit(files(""), { "core.ts": files("1")["core.ts"] });
  const completed = await afterEdit(files(""), files("1"));
  expect([broken.breaks.length, completed.breaks.length]).toEqual([20, 0]);
  expect(risks.indexOf(broken.risk_level)).toBeGreaterThanOrEqual(risks.indexOf(completed.risk_level));
});

test("a new import of a module that is not there is a break, unless git only ignores it", async () => {
  const files = { ".gitignore": "settings.ts\n", "settings.ts": "export const a = 1;\n", "use.ts": "export {};\n" };
  const answer = await afterEdit(files, { "use.ts": 'import "./settings";\nimport "./nowhere";\n' });
  expect(places(answer.breaks)).toEqual(["use.ts:2"]);
  expect(places(answer.possible_breaks)).toEqual(["use.ts:1"]);
});

test("a field that is gone breaks the literals, tags and patterns that name it, once each", async () => {
  const lib = (field) =>
    `export interface P { a: string; ${field}?: number }\nexport function Tag(p: P) {}\nexport function use() { return { ${field}: 1 }; }\n`;
  const use = 'import { Tag, use } from "./lib";\nTag({ a: "", b: 1 });\n<Tag a="" b={1} />;\nconst { b } = use();\n';
  const { breaks } = await afterEdit({ "lib.tsx": lib("b"), "use.tsx": use }, { "lib.tsx": lib("c") });
  expect(places(breaks)).toEqual(["use.tsx:2", "use.tsx:3", "use.tsx:4"]);
});

test("a value of the wrong type is a break on its own line", async () => {
  const lib = (type) => `export function order(line: { count: ${type} }) {}\n`;
  const use = 'import { order } from "./lib";\norder({\n  count: 1,\n});\n';
  const { breaks } = await afterEdit({ "lib.ts": lib("number"), "use.ts": use }, { "lib.ts": lib("string") });
  expect(places(breaks)).toEqual(["use.ts:3"]);
});

test("the search for tests stops where undecided uses lead everywhere, and says so", async () => {
  const users = Array.from({ length: 31_000 }, (_, n) => `def f${n}(x): x.total()\n`).join("");
  const { user, dir } = await project({
    "cart.py": "class Cart:\n    def total(self): ...\n",
    "users.py": users,
    "test_other.py": "def test_other(): ...\n",
  });
  user.json("analyze", dir);
  expect(user.json("impact", "Cart.total").warning).toContain("nearest tests");
});

test("a comment on a decorator, a mapped class and a silenced key make no break", async () => {
  const python = `import typing as t
from sqlalchemy.orm import mapper
class Bag:
    @t.overload  # type: ignore[override]
    def items(self): ...
    @t.overload
    def items(self, multi: bool): ...
    def items(self, multi=False): ...
    @staticmethod  # noqa
    def empty(): ...
    def values(self): return self.items(), self.empty()
class Page:
    def title(self): ...
mapper(Page, None)
Page().page_id
Bag().page_id
`;
  const script = `function run(options: { port: number; host: string }) {}
run({
  // @ts-expect-error
  port: "80",
});
run({ port: 80 });
`;
  const { breaks } = await afterEdit({ "README.md": "" }, { "bag.py": python, "run.ts": script });
  expect(places(breaks)).toEqual(["bag.py:16", "run.ts:6"]);
});
