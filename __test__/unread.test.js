// Nothing that was not read is called complete.
import { expect, test } from "vitest";
import { git, places, project, read, write } from "./harness.js";

const PYTHON = { "lib.py": "def price(x):\n    return x\n" };
const SCRIPT = { "lib.js": "exports.price = function (x) { return x; };\n" };
const JAVA = { "Lib.java": "class Lib { static int price(int x) { return x; } }\n" };
const bytes = (text, encoding = "latin1") => ({ base64: Buffer.from(text, encoding).toString("base64") });
const rename = (call, more) => call("rename", { symbol_name: "price", new_name: "cost", dry_run: false, ...more });

test.each([
  ["CR-only line ends", PYTHON, "use.py", "import lib\r# note\rlib.price(1)\r", 3],
  ["a NUL in a string", SCRIPT, "use.js", 'const lib = require("./lib");\nconst z = "\0";\nlib.price(1);\n', 3],
  [
    "one long line",
    SCRIPT,
    "use.js",
    `const lib = require("./lib");\nlet a = "${"A".repeat(6000)}";\nlib.price(1);`,
    3,
  ],
  ["a #! line", PYTHON, "bin/nightly", "#!/usr/bin/env python3.12\nimport lib\nlib.price(1)\n", 3],
  ["a name like .env", SCRIPT, ".env.js", 'require("./lib").price(1);\n', 1],
])("a file with %s reads like any other", async (_, library, path, text, line) => {
  const { call, dir } = await project({ ...library, [path]: text });
  const found = await call("find_references", { symbol_name: "price" });
  expect([places(found.references), found.complete]).toEqual([[`${path}:${line}`], true]);
  expect((await rename(call)).applied).toBe(true);
  expect(read(dir, path)).toBe(text.replace("price", "cost"));
});

test.each([
  ["Shift-JIS", PYTHON, "use.py", bytes('import lib\nprint("\x95\\", lib.price(1), "\x95\\")\n'), 2],
  [
    "a Shift-JIS comment",
    { "l.c": "int price(int x) { return x; }" },
    "u.c",
    bytes("void f() {\n// \x94\\\nprice(1);\n}"),
    3,
  ],
  ["UTF-16 without a mark", JAVA, "Use.java", bytes("class Use {\nint a = Lib.price(1);\n}", "utf16le"), 2],
  ["a minified file", SCRIPT, "app.min.js", 'var a=require("./lib");a.price(1)', 1],
  ["a file too large to parse", PYTHON, "big.py", `import lib\nlib.price(1)\n${"x = 1\n".repeat(800_000)}`, 2],
  ["a file too large to index", PYTHON, "big.py", `import lib\nlib.price(1)\n#${"x".repeat(17 << 20)}`, 2],
  ["a language without a grammar", JAVA, "Use.groovy", "// price\nLib.price(1)", 2],
  ["a template", PYTHON, "page.html", "<p>The price {# price #}\n{{ 3|price }}</p>", 2],
  ["a page's script", SCRIPT, "page.html", '<p>price</p>\n<button onclick="price(1)">', 2],
  ["a shell script", PYTHON, "bin/run", "#!/bin/sh\n# price\npython -c 'import lib; lib.price(1)'", 3],
  ["an argument in a script", PYTHON, "run.sh", "# price\ngunicorn lib:price\n", 2],
  ["a setting of Terraform", PYTHON, "main.tf", 'resource "a" "b" {\n  handler = "lib.price"\n}\n', 2],
  ["an argument of a command", { "a.sh": "price() { :; }\n" }, "b.sh", ". ./a.sh\nretry price\n", 2],
  ["a query in a string", { "a.sql": "CREATE TABLE t (price int);\n" }, "a.py", '\nrun("SELECT price FROM t")', 2],
  ["SQL in capitals", { "a.sql": "CREATE TABLE t (price int);\n" }, "b.sql", "-- price\nSELECT PRICE FROM T;", 2],
  ["a use of generated code", { "a.proto": "message A { int32 price = 1; }" }, "a.js", "\na.getPrice();", 2],
  ["a HEEx template", { "a.ex": "defmodule A do\n  def price(a), do: a\nend" }, "a.html.heex", "\n<.price />", 2],
  ["the target of an unknown patcher", PYTHON, "test_a.py", 'from patching import patch\npatch("lib.price")\n', 2],
  ["an entry point", PYTHON, "pyproject.toml", '[project.scripts]\nrun = "lib:price"\n', 2],
  ["reflection", JAVA, "Use.java", 'class Use {\nObject a = Lib.class.getMethod("price");\n}', 2],
])("a mention in %s is possible, and stops a rename", async (_, library, path, content, line) => {
  const { call } = await project({ ...library, [path]: content });
  const found = await call("find_references", { symbol_name: "price" });
  expect([places(found.possible), found.complete]).toEqual([[`${path}:${line}`], false]);
  const refused = await rename(call);
  expect([refused.applied, places(refused.possible)]).toEqual([false, [`${path}:${line}`]]);
  expect((await call("impact", { target: "price", includeTests: true })).epistemic).toBe("lower-bound");
  expect((await rename(call, { possible: "skip" })).applied).toBe(true);
});

test("prose, comments and other modules' names do not count", async () => {
  const { call } = await project({
    ...PYTHON,
    "use.py": 'import lib\n# price\nprint("price")\nnote = "the price is high"\nother = "shelf.price"\nlib.price(1)\n',
    "README.md": "Call lib.price(1).\n",
    "page.html": '<p>price</p>{% trans "Our price list" %}',
  });
  expect(await call("find_references", { symbol_name: "price" })).toMatchObject({ possible: [], complete: true });
});

test("a rename that includes what is possible edits strings, relations and templates", async () => {
  const { call, dir } = await project({
    "pot.py": "class Pot:\n    price = 1\n",
    "views.py": 'ORDER = ["-price", "pot__price"]  \n# price\n',
    "pot.html": "price: \n{{ pot.price }}",
  });
  expect((await rename(call, { possible: "include" })).applied).toBe(true);
  expect(read(dir, "views.py")).toBe('ORDER = ["-cost", "pot__cost"]  \n# price\n');
  expect(read(dir, "pot.html")).toBe("price: \n{{ pot.cost }}");
});

test("a template that reads a property may call its getter", async () => {
  const { call } = await project({
    "Pot.java": "class Pot { int getPrice() { return 1; } }",
    "p.html": '<td th:text="*{price}">',
  });
  expect(places((await call("find_references", { symbol_name: "getPrice" })).possible)).toEqual(["p.html:1"]);
  const included = await rename(call, { symbol_name: "getPrice", new_name: "getCost", possible: "include" });
  expect([included.applied, places(included.conflicts)]).toEqual([false, ["p.html:1"]]);
});

test("a tracked file that .mcpignore names gives its lines and none of its text", async () => {
  const hidden = "import lib\nlib.price('confidential')\n";
  const { call, dir } = await project({ ...PYTHON, ".mcpignore": "gen/\n", "gen/u.py": hidden, "gen/a.csv": "price" });
  const found = await call("find_references", { symbol_name: "price" });
  expect(places(found.possible)).toEqual(["gen/u.py:2"]);
  const included = await rename(call, { possible: "include" });
  const searched = await call("search_codebase", { query: "confidential" });
  const shown = await call("read_file", { path: "gen/u.py" });
  expect([included.applied, shown.error]).toEqual([false, expect.stringContaining("`gen/` in")]);
  for (const { raw } of [found, included, searched, shown, await call("server_status")]) {
    expect(raw).not.toMatch(/confidential|a\.csv/);
  }
  write(dir, { "gen/u.py": "" });
  expect((await call("find_references", { symbol_name: "price" })).complete).toBe(true);
  write(dir, { ".mcpignore": "", "gen/u.py": hidden });
  git(dir, "add", "-A");
  expect(places((await call("find_references", { symbol_name: "price" })).references)).toEqual(["gen/u.py:2"]);
});

test("a file that is not UTF-8 says so, and takes no name that it cannot hold", async () => {
  const { call, dir } = await project({ ...PYTHON, "use.py": bytes('import lib\nlib.price("caf\xe9")\n') });
  expect((await call("read_file", { path: "use.py" })).warning).toContain("not UTF-8");
  expect((await call("search_codebase", { query: "café", mode: "literal" })).warning).toContain("use.py");
  expect((await rename(call, { new_name: "größe" })).error).toContain("encoding");
  expect(read(dir, "lib.py")).toBe(PYTHON["lib.py"]);
});

test("before_edit counts a call at the top of a script", async () => {
  const { call } = await project({ ...PYTHON, "use.py": "import lib\nprint(lib.price(1))\n" });
  expect((await call("before_edit", { files: ["lib.py"] })).impactedCount).toBe(1);
});
