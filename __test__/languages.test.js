// What a user does with the languages that no compiler judges.
import { expect, test } from "vitest";
import { edit, git, places, project, read, write } from "./harness.js";

/** The first file defines `price`, and line 2 of the last uses it. */
const PROJECTS = Object.entries({
  Dart: {
    "a.dart": "class A {\n  A({this.price});\n  final int? price;\n}\n",
    "b.dart": "import 'a.dart';\nint? f() => A(price: 1).price;\n",
  },
  Scala: {
    "A.scala": "package a\nobject A {\n  def price(n: Int) = n\n}\n",
    "B.scala": "import a.A._\nobject B { def f = price(1) }\n",
  },
  Elixir: {
    "a.ex": "defmodule A do\n  @spec price(term) :: term\n  def price(0), do: 0\n  def price(n), do: n\nend\n",
    "b.ex": "defmodule B do import A, only: [price: 1]\n  def f, do: 1 |> price()\nend\n",
  },
  Lua: {
    "a.lua": "local M = {}\nfunction M.price() end\nreturn M\n",
    "b.lua": 'local a = require "a"\na.price()\n',
  },
  Bash: { "a.sh": "price() { :; }\n", "b.sh": ". ./a.sh\nprice 1\n" },
  SQL: { "a.sql": "CREATE TABLE t (price int);\n", "b.sql": "\nSELECT price FROM t;\n" },
  Protobuf: { "a.proto": "message price {}\n", "b.proto": 'import "a.proto";\nmessage B { price a = 1; }\n' },
  Terraform: { "a.tf": 'variable "price" {}\nvariable "b" {}\n', "b.tf": "\nlocals { a = var.price }\n" },
});

test.each(PROJECTS)("a symbol of %s is found and renamed", async (_, files) => {
  const { call, dir } = await project(files);
  const found = await call("find_references", { symbol_name: "price" });
  expect(places(found.references)).toContain(`${Object.keys(files).at(-1)}:2`);
  expect(found.complete).toBe(true);
  expect((await call("rename", { symbol_name: "price", new_name: "cost", dry_run: false })).applied).toBe(true);
  for (const [path, text] of Object.entries(files)) expect(read(dir, path)).toBe(text.replaceAll("price", "cost"));
});

test.each(PROJECTS)("new %s breaks nothing, and a use of what is gone breaks", async (_, files) => {
  const { call, dir } = await project({ "README.md": "" });
  write(dir, files);
  git(dir, "add", ".");
  expect((await call("detect_changes")).breaks).toEqual([]);
  git(dir, "commit", "-m", "Add");
  const [first, last] = Object.keys(files);
  edit(dir, first, /price/g, "cost");
  expect(places((await call("detect_changes")).breaks)).toContain(`${last}:2`);
});

test("a Dart constructor with a name is renamed, and a parameter that becomes required breaks its calls", async () => {
  const { call, dir } = await project({
    "a.dart": "class A {\n  A.empty({int? size});\n}\n",
    "b.dart": "import 'a.dart';\nfinal a = A.empty();\n",
  });
  expect((await call("rename", { symbol_name: "A.empty", new_name: "none", dry_run: false })).applied).toBe(true);
  expect(read(dir, "b.dart")).toContain("A.none()");
  git(dir, "commit", "-am", "Rename");
  edit(dir, "a.dart", "int? size", "required int size");
  expect(places((await call("detect_changes")).breaks)).toEqual(["b.dart:2"]);
});

test("the rename of a resource says that Terraform would replace it", async () => {
  const { call } = await project({ "a.tf": 'resource "aws_vpc" "main" {}\n' });
  const answer = await call("rename", { symbol_name: "aws_vpc.main", new_name: "core" });
  expect(answer.warning).toContain("moved block");
});

test.each([
  ["run.sh", "export DB_PASSWORD=hX9vQ2mLp8sT4kZw\n"],
  ["main.tf", 'locals {\n  db_password = "hX9vQ2mLp8sT4kZw"\n}\n'],
  ["a.tfvars", 'db_password = "hX9vQ2mLp8sT4kZw"\n'],
])("a secret in %s is masked in its text and its symbols", async (path, text) => {
  const { call } = await project({ [path]: text });
  const answers = [
    await call("read_file", { path }),
    await call("find_symbol", { name: "db_password" }),
    await call("search_codebase", { query: "db_password" }),
  ];
  expect(JSON.stringify(answers)).toMatch(/db_password/i);
  expect(JSON.stringify(answers)).not.toContain("hX9vQ2mLp8sT4kZw");
});
