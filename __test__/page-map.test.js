// The page's map and flows.
import { beforeAll, expect, test } from "vitest";
import { openPage, soon } from "./browser.js";
import { places, repository, write } from "./harness.js";

const FILES = {
  "package.json": '{"dependencies": {"express": "4"}}',
  "web/app.js": `import express from "express";
import { order } from "../core/order.js";
const app = express();
export function create(request) {
  return order(request.body) + order(null);
}
export function notify() {}
app.post("/orders", create);
`,
  "core/order.js": `import { save } from "../store/save.js";
import { notify } from "../web/app.js";
export function order(body) {
  notify();
  return save(body);
}
`,
  "store/save.js": "export function save(row) {\n  return row;\n}\n",
  "web/client.js": 'export function submit() {\n  return fetch("/orders", { method: "POST" });\n}\n',
  "tools/seed.js": 'import { save } from "../store/save.js";\nsave(1);\n',
};
const declaring = (ids) => ({
  "mikk.json": JSON.stringify({
    declared: { modules: ids.map((id) => ({ id: `the-${id}`, name: id, description: "", paths: [`${id}/**`] })) },
  }),
});
let ui, page, dir;

beforeAll(async () => {
  dir = repository({ ...FILES, ...declaring(["store", "core", "web"]) });
  ui = await openPage(dir);
  page = ui.page;
});

const drawnEdges = (tab = page) => soon(async () => (await tab.locator(".uses title").allTextContents()).sort());
const worded = ({ nodes, edges }) =>
  edges.map(([from, to, uses]) => `${nodes[from].label} uses ${nodes[to].label} ${uses} times`).sort();

test("declared modules lie in layers, with every edge, its count, and the cycle marked", async () => {
  await ui.visit();
  const level = await ui.answer("map");
  expect(level.edges).toHaveLength(3);
  await drawnEdges().toEqual(worded(level));
  const heights = [];
  for (const id of ["the-web", "the-core", "the-store"])
    heights.push((await page.locator(`[data-id=${id}]`).boundingBox()).y);
  expect(heights[0] < heights[1] && heights[1] < heights[2]).toBe(true);
  expect(await page.locator(".uses .upward title").allTextContents()).toEqual([
    expect.stringMatching(/^the-core uses the-web/),
  ]);
  await ui.shows("#side").toMatch(/In no module\s+1 file/);
});

test("a count opens the uses that it counts, and a module its files", async () => {
  await ui.visit();
  const count = page.locator(".uses a.upward");
  await count.click();
  const { uses } = await ui.answer("uses", { from: "the-core", to: "the-web", between_modules: true });
  await ui.lines("Uses").toEqual([...new Set(places(uses))]);
  expect([await count.textContent(), places(uses).at(-1)]).toEqual([
    expect.stringContaining(`↑${uses.length}`),
    "core/order.js:4",
  ]);
  await page.locator("[data-id=the-core]").click();
  await ui.labels("Depends on").toEqual(expect.arrayContaining(["the-store", "the-web"]));
  await page.locator('[data-id="core/order.js"]').click();
  await ui.shows(".cm-content").toContain("return save(body)");
});

test("a route is followed as a chain, each step marked where it calls the next", async () => {
  await ui.visit({ view: "flows", route: "POST /orders" });
  await ui.lines("Requested by").toEqual(["web/client.js:2"]);
  const { routes } = await ui.answer("inspect", { what: "routes" });
  const { processes } = await ui.answer("flows");
  const { steps } = await ui.answer("flows", { name: processes.find(({ route }) => route).name });
  await ui.labels("Routes").toEqual([...routes.map(({ path }) => path), ...steps.map(({ name }) => name)]);
  await ui.labels("Flows").toEqual(expect.arrayContaining(processes.map(({ name }) => name)));
  await ui.shows(".chain h3").toBe(steps.map(({ name }) => name).join("\n"));
  await ui.shows(".cm-line.marked").toMatch(/app\.post.*\n.*order\(request.*\n.*(save|notify)\(/);
});

test("what is not drawn is counted, and shows when its box is pointed at or all is asked for", async () => {
  const ids = [..."abcdefghij"];
  const file = (id, index) => {
    const used = ids.slice(index + 1);
    const imports = used.map((other) => `import { ${other} } from "../${other}/index.js";\n`).join("");
    return [
      `${id}/index.js`,
      `${imports}export function ${id}() { ${used.map((other) => `${other}();`).join(" ")} }\n`,
    ];
  };
  write(dir, { ...Object.fromEntries(ids.map(file)), ...declaring(ids) });
  await ui.visit();
  await ui.shows("#coverage").toContain("10 modules · 30 of 45 dependencies drawn");
  const all = worded(await ui.answer("map"));
  await page.locator("[data-id=the-h]").hover();
  await drawnEdges().toEqual(all.filter((edge) => edge.includes("the-h")));
  await page.getByRole("button", { name: "Draw all" }).click();
  await drawnEdges().toEqual(all);
});

test("scripts without functions are on the map", async () => {
  const own = await openPage(repository({ "hello.py": 'print("hello")\n' }));
  await own.visit();
  await own.page.locator('[data-id="hello.py"]').click();
  await own.shows(".cm-content").toContain('print("hello")');
});

test("a file that every module uses stays with its folder, not with its heaviest user", async () => {
  const user = 'import { Kind } from "../types";\nexport function use(kind: Kind): Kind { return kind; }\n';
  const files = { "src/types.ts": "export interface Kind {}\n", "src/one.ts": "export function one() {}\n" };
  for (const name of ["two", "three"])
    files[`src/${name}.ts`] = `import { one } from "./one";\nexport const ${name} = () => one();\n`;
  for (const [folder, count] of Object.entries({ operators: 30, ajax: 3, util: 3, timing: 3 })) {
    for (let index = 0; index < count; index++) files[`src/${folder}/f${index}.ts`] = user;
  }
  ui.user.json("analyze", repository(files, "library"));
  const { nodes } = await ui.answer("map", { repo: "library" });
  const home = nodes.find(({ files }) => files.includes("src/types.ts"));
  expect(home.files.toSorted()).toEqual(["src/one.ts", "src/three.ts", "src/two.ts", "src/types.ts"]);
});
