import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, places, project, read, User } from "./harness.js";

/** In `files`, `«a|b»` is a before the move and b after it. */
function side(files, group) {
  const texts = Object.entries(files).map(([path, text]) => [path, text.replace(/«([^|]*)\|([^»]*)»/g, group)]);
  return Object.fromEntries(texts);
}

async function check(files, file_path, new_path, args = { file_path, new_path }) {
  const { dir, call } = await project(side(files, "$1"));
  expect(await call("rename", args)).toMatchObject({ status: "planned" });
  expect(git(dir, "status", "--porcelain")).toBe("");
  const answer = await call("rename", { ...args, dry_run: false });
  expect(answer).toMatchObject({ status: "applied" });
  expect(existsSync(join(dir, file_path))).toBe(false);
  const found = Object.keys(files).map((path) => [path, read(dir, path === file_path ? new_path : path)]);
  expect(Object.fromEntries(found)).toEqual(side(files, "$2"));
  return answer;
}

test("TypeScript keeps each importer's spelling", () =>
  check(
    {
      "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"], "@lib/*": ["./src/lib/*"]}}}',
      "src/lib/date.ts":
        'import { pad } from "«./pad|../../lib/pad»";\r\nimport "«./a.css|../../lib/a.css»";\r\nimport "@/lib/pad";\r\nexport const day = () => pad();',
      "src/lib/pad.ts": "export function pad() {}",
      "src/lib/index.ts": 'export * from "«./date|../time/day/dates»";',
      "src/a.ts":
        'import { day } from "«@/lib/date|@/time/day/dates»";\nimport("«./lib/date.js|./time/day/dates.js»");\nday();',
      "src/b.js": "const { day } = require('«@lib/date|./time/day/dates»');",
      "src/c.vue": '<script>import { day } from "«./lib/date.ts|./time/day/dates.ts»";</script>',
      "src/a.test.ts":
        'jest.mock("«@/lib/date|@/time/day/dates»");\nvi.mock("«./lib/date|./time/day/dates»");\njest.mock("date");',
    },
    "src/lib/date.ts",
    "src/time/day/dates.ts",
  ));

test("an index is imported by its folder", () =>
  check(
    {
      "a/index.js": "export const a = 1;",
      "main.js": 'import { a } from "«./a|./b/c»";\nimport "«./a/index|./b/c/index»";',
    },
    "a/index.js",
    "b/c/index.js",
  ));

test("a file of data", () =>
  check({ "a.json": "{}", "main.js": 'require("«./a.json|./data/a.json»");' }, "a.json", "data/a.json"));

test("Python", () =>
  check(
    {
      "shop/__init__.py": "",
      "shop/tax.py": "RATE = 1\n",
      "shop/core/__init__.py": "",
      "shop/price.py": "from «.|..»tax import RATE\nfrom «.|..» import tax\ndef net(): return RATE + tax.RATE\n",
      "shop/a.py": "from «.price|.core.cost» import net\nnet()\n",
      "shop/b.py":
        "«|from .core import cost\n»from . import «price, |»tax\n«price|cost».net()\ndef f(price): return price.x\n",
      "c.py": "import «shop.price|shop.core.cost»\n«shop.price|shop.core.cost».net()\n",
      "d.py": "from «shop import price|shop.core import cost as price»\ncost = price.net()\n",
      "test_e.py": 'from unittest.mock import patch\npatch("«shop.price|shop.core.cost».net")\n',
    },
    "shop/price.py",
    "shop/core/cost.py",
  ));

test("Java and Kotlin", () =>
  check(
    {
      "src/main/java/p/A.java":
        "package «p|q.r»;\n«|\nimport p.B;\n»\npublic class A { public static B f() { return null; } }",
      "src/main/java/p/B.java": "package p;\n\nimport java.util.List;\n«|import q.r.A;\n»\npublic class B { A a; }",
      "src/main/java/s/C.java": "package s;\nimport static «p|q.r».A.f;\nclass C { «p|q.r».A a; void g() { f(); } }",
      "src/main/java/q/r/D.java": "package q.r;\n«import p.A;\n|»class D { A a = new A(); }",
      "src/main/kotlin/s/E.kt": "package s\nimport p.*\n«|import q.r.A\n»fun e() = A()\n",
    },
    "src/main/java/p/A.java",
    "src/main/java/q/r/A.java",
  ));

test("PHP", () =>
  check(
    {
      "composer.json": '{"autoload": {"psr-4": {"Shop\\\\": "src/"}}}',
      "src/Till.php":
        "<?php\nnamespace Shop«|\\Desk»;\n«|\nuse Shop\\Coin;\n»\nrequire __DIR__ . '/«|../»x.php';\nclass Till { function f(Coin $c) {} }",
      "src/Coin.php":
        "<?php\nnamespace Shop;\n«|\nuse Shop\\Desk\\Till;\n»\nclass Coin { function f() { return Till::class; } }",
      "a.php": "<?php\nuse Shop\\«|Desk\\»Till;\nnew Till();\nnew \\Shop\\«|Desk\\»Till();",
      "b.php": "<?php\n«|use Shop\\Desk\\Till as T;\n»use Shop\\{«Till as T, |»Coin};\nnew T();",
    },
    "src/Till.php",
    "src/Desk/Till.php",
  ));

test("C#", () =>
  check(
    {
      "Shop.csproj": "",
      "Models/A.cs": "«|using Shop.Models;\n\n»namespace Shop.«Models|Core»;\npublic class A { B b; }",
      "Models/B.cs": "using System;\n«|using Shop.Core;\n»namespace Shop.Models { public class B { A a; } }",
      "C.cs": "«|using Shop.Core;\n»using Shop.Models;\nnamespace Shop;\nclass C { A a; Shop.«Models|Core».A other; }",
    },
    "Models/A.cs",
    "Core/A.cs",
  ));

test("Go", () =>
  check(
    {
      "go.mod": "module m",
      "a/f.go": "package «a|b»\n\nfunc F() {}\n",
      "a/g.go": 'package a\n«|\nimport "m/b"\n»\nfunc G() { «|b.»F() }\n',
      "main.go": 'package main\n\nimport (\n\t"fmt"\n\t"m/«a|b»"\n)\n\nfunc main() { fmt.Print(); «a|b».F() }\n',
    },
    "a/f.go",
    "b/f.go",
  ));

test("Rust", () =>
  check(
    {
      "Cargo.toml": '[package]\nname = "c"',
      "src/lib.rs": "«pub mod a;|use crate::b::z;»\npub mod b;\nmod d;\npub fn top() { «a|z»::f() }\n",
      "src/a.rs": "pub fn f() { «super|crate»::top() }\n",
      "src/b.rs": "«|pub mod z;\n\n»pub fn g() { crate::«a|b::z»::f() }\n",
      "src/d.rs": "«|use crate::b::z::f;\n»use crate::{«a::f, |»top};\nfn h() { f(); top() }\n",
      "tests/t.rs": "use c::«a|b::z»::f;\nfn t() { f() }\n",
    },
    "src/a.rs",
    "src/b/z.rs",
  ));

test("C", () =>
  check(
    {
      "include/x/a.h": '#include "«b.h|../b.h»"\nint a(void);',
      "include/x/b.h": "",
      "src/a.c": '#include <x/«|y/»a.h>\n#include "../include/x/«|y/»a.h"\nint f(void) { return a(); }',
    },
    "include/x/a.h",
    "include/x/y/a.h",
  ));

test("Ruby", () =>
  check(
    {
      "lib/shop/a.rb": 'require_relative "«b|../b»"\nclass A; end',
      "lib/shop/b.rb": "",
      "main.rb": 'require "shop/«|x/»a"\nrequire_relative "lib/shop/«|x/»a"\nA.new',
    },
    "lib/shop/a.rb",
    "lib/shop/x/a.rb",
  ));

test("a class takes along the file that is loaded by its name", async () => {
  const php = {
    "Till.php": "<?php\nclass «Till|Desk» {}",
    "a.php": "<?php\nrequire '«Till|Desk».php';\nnew «Till|Desk»();",
  };
  await check(php, "Till.php", "Desk.php", { symbol_name: "Till.php:Till", new_name: "Desk" });
  const rails = { "config/application.rb": "", "app/services/tax_rate.rb": "class «TaxRate|VATRule»\nend\n" };
  await check(rails, "app/services/tax_rate.rb", "app/services/vat_rule.rb", {
    symbol_name: "TaxRate",
    new_name: "VATRule",
  });
});

test("strings and settings are in doubt, and prose is listed", async () => {
  const { dir, call } = await project({
    "src/a.js": "",
    "package.json": '{"bin": "./src/a.js"}',
    "README.md": "See src/a.js, and not lib/a.js.",
  });
  const args = { file_path: "src/a.js", new_path: "bin/", dry_run: false };
  const refused = await call("rename", args);
  expect([refused.status, places(refused.possible), places(refused.mentions)]).toEqual([
    "refused",
    ["package.json:1"],
    ["README.md:1"],
  ]);
  await call("rename", { ...args, possible: "include", include_text: true });
  expect([read(dir, "package.json"), read(dir, "README.md")]).toEqual([
    '{"bin": "./bin/a.js"}',
    "See bin/a.js, and not lib/a.js.",
  ]);
});

test.each([
  ["onto a file", { "a.py": "", "b.py": "" }, "a.py", "b.py", /overwrites nothing/],
  ["out of the workspace", { "a.py": "" }, "a.py", "../a.py", /outside the workspace/],
  ["into git's folder", { "a.py": "" }, "a.py", ".git/a.py", /for git/],
  ["into another language", { "a.py": "" }, "a.py", "a.rb", /another language/],
  ["that ties a file to a system", { "a.go": "package a" }, "a.go", "a_zos.go", /when to build it/],
  ["that frees one from it", { "a_linux.pb.go": "package a" }, "a_linux.pb.go", "a.pb.go", /when to build it/],
  [
    "that a framework would feel",
    { "next.config.js": "", "app/a/page.tsx": "" },
    "app/a/page.tsx",
    "app/b/page.tsx",
    /Next\.js/,
  ],
  [
    "that hides a member",
    {
      "p/A.java": "package p;\npublic class A { static void f() {} }",
      "p/B.java": "package p;\nclass B { { A.f(); } }",
    },
    "p/A.java",
    "q/A.java",
    /B\.java.*f could not be used/,
  ],
  [
    "that makes packages import each other",
    { "go.mod": "module m", "a/f.go": "package a\nfunc F() { G() }", "a/g.go": "package a\nfunc G() { F() }" },
    "a/f.go",
    "b/f.go",
    /import each other/,
  ],
  [
    "that captures another's import",
    { "a.ts": "", "b/index.ts": "", "c.ts": 'import "./b";' },
    "a.ts",
    "b.ts",
    /c\.ts.*mean something else/,
  ],
])("a move %s is refused", async (_, files, file_path, new_path, words) => {
  const { dir, call } = await project(files);
  expect(JSON.stringify(await call("rename", { file_path, new_path, dry_run: false }))).toMatch(words);
  expect(git(dir, "status", "--porcelain")).toBe("");
});

test("a class that is moved by hand out of its loader's sight is a break", async () => {
  const { dir, call } = await project({
    "composer.json": '{"autoload": {"psr-4": {"Shop\\\\": "src/"}}}',
    "src/Till.php": "<?php\nnamespace Shop;\nclass Till {}",
    "src/main/java/p/A.java": "package p;\npublic class A {}",
  });
  mkdirSync(join(dir, "src/main/java/q"));
  renameSync(join(dir, "src/Till.php"), join(dir, "src/main/Till.php"));
  renameSync(join(dir, "src/main/java/p/A.java"), join(dir, "src/main/java/q/A.java"));
  expect(await call("detect_changes")).toMatchObject({
    breaks: [{ file: "src/main/Till.php", line: 3, reason: "Composer looks for Shop\\Till in src/Till.php" }],
    possible_breaks: [{ file: "src/main/java/q/A.java", line: 2 }],
  });
});

test("the command line plans, and then applies", async () => {
  const { dir } = await project({ "a.py": "def f(): ...\n", "b.py": "from a import f\n" });
  const user = new User();
  user.cwd = dir;
  user.run("analyze", ".");
  expect(user.run("move", "a.py", "c.py").stdout).toMatch(/a\.py -> c\.py[\s\S]*1 {2}from c import f/);
  expect(user.run("move", "a.py", "b.py").status).toBe(1);
  expect([user.run("move", "a.py", "c.py", "--apply").status, user.run("rename", "f", "g", "--apply").status]).toEqual([
    0, 0,
  ]);
  expect(read(dir, "b.py")).toBe("from c import g\n");
});

test.each([
  [
    "lib/a.dart",
    "lib/src/b.dart",
    {
      "pubspec.yaml": "name: shop\n",
      "lib/a.dart": "import '«c|../c».dart';\nvoid f() => g();",
      "lib/c.dart": "import '«a|src/b».dart';\nvoid g() => f();",
      "bin/main.dart": "import 'package:shop/«a|src/b».dart';\nvoid main() => f();",
    },
  ],
  [
    "lua/shop/a.lua",
    "lua/shop/b/init.lua",
    { "lua/shop/a.lua": "return { f = function() end }", "lua/shop/c.lua": 'require("shop.«a|b»").f()' },
  ],
  ["lib/a.sh", "b/a.sh", { "lib/a.sh": "f() { :; }", "run.sh": 'source "$(dirname "$0")/«lib|b»/a.sh"\nf' }],
  ["lib/c.sh", "b/c.sh", { "lib/c.sh": "f() { :; }", "run.sh": 'DIR=$(dirname "$0")\n. "$DIR"/«lib|b»/c.sh\nf' }],
  [
    "api/shop/a.proto",
    "api/shop/b.proto",
    { "api/shop/a.proto": "message A {}", "api/c.proto": 'import "shop/«a|b».proto";\nmessage C { A a = 1; }' },
  ],
  [
    "src/main/scala/shop/A.scala",
    "src/main/scala/till/A.scala",
    {
      "src/main/scala/shop/A.scala": "package «shop|till»\nclass A\n",
      "src/main/scala/app/B.scala": "package app\nimport «shop|till».A\nclass B extends A\n",
    },
  ],
])("the imports of %s follow it", (from, to, files) => check(files, from, to));

test.each([
  ["pkg/u.py", "pkg/v.py", "def f(): ...", "hid.py", "from pkg.u import f", "from pkg.up import f"],
  ["pkg/u.py", "pkg/v.py", "", "pkg/hid.py", "from . import u", "import os"],
  ["pkg/u.py", "pkg/v.py", "", "hid.js", 'spawn("pkg/u.py");', "let u;"],
  ["lib/my-date.ts", "my-date.ts", "", "hid.js", 'import "./lib/my-date";', 'const kind = "my-date";'],
  ["lib/index.js", "b/index.js", "", "hid.js", 'require("./lib");', "let index, lib;"],
  ["lib/index.js", "b/index.js", "", "lib/hid.js", 'require(".");', 'name.split(".");'],
  ["a.json", "b/a.json", "{}", "hid.js", 'require("./a");', "let a;"],
  ["p/A.java", "q/A.java", "package p;\npublic class A {}", "p/Hid.java", "class Hid extends A {}", "class B {}"],
  ["p/Tax.kt", "p/Vat.kt", "package p\nfun f() {}", "p/Hid.java", "class Hid {{ TaxKt.f(); }}", "class B {}"],
  ["a/f.go", "b/f.go", "package a\nfunc Fire() {}", "a/hid.go", "func g() { Fire() }", "var f int"],
  ["a.h", "b/a.h", "int f();", "hid.c", '#include "a.h"', "int a;"],
  ["shop/init.lua", "till/init.lua", "return {}", "hid.lua", 'require("shop")', "local init"],
  ["lib/tax.rb", "lib/vat.rb", "", "lib/hid.rb", 'require_relative "tax"', 'require "taxi"'],
])("a move of %s to %s is in doubt beside an ignored file (%#)", async (from, to, text, hidden, naming, other) => {
  const files = { "go.mod": "module m", ".mcpignore": hidden, [from]: text, [hidden]: `${other}\n${naming}\n` };
  const { call } = await project(files);
  const answer = await call("rename", { file_path: from, new_path: to });
  expect([answer.status, places(answer.possible)]).toEqual(["refused", [`${hidden}:2`]]);
  expect([answer.possible[0].text, answer.warning]).toEqual(["", undefined]);
});

test("a move says that hidden settings were not read, and names none", async () => {
  const { call } = await project({ ".mcpignore": "Dockerfile", Dockerfile: "CMD python a.py", "a.py": "" });
  const answer = await call("rename", { file_path: "a.py", new_path: "b.py" });
  expect(answer).toMatchObject({ status: "planned", warning: expect.stringContaining(".mcpignore") });
  expect(JSON.stringify(answer)).not.toContain("Dockerfile");
});

test.each([
  ["minified", "a.js", "b.min.js", '/*! b */import"./a";'],
  ["too large to read", "a.py", "b.py", `import a\n${"#\n".repeat(9 << 20)}`],
  ["too large to parse", "a.py", "b.py", `import a\n${"#\n".repeat(3 << 20)}`],
  ["parsed only in part", "a.py", "b.py", "x = (1 import a\n"],
])("a move waits for a word on an importer that is %s", async (_, file_path, user, text) => {
  const { call } = await project({ [file_path]: "", [user]: text });
  const move = (possible) => call("rename", { file_path, new_path: `lib/${file_path}`, possible, dry_run: false });
  expect(await move()).toMatchObject({ status: "refused", possible: [{ file: user, line: 1 }] });
  expect(await move("include")).toMatchObject({ status: "refused", conflicts: [{ file: user, line: 1 }] });
  expect(await move("skip")).toMatchObject({ status: "applied", possible: [{ file: user, line: 1 }] });
});
