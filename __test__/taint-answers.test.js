// What an answer about taint holds, and what a caller can add.
import { expect, test } from "vitest";
import { edit, places, project } from "./harness.js";
import { filesOf } from "./marked-sinks.js";

const FILES = filesOf(`
=== requirements.txt
flask
codec
=== web.py
from flask import request
import codec
from jobs import start, tidy

def handle(plugin):
    name = request.args["name"]
    line = "ping " + name
    start(line)
    open(tidy(name))
    eval(codec.decode(name))
    plugin.execute(name)
=== jobs.py
import os

def start(command):
    os.system(command)

def tidy(name):
    return name.strip()

def receive(): ...
def publish(text): ...

def work():
    publish(receive())
=== cli.py
import sys
open(sys.argv[1])
=== tests/test_web.py
import sys
eval(sys.argv[1])
=== lib.rb
def a; end
`);
const ends = ({ paths }) => paths.map(({ severity, sink }) => `${severity} ${sink.kind} ${sink.file}:${sink.line}`);

test("a path has every line, and the answer says what was not followed", async () => {
  const { call, dir } = await project(FILES);
  const answer = await call("inspect", { what: "taint" });
  expect(ends(answer)).toEqual(["critical shell jobs.py:4", "high path web.py:9", "low path cli.py:2"]);
  const [{ source, steps, sink }] = answer.paths;
  expect(source).toMatchObject({ kind: "request", name: "flask.request.args", file: "web.py", line: 6 });
  expect(places(steps)).toEqual(["web.py:7", "web.py:8", "jobs.py:3"]);
  expect(sink).toMatchObject({ name: "os.system", text: "os.system(command)" });
  expect(answer.unfollowed).toMatchObject([
    { file: "web.py", line: 11, reason: expect.stringContaining("execute, which is named like a sink") },
    { file: "web.py", line: 10, reason: expect.stringContaining("decode, and no rule") },
  ]);
  expect(answer.not_read).toMatch(/1 in ruby; 1 of tests/);

  expect(ends(await call("inspect", { what: "taint", target: "tests" }))).toEqual(["medium eval tests/test_web.py:2"]);
  expect((await call("inspect", { what: "taint", target: "jobs.py" })).paths).toHaveLength(2);
  edit(dir, "web.py", '"ping " + name', '"ping"');
  expect(ends(await call("inspect", { what: "taint", severity: "high" }))).toEqual(["high path web.py:9"]);
});

test("a caller adds sources, sinks and sanitisers, also under Mikk's name", async () => {
  const { call } = await project(FILES, { NAKSH_TOOLS: "mikk" });
  const added = { sources: ["receive"], sinks: ["publish", "sql:plugin.execute"] };
  expect(ends(await call("inspect", { what: "taint", severity: "high", sanitisers: ["tidy"], ...added }))).toEqual([
    "critical shell jobs.py:4",
    "critical sql web.py:11",
    "high custom jobs.py:13",
  ]);
  const first = await call("mikk_taint_analysis", { severity: "critical", limit: 1, ...added });
  expect([ends(first), first.paths_total]).toEqual([["critical shell jobs.py:4"], 2]);
  expect((await call("mikk_taint_analysis", { sources: ["recieve"] })).warning).toContain("uses recieve");
  const refused = await call("mikk_taint_analysis", { sinks: ["(exec|run)"] });
  expect([refused.isError, refused.raw]).toEqual([true, expect.stringContaining("is not the name")]);
});

test("recursion, deep nesting and broken code end, and no secret is shown", async () => {
  const password = `${"made".repeat(2)}-up-7`;
  const { call } = await project({
    "loop.py": `import os, sys
def wrap(value, n):
    return wrap({"in": value}, n - 1) if n else other(value)
def other(value):
    os.system(wrap(value, 1) or value)
wrap(dict(a=sys.argv[1], db_password="${password}"), 3)
`,
    "deep.js": `eval(${"(".repeat(600)}process.argv[2]${")".repeat(600)});\n`,
    "broken.php": "<?php system($_GET['a']);\nfunction ( {\n",
  });
  const answer = await call("inspect", { what: "taint" });
  expect(ends(answer)).toEqual(["critical shell broken.php:1", "medium shell loop.py:5"]);
  const unparsed = answer.unfollowed.filter(({ reason }) => reason.includes("parsed"));
  expect(unparsed.map(({ file }) => file)).toEqual(["broken.php", "deep.js"]);
  expect(answer.raw).not.toContain(password);
});

test("input comes in where it is read, not where another part of it was checked", async () => {
  const { call } = await project({
    "page.php":
      "<?php\nif (!is_numeric($_GET['id'])) exit;\necho $_GET['id'], $_GET['name'];\n$html = $_GET['name'];\n",
  });
  const { paths, unfollowed } = await call("inspect", { what: "taint" });
  expect(places(paths.map(({ source }) => source))).toEqual(["page.php:3"]);
  expect(unfollowed).toMatchObject([{ line: 4, reason: expect.stringContaining("stored in $html") }]);
});
