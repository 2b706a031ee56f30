// Mikk's names and parameters.
import { expect, test } from "vitest";
import { git, names, project, SHOP, write } from "./harness.js";

const modules = [
  { id: "cart", paths: ["src/cart/**"] },
  { id: "money", paths: ["src/money/**"] },
];
const FILES = {
  ...SHOP,
  "mikk.json": JSON.stringify({ declared: { modules } }),
  "src/money/rates.ts": `export type Rate = number;
export async function fetchRate(code: string): Promise<Rate> {
  return code === "EUR" ? 1 : halve(4);
}
function halve(n: number): number {
  return n / 2;
}
function unusedOnOneLine() {}
function unused() {
  return 1;
}
`,
};
const serve = () => project(FILES, { NAKSH_TOOLS: "mikk" });

test("filters pick functions and files", async () => {
  const { call } = await serve();
  const rich = async (args) => names((await call("mikk_search_rich", args)).functions);
  expect(await rich({ async: true })).toEqual(["fetchRate"]);
  expect(await rich({ moduleId: "money", exported: false, returnType: "number" })).toEqual(["halve"]);
  expect(await rich({ query: "EUR" })).toEqual([]);
  expect(await rich({ query: "EUR", searchBody: true })).toEqual(["fetchRate"]);
  expect(names((await call("mikk_find_by_signature", { signature: "(code:string)" })).functions)).toEqual([
    "fetchRate",
  ]);
  const { files } = await call("mikk_list_files", { moduleId: "money", language: "TypeScript", hasImports: false });
  expect(files.map(({ file }) => file)).toEqual(["src/money/price.ts", "src/money/rates.ts"]);
  expect(await call("mikk_classify_file", { filePath: "test/cart.test.ts" })).toMatchObject({ role: "test" });
  const dead = async (args) => names((await call("mikk_dead_code", { moduleId: "money", ...args })).symbols);
  expect([await dead({}), await dead({ minLines: 1 })]).toEqual([["unused"], ["unusedOnOneLine", "unused"]]);
  expect(await dead({ includeExported: true })).toEqual(["fetchRate", "unused"]);
  expect(names((await call("mikk_get_complexity", { minComplexity: 3 })).functions)).toEqual(["roundPrice"]);
});

test("details, charts and risk", async () => {
  const { call } = await serve();
  expect(names((await call("mikk_get_class_detail", { name: "Cart" })).outgoing.has_method)).toEqual(["total"]);
  expect((await call("mikk_get_class_detail", { name: "Rate" })).status).toBe("not_found");
  expect((await call("mikk_get_generic_detail", { name: "Rate" })).text).toBe("export type Rate = number;");
  const bulk = await call("mikk_bulk_query", { functions: ["halve", "absent"] });
  expect(bulk).toMatchObject({ functions: [{ calledBy: ["src/money/rates.ts:fetchRate"] }], not_found: ["absent"] });
  const chart = (args) => call("mikk_get_call_graph", args);
  expect(await chart({ target: "checkout", direction: "callees", depth: 1 })).toMatchObject({ nodes: 2, edges: 1 });
  expect(await chart({ target: "checkout", direction: "callees" })).toMatchObject({ nodes: 3, edges: 2 });
  expect((await chart({ target: "money", type: "module" })).text).toMatch(
    /n0\["money"\]\n {2}n1\["cart"\]\n {2}n1 --> n0/,
  );
  const risk = await call("mikk_explain_risk", { name: "src/money/price.ts", mode: "file" });
  expect(risk.symbol.name).toBe("roundPrice");
  expect(Math.abs(risk.factors.reduce((sum, { points }) => sum + points, 0) - risk.score)).toBeLessThan(3);
});

test("plans and changes", async () => {
  const { call, dir } = await serve();
  const scope = await call("mikk_scope_check", { task: "roundPrice", maxFiles: 1, maxHops: 1 });
  expect(scope).toEqual({ editFiles: ["src/money/price.ts"], readFiles: ["src/cart/cart.ts"] });
  expect((await call("mikk_change_plan", { task: "fetchRate", maxFiles: 1 })).verdict).toBe("CLEAR");
  expect((await call("mikk_rename", { functionName: "halve", newName: "half" })).status).toBe("planned");
  write(dir, { "src/money/price.ts": "export class Ledger {}\n" });
  expect((await call("mikk_get_changes")).uncommitted.join()).toContain("src/money/price.ts");
  git(dir, "commit", "-am", "Drop rounding");
  expect((await call("mikk_git_diff_impact")).breaks[0].file).toBe("src/cart/cart.ts");
  expect((await call("mikk_git_diff_impact", { staged: true })).breaks).toEqual([]);
});

test("what a question says of its limits is passed on", async () => {
  const users = Array.from({ length: 40 }, (_, n) => [
    `user${n}.py`,
    `from base import root\nclass Holder:\n    def Shared(self): return root()\n`,
  ]);
  const base = 'def root():\n    password = "letmein42x9z"\n';
  const secondHub = { "zone.py": "class Shared: ...\n", "area.py": "from zone import Shared\nShared()\n" };
  const files = { ...Object.fromEntries(users), "base.py": base, ...secondHub };
  const { call } = await project(files, { NAKSH_TOOLS: "mikk" });
  const impact = await call("mikk_impact_analysis", { file: "base.py", tokenBudget: 100_000, limit: 5 });
  expect([impact.affectedFiles.length, impact.impacted.length, impact.impacted_total]).toEqual([40, 5, 80]);
  for (const tool of ["mikk_change_plan", "mikk_scope_check"])
    expect((await call(tool, { task: "kubernetes helm chart root" })).warning).toContain("Nothing really matches");
  expect((await call("mikk_bulk_query", { functions: ["root"], includeBody: true })).masked).toEqual(["base.py:2"]);
  expect((await call("mikk_get_class_detail", { name: "Shared" })).symbol.file).toBe("zone.py");
  const { hub_files_total } = await call("get_session_context", { limit: 1 });
  expect(hub_files_total).toBe(2);
  expect((await call("mikk_explain_codebase", { limit: 1 })).hub_files_total).toBe(hub_files_total);
});

test("the count is of what was really sent, until it is cleared", async () => {
  const { call } = await serve();
  const sent = [await call("mikk_find_usages", { name: "halve" }), await call("find_symbol", { name: "Cart" })];
  const stats = await call("mikk_token_stats");
  expect([stats.session.calls, stats.characters]).toEqual([2, sent[0].raw.length + sent[1].raw.length]);
  expect(stats.raw).not.toMatch(/sav/);
  expect(await call("mikk_reset_session")).toEqual({ reset: true, clearedCalls: 2 });
  expect((await call("mikk_token_stats")).tokens.used).toBe(0);
});
