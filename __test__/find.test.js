import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { isLinux, names, places, project, read, repository, SHOP, scratch, User, write } from "./harness.js";

let shop;
beforeAll(async () => {
  const long = Array.from(
    { length: 900 },
    (_, number) => `def step_${number}():\n    return "Needle ${number}"\n`,
  ).join("");
  shop = await project({ ...SHOP, "long.py": long, "broken.py": "def whole(): ...\ndef (((\n", ".env": "A=1\n" });
});

test("the tool list is small and flat, and has three sizes", async () => {
  const { tools } = await shop.client.listTools();
  expect(tools).toHaveLength(20);
  expect(JSON.stringify(tools).length).toBeLessThan(15_000);
  expect(JSON.stringify(tools)).not.toMatch(/anyOf|oneOf|"null"/);
  expect(names(tools.filter(({ annotations }) => !annotations.readOnlyHint))).toEqual([
    "generate_report",
    "rename",
    "secrets_replace",
  ]);
  for (const [set, size] of [
    ["core", 7],
    ["mikk", 61],
  ]) {
    expect((await (await shop.user.serve(shop.dir, ["start", "--tools", set])).client.listTools()).tools).toHaveLength(
      size,
    );
  }
});

test("deep_context puts the source first, with its symbols", async () => {
  const answer = await shop.call("deep_context", { search_query: "how is a price rounded?" });
  expect(answer.results[0]).toMatchObject({ file: "src/money/price.ts", start_line: 1, score: 1 });
  expect(answer.results[0].snippet).toContain("roundPrice");
  expect(answer.symbols[0].name).toBe("roundPrice");
  expect([answer.reranked, answer.note, answer.warning]).toEqual([false, undefined, undefined]);
  expect((await shop.call("deep_context", { query: "round price", compact_symbols: true })).symbols[0]).toBe(
    "function roundPrice src/money/price.ts:1-3",
  );
});

test("a stack trace points at its files", async () => {
  const { results } = await shop.call("deep_context", {
    query: "It fails\nTypeError: x\n    at f (/app/src/cart/checkout.ts:4:3)",
  });
  expect(results[0].file).toBe("src/cart/checkout.ts");
});

test("exact search gives every line, with smart case and a total", async () => {
  const search = (query, more) => shop.call("search_codebase", { query, mode: "literal", ...more });
  expect(places((await search(".total()")).results)).toEqual([
    "src/cart/checkout.ts:4",
    "src/cart/checkout.ts:7",
    "src/money/price.ts:7",
    "test/cart.test.ts:4",
  ]);
  expect((await search(".total()", { path_glob: "test/**" })).results).toHaveLength(1);
  expect((await search("NEEDLE")).results).toEqual([]);
  const many = await search("needle");
  expect(many.results_total).toBe(900);
  expect(many.raw.length).toBeLessThan(10_000);
  expect((await search("needle", { limit: 10_000, offset: 5 })).results).toHaveLength(895);
  expect((await search("Needle 89\\d", { mode: "regex" })).results.at(-1)).toMatchObject({
    line: 1800,
  });
  expect((await search("Needle 899", { mode: "auto" })).results[0].symbol).toBe("step_899");
  expect((await search("(a*)*b$", { mode: "regex" })).results).toEqual([]);
});

test("find_symbol is exact unless fuzzy, and names what is near", async () => {
  expect(places((await shop.call("find_symbol", { name: "Cart.total" })).symbols)).toEqual(["src/cart/cart.ts:6"]);
  expect(names((await shop.call("find_symbol", { name: "src/cart/cart.ts:7" })).symbols)).toEqual(["total"]);
  expect(await shop.call("find_symbol", { name: "roundPrise" })).toMatchObject({
    status: "not_found",
    near: ["roundPrice"],
  });
  expect(names((await shop.call("find_symbol", { name: "round_price", fuzzy: true })).symbols)).toEqual(["roundPrice"]);
  expect(names((await shop.call("find_symbol", { name: "whole" })).symbols)).toEqual(["whole"]);
});

test("read_file gives ranges, bodies, outlines and unchanged", async () => {
  const sha256 = createHash("sha256").update(SHOP["src/cart/checkout.ts"]).digest("hex");
  expect(await shop.call("read_file", { path: "src/cart/checkout.ts", start_line: 4, end_line: 4 })).toMatchObject({
    sha256,
    text: "  return cart.total();",
  });
  expect(await shop.call("read_file", { path: "src/cart/checkout.ts", if_changed_since: sha256 })).toEqual({
    status: "unchanged",
  });
  expect((await shop.call("read_file", { path: "long.py", symbols: ["step_7"] })).text).toBe(
    'def step_7():\n    return "Needle 7"',
  );
  const whole = await shop.call("read_file", { path: "long.py" });
  expect(whole.outline[0]).toBe("1-2 function step_0");
  expect(whole.raw.length).toBeLessThanOrEqual(10_000);
});

test("find_references accounts for every use of the name", async () => {
  expect(await shop.call("find_references", { symbol_name: "total" })).toMatchObject({
    status: "ambiguous",
    candidates: [{ container: "Cart" }, { container: "Ledger" }],
  });
  const answer = await shop.call("find_references", { symbol_name: "Cart.total" });
  expect(places(answer.references)).toEqual(["src/cart/checkout.ts:4", "test/cart.test.ts:4"]);
  expect(answer).toMatchObject({
    possible: [{ line: 7, why: "the receiver's type is unknown" }],
    ruled_out: 1,
    complete: false,
  });
  expect(await shop.call("find_references", { symbol_name: "roundPrice" })).toMatchObject({
    references: [{ kind: "import" }, { kind: "call", in: "Cart.total" }],
    complete: true,
  });
});

test("generate_report writes its two files, which are not indexed", async () => {
  const { report } = await shop.call("generate_report");
  expect(read(report)).toMatch(/High-impact files[\s\S]*price\.ts#L1[\s\S]*Module communities[\s\S]*Blast-radius/);
  expect((await shop.call("search_codebase", { query: "Blast-radius", mode: "literal" })).results).toEqual([]);
});

test.each([
  ["deep_context", { query: "  " }, /empty/],
  ["deep_context", { query: "a".repeat(16_001) }, /16,000/],
  ["search_codebase", { query: "(", mode: "regex" }, /not valid/],
  ["search_codebase", { query: "a", mode: "grep" }, /"mode"/],
  ["read_file", { path: "../outside" }, /outside the workspace/],
  ["read_file", { path: ".env" }, /key or \.env/],
  ["read_file", { path: "long.py", start_line: 99_999 }, /no such lines/],
  ["find_symbol", { name: "a", workspace_path: "elsewhere" }, /not a workspace/],
  ["find_symbol", { nme: "a" }, /no parameter/],
  ["query_context", { question: "a", tokenBudget: 5 }, /tokenBudget/],
  ["query_context", { question: "a", maxHops: 13 }, /maxHops/],
])("%s refuses %j with a cause and a cure", async (tool, args, cause) => {
  expect(await shop.call(tool, args)).toEqual({
    isError: true,
    error: expect.stringMatching(cause),
    cure: expect.any(String),
  });
});

test("punctuation is text", async () => {
  expect((await shop.call("deep_context", { query: '"*:[]{}~^\\ AND (' })).isError).toBeUndefined();
  expect(places((await shop.call("search_codebase", { query: "(a, b) =>" })).results)[0]).toBe("src/cart/cart.ts:7");
});

test.runIf(isLinux)("what cannot be indexed is listed with its reason", async () => {
  const { dir, call } = await project({
    "a.py": "",
    "logo.png": "\0\0",
    "huge.txt": "x\n".repeat(9_000_000),
    "big.py": "x = 1\n".repeat(800_000),
  });
  execFileSync("mkfifo", [join(dir, "pipe.py")]);
  symlinkSync(join(write(scratch(), { "secret.py": "" }), "secret.py"), join(dir, "link.py"));
  await call("find_symbol", { name: "a" });
  const { skipped, state } = (await call("server_status")).workspaces[0];
  expect(state).toBe("ready");
  expect(Object.fromEntries(skipped.map(({ file, reason }) => [file, reason]))).toEqual({
    "big.py": expect.stringContaining("4 MB"),
    "huge.txt": expect.stringContaining("16 MB"),
    "link.py": expect.stringContaining("outside"),
    "logo.png": "binary",
    "pipe.py": expect.stringContaining("pipe"),
  });
  for (const path of ["pipe.py", "link.py"]) expect((await call("read_file", { path })).isError).toBe(true);
});

test("a workspace with nothing to index names the rule", () => {
  expect(new User().run("analyze", repository({ ".mcpignore": "*\n", "a.py": "" })).stderr).toMatch(
    /the rule `\*` in .*\.mcpignore/,
  );
});

test("several workspaces are spanned or asked for by name", async () => {
  const user = new User();
  const { call } = await user.serve(scratch());
  expect((await call("find_symbol", { name: "f" })).cure).toContain("analyze");
  for (const _ of [1, 2]) user.json("analyze", repository({ "a.py": "def f(): ..." }));
  expect((await call("find_symbol", { name: "f" })).symbols.map(({ workspace }) => workspace)).toEqual([
    "shop",
    "shop-2",
  ]);
  expect((await call("find_references", { symbol_name: "f" })).cure).toContain("shop, shop-2");
  expect((await call("list_repos")).repositories[1]).toMatchObject({
    name: "shop-2",
    last_commit: expect.stringMatching(/^\w{40}$/),
  });
});

test("a name that is not found, but stands in a file with syntax errors, gets a warning", async () => {
  const { call } = await project({ "a.ts": "const = = ;\n// lostName\n", "b.ts": "// otherName\n" });
  expect((await call("find_symbol", { name: "lostName" })).warning).toContain("a.ts:2");
  expect((await call("find_symbol", { name: "otherName" })).warning).toBeUndefined();
});
