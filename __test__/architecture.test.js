import { JSDOM } from "jsdom";
import { beforeAll, describe, expect, test } from "vitest";
import { names, project, read, SHOP, write } from "./harness.js";

let shop;
beforeAll(async () => {
  shop = await project(SHOP);
});
const inspect = (what, more) => shop.call("inspect", { what, ...more });
const resource = async (uri) => (await shop.client.readResource({ uri })).contents[0].text;

test("inspect shows modules, files, outlines, paths and complexity", async () => {
  expect((await inspect("modules")).modules).toMatchObject([
    { name: "cart", files: 2, uses_most: ["money"] },
    { name: "money", files: 1 },
  ]);
  expect(await inspect("module", { target: "money" })).toMatchObject({
    files: ["src/money/price.ts"],
    used_by: [{ name: "cart" }],
  });
  expect(await inspect("module", { target: "mony" })).toMatchObject({ status: "not_found", near: ["money", "cart"] });
  expect((await inspect("files", { target: "src/cart" })).files).toHaveLength(2);
  expect(names((await inspect("outline", { target: "src/cart/cart.ts" })).symbols)).toEqual([
    "Cart",
    "prices",
    "total",
  ]);
  expect(names((await inspect("call_path", { target: "main", to: "roundPrice" })).path)).toEqual([
    "main",
    "checkout",
    "total",
    "roundPrice",
  ]);
  expect(await inspect("call_path", { target: "guess", to: "roundPrice" })).toMatchObject({
    found: false,
    warning: expect.stringContaining("undecided"),
  });
  expect((await inspect("complexity")).functions[0]).toMatchObject({ name: "roundPrice", complexity: 3 });
  expect((await inspect("cycles")).cycles).toEqual([]);
});

test("cycles are found", async () => {
  const { call } = await project({ "a.py": "import b", "b.py": "import c", "c.py": "import a", "d.py": "import a" });
  expect((await call("inspect", { what: "cycles" })).cycles).toEqual([
    { files: ["a.py", "b.py", "c.py"], example: ["a.py", "b.py", "c.py", "a.py"] },
  ]);
});

test("dead code is only what nothing can be using", async () => {
  const { call } = await project({
    "a.ts":
      "function dead() { dead(); }\nfunction listed() {}\nexport { listed };\nexport class A { private unused() {} private maybe() {} open() {} }\nexport function f(x: any) { x.maybe(); }",
    "pkg/__init__.py": "",
    "pkg/b.py":
      'import library\ndef public(): ...\ndef _dead(): ...\n@library.hook\ndef _hooked(): ...\ndef _named(): ...\nclass B(library.Base):\n    def _called(self): ...\nlibrary.run("_named")\n',
    "c.go": "package main\nfunc main() {}\nfunc init() {}\nfunc orphan() {}",
  });
  expect(names((await call("inspect", { what: "dead_code" })).symbols)).toEqual(["dead", "unused", "orphan", "_dead"]);
});

test("query groups its hits by flow", async () => {
  const answer = await shop.call("query", { query: "round price" });
  expect(answer.processes[0]).toMatchObject({
    summary: "main → checkout",
    process_type: "cross_community",
    step_count: 4,
  });
  expect(answer.process_symbols[3]).toMatchObject({
    name: "roundPrice",
    process_id: answer.processes[0].id,
    step_index: 4,
  });
});

test("all ten resources and both prompts are served", async () => {
  expect(
    (await shop.client.listResources()).resources.length +
      (await shop.client.listResourceTemplates()).resourceTemplates.length,
  ).toBe(10);
  const expected = {
    context: "hub_files",
    clusters: "cohesion",
    "cluster/cart": "checkout.ts",
    processes: "main → checkout",
    [`process/${encodeURIComponent("main → checkout")}`]: '"step":4',
    schema: "CodeRelation",
  };
  for (const [path, part] of Object.entries(expected))
    expect(await resource(`gitnexus://repo/shop/${path}`)).toContain(part);
  expect(await resource("gitnexus://repos")).toContain('"name":"shop"');
  expect(JSON.parse(await resource("mikk://contract")).declared.modules[0]).toMatchObject({
    id: "cart",
    paths: ["src/cart/**"],
  });
  expect(JSON.parse(await resource("mikk://lock")).functions["src/cart/cart.ts:Cart.total"].hash).toMatch(/^\w{16}$/);
  expect(await resource("mikk://context")).toMatch(/^# shop[\s\S]*## Hub files/);
  await expect(resource("mikk://other")).rejects.toMatchObject({ code: -32002 });
  expect(
    (await shop.client.getPrompt({ name: "detect_impact", arguments: { base_ref: "main" } })).messages[0].content.text,
  ).toContain('{"scope":"compare","base_ref":"main"}');
  expect((await shop.client.getPrompt({ name: "generate_map" })).messages[0].content.text).toContain("Mermaid");
});

test("every diagram parses, whatever the names, and the report keeps them as text", async () => {
  globalThis.window = new JSDOM("").window;
  const { default: mermaid } = await import("mermaid");
  const folder = process.platform === "win32" ? "a]) --- `b` %%{x}" : 'a"]) --> <img src=x> `b`|%%{x}';
  const { call } = await project({
    [`${folder}/a.js`]: 'import { end } from "../end/b.js";\nexport const api = { "x\\"];y"() { end(); } };',
    "end/b.js": "export function end() {}",
  });
  const report = read((await call("generate_report")).report);
  const charts = [
    (await call("inspect", { what: "call_graph", target: "end" })).text,
    (await call("inspect", { what: "call_graph" })).text,
    /```mermaid\n([^`]*)```/.exec(report)[1],
  ];
  for (const chart of charts) expect(await mermaid.parse(chart)).toMatchObject({ diagramType: "flowchart-v2" });
  expect(charts.map((chart) => chart.match(/-->/g).length)).toEqual([1, 1, 1]);
  expect(report).not.toMatch(/[^\\]<img/);
});

describe("cypher", () => {
  const cypher = (query, params) => shop.call("cypher", { query, params });

  test("runs GitNexus's queries, with lines from 0", async () => {
    const called = await cypher(
      "MATCH (a)-[r:CodeRelation]->(f:Function) WHERE r.type = 'CALLS' RETURN f.name, count(a) AS n ORDER BY f.name LIMIT 5",
    );
    expect(called).toEqual({
      columns: ["f.name", "n"],
      rows: [
        ["checkout", 1],
        ["roundPrice", 1],
      ],
      row_count: 2,
    });
    expect(
      (
        await cypher(
          "MATCH (k:Class)-[:CodeRelation {type:'HAS_METHOD'}*1..3]->(m:Method {name:$name}) RETURN k.name, m.startLine ORDER BY k.name",
          { name: "total" },
        )
      ).rows,
    ).toEqual([
      ["Cart", 5],
      ["Ledger", 4],
    ]);
    expect(
      (
        await cypher(
          "MATCH (s)-[r:CodeRelation {type:'STEP_IN_PROCESS'}]->(p:Process) WHERE p.stepCount > 3 RETURN s.name ORDER BY r.step",
        )
      ).rows.flat(),
    ).toEqual(["main", "checkout", "total", "roundPrice"]);
    expect(
      (
        await cypher(
          "MATCH (:Class {name:'Cart'})-[:CodeRelation {type:'MEMBER_OF'}]->(c:Community) RETURN c.heuristicLabel",
        )
      ).rows,
    ).toEqual([["cart"]]);
    expect((await cypher("MATCH (s:`Struct`) // DELETE\nWHERE s.name = 'CREATE' RETURN s;")).row_count).toBe(0);
  });

  test("is current with the index", async () => {
    write(shop.dir, { "new.py": "def fresh(): ..." });
    expect((await cypher("MATCH (f:Function {name:'fresh'}) RETURN f.filePath")).rows).toEqual([["new.py"]]);
  });

  test.each([
    "CREATE (:File {id:'x'})",
    "match (f:File) /* read */ dEtAcH delete f",
    "MATCH (f:File) WHERE 1=1SET f.name='x'",
    "MATCH (f:File) // x\rSET f.name='x'",
    "LOAD FROM 'package.json' RETURN *",
    "WITH 1 AS a load/**/from 'package.json' RETURN *",
    "COPY (MATCH (f:File) RETURN f.id) TO 'out.csv'",
    "UNWIND [1] AS a CALL show_tables() RETURN *",
    "RETURN 1; COMMIT",
    "LOAD EXTENSION json",
  ])("refuses %j", async (statement) => {
    expect((await cypher(statement)).error).toContain("read-only");
  });

  test("an error gives its position, and limits cost only that call", async () => {
    expect((await cypher("MATCH (f:File RETURN f")).error).toMatch(/line: 1, offset: 14/);
    expect(await shop.call("cypher", { query: "UNWIND range(1, 5000) AS n RETURN n", limit: 5000 })).toMatchObject({
      row_count: 5000,
      rows: { length: 1000 },
      warning: expect.stringContaining("1,000"),
    });
    expect(
      (
        await cypher(
          "UNWIND range(1, 20000) AS a UNWIND range(1, 20000) AS b UNWIND range(1, 20000) AS c RETURN sum(a * b % c)",
        )
      ).error,
    ).toContain("limit of 10 s");
    expect((await cypher("RETURN 1")).rows).toEqual([[1]]);
  });
});
