// Reading code in the page: source, symbols, search, statistics, and getting around.
import { get } from "node:http";
import { beforeAll, expect, test } from "vitest";
import { openPage, soon } from "./browser.js";
import { isLinux, places, read, repository, SHOP, scratch, User, write } from "./harness.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const ODD = `src/money/${isLinux ? HOSTILE : "odd"}.js`;
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const FILES = {
  ...SHOP,
  [ODD]: `export function odd() { return "${HOSTILE}"; }`,
  "src/pay.ts": `import { roundPrice } from "./money/price";
export interface Payer { pay(): void }
export class Card implements Payer { pay() {} }
export function settle(payer: Payer) { payer.pay(); }
export function swipe(card: Card) {
  card.pay();
  card.pay();
}
export function poke(thing: any) { thing.pay(); }
export interface Fee { cents: number }
export function Fee() { return "€😀" + roundPrice(1); }
export const charge = () => Fee();
`,
  "test/pay.test.ts": 'import { Card } from "../src/pay";\nit("pays", () => {\n  new Card().pay();\n});\n',
  "src/long.ts": `export function long() {\n${lines(600, (index) => `  console.log("step ${index}");`)}  return "the end";\n}\n`,
  "src/torn.ts": "export function whole() {}\nfunction (((\n",
  "logo.png": { base64: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB" },
};
let ui, page, dir;

beforeAll(async () => {
  dir = repository(FILES);
  ui = await openPage(dir);
  page = ui.page;
});

const scrolled = (selector) => page.locator(selector).evaluate(({ scrollTop }) => Math.round(scrollTop));

test("every resolved name of a file is a link, also after characters that take several bytes", async () => {
  await ui.visit({ file: "src/pay.ts" });
  const { text, links } = await ui.answer("source", { path: "src/pay.ts" });
  const linked = links.map(([start, end]) => text.slice(start, end));
  expect(linked.slice(-2)).toEqual(["roundPrice", "Fee"]);
  await soon(() => page.locator(".name:not(.defined)").allTextContents()).toEqual(linked);
  expect((await page.locator(".cm-line").allTextContents()).join("\n")).toBe(FILES["src/pay.ts"]);
  expect(await page.locator(".undecided").getAttribute("title")).toContain("the receiver's type is unknown");
  await ui.shows(".keyword").toContain("interface");
  await page.locator(".name", { hasText: "roundPrice" }).last().click();
  await ui.marked().toMatch(/^1 export function roundPrice/);
});

test("a link tells namesakes apart, and an address follows its symbol", async () => {
  await ui.visit({ file: "src/pay.ts", symbol: "src/pay.ts:charge" });
  await ui.section("Calls").getByRole("link").click();
  await ui.marked().toMatch(/^11 export function Fee/);
  await soon(ui.address).toMatchObject({ at: "Fee#2", symbol: "src/pay.ts:Fee#2" });

  await ui.visit({ file: "src/cart/checkout.ts", line: 7 });
  await soon(ui.address).toEqual({ workspace: "shop", file: "src/cart/checkout.ts", at: "guess", offset: "1" });
  write(dir, { "src/cart/checkout.ts": `\n\n\n${read(dir, "src/cart/checkout.ts")}` });
  await page.reload();
  await ui.marked().toBe("10   return anything.total();");
});

test("the uses of a symbol are those of find_references, and each opens at its line", async () => {
  const id = "src/cart/cart.ts:Cart.total";
  await ui.visit({ file: "src/cart/cart.ts", symbol: id });
  const { references, possible } = await ui.answer("find_references", { symbol_name: id });
  expect([references.length, possible.length]).toEqual([2, 1]);
  await ui.lines("Uses").toEqual(places(references));
  await ui.lines("Possible uses").toEqual(places(possible));
  await ui.shows("#inspector").toContain("It may have more uses than are proven");
  await ui.section("Uses").getByRole("link").last().click();
  await ui.marked().toBe("4     new Cart().total();");
  await ui.visit({ symbol: "src/pay.ts:Payer" });
  await ui.labels("Implemented by").toEqual(["Card"]);
});

test("the blast radius has every line and test, and keeps what is proven apart from what is not", async () => {
  const id = "src/pay.ts:Card.pay";
  await ui.visit({ symbol: id, panel: "blast" });
  const impact = await ui.answer("impact", { target_uid: id, includeTests: true });
  await ui.lines("Would break").toEqual(["src/pay.ts:6", "src/pay.ts:7", "test/pay.test.ts:3"]);
  await ui.labels("May break").toEqual(["settle"]);
  await ui.lines("Possible uses").toEqual(places(impact.possible));
  await ui.labels("Tests to run").toEqual(impact.tests.map(({ name }) => name));
  await ui.shows("#inspector").toContain(`at least ${impact.impacted_count} symbols, and it has 1 possible use.`);
  await ui.section("Tests to run").getByRole("link").click();
  await ui.marked().toMatch(/^2 it\("pays"/);
});

test("search opens a hit at its own line, says what is cut, and finds no name that is nowhere", async () => {
  await ui.visit({ view: "search", query: "console.log" });
  const { results } = await ui.answer("search_codebase", { query: "console.log", mode: "literal", limit: 100 });
  await ui.lines("Exact text").toEqual(places(results));
  await page.getByRole("button", { name: "100 of 600" }).click();
  await ui.section("Exact text").getByRole("link", { name: '"step 400"' }).click();
  await ui.marked().toBe('402   console.log("step 400");');

  await ui.visit({ view: "search", query: "expire" });
  await ui.section("Exact text").getByRole("link").click();
  await ui.marked().toBe("3 Carts expire after a day.");
  await ui.visit({ view: "search", query: "cart_payment_handler" });
  await ui.shows("#main h2").toContain("is in no indexed file");
  expect(await page.locator("#main a.row:visible").count()).toBe(0);
});

test("a library's definition opens too", async () => {
  const own = await openPage(
    repository({
      ".gitignore": "node_modules\n",
      "package.json": '{"dependencies": {"coins": "1"}}',
      "node_modules/coins/package.json": '{"name": "coins", "version": "1.0.0", "types": "index.d.ts"}',
      "node_modules/coins/index.d.ts": "\nexport declare function mint(): number;\n",
      "main.ts": 'import { mint } from "coins";\nmint();\n',
    }),
  );
  await own.visit({ view: "search", query: "coins.mint" });
  await own.section("Symbols").getByRole("link").click();
  await own.marked().toBe("2 export declare function mint(): number;");
});

test("the tree has every file, and statistics name what was not read", async () => {
  await ui.visit({ view: "files" });
  const { entries } = await ui.answer("folder");
  await soon(() => page.locator("#side .label").allTextContents()).toEqual(entries.map(({ path }) => path));
  await ui.visit({ view: "statistics" });
  const status = await ui.answer("status");
  await ui.shows(".figures").toMatch(new RegExp(`Files\\s+${status.files}\\s+Symbols\\s+${status.symbols}`));
  await ui.shows('[data-title="Skipped"]').toMatch(/logo\.png\s+binary/);
  await ui.shows('[data-title="Languages"]').toMatch(/javascript\s+1 file$/m);
  await ui.section("With syntax errors").getByRole("link").click();
  await ui.marked().toBe("2 function (((");
  await ui.shows("#main .notice").toContain("does not parse cleanly");
});

test("a save keeps the source's place and what is being typed", async () => {
  await ui.visit({ file: "src/long.ts", at: "long", offset: 601 });
  await ui.marked().toBe('602   return "the end";');
  await page.locator(".cm-scroller").evaluate((box) => box.scrollTo(0, 4000));
  await page.locator("#query").fill("half a thou");
  write(dir, { "src/long.ts": `// One more line.\n${read(dir, "src/long.ts")}` });
  await soon(() => scrolled(".cm-scroller")).toBe(4020);
  expect(await page.locator("#query").inputValue()).toBe("half a thou");
});

test("from the keyboard: Enter goes into the source, and Esc back to the same row and scroll", async () => {
  const focused = () =>
    soon(() => page.evaluate(() => document.activeElement.title || document.activeElement.className));
  await ui.visit();
  await ui.shows("#side").toContain("money");
  await page.keyboard.type("/console.log\n");
  await ui.shows("#main").toContain("step 99");
  for (let row = 0; row < 60; row++) await page.keyboard.press("ArrowDown");
  const row = await page.evaluate(() => document.activeElement.title);
  const position = await scrolled("#main .scroller");
  expect([row, position > 0]).toEqual([expect.stringContaining("src/long.ts:"), true]);
  await page.keyboard.press("Enter");
  await focused().toBe("cm-content");
  await page.keyboard.press("Escape");
  await focused().toBe(row);
  expect(await scrolled("#main .scroller")).toBe(position);

  await page.keyboard.type("/step 1\n");
  await ui.shows("#main h2").toContain("step 1");
  expect(await scrolled("#main .scroller")).toBe(0);

  await ui.visit({ file: "src/money/price.ts", line: 7 });
  await ui.marked().toContain("new Ledger");
  await page.locator(".cm-content").focus();
  for (const key of [...Array(5).fill("ArrowRight"), "Enter"]) await page.keyboard.press(key);
  await ui.marked().toBe("4 export class Ledger {");
  await page.keyboard.press("Escape");
  await ui.marked().toContain("new Ledger");
});

test("the source gets the room at any width", async () => {
  await ui.visit({ file: "src/pay.ts", symbol: "src/pay.ts:Card" });
  for (const width of [640, 1600, 1280]) {
    await page.setViewportSize({ width, height: 720 });
    await soon(async () => (await page.locator(".cm-scroller").boundingBox()).width / width).toBeGreaterThan(0.55);
  }
});

test("names stay text, and the theme outlasts Back", async () => {
  await ui.visit({ file: ODD, symbol: `${ODD}:odd` });
  await ui.shows(".cm-content").toContain(HOSTILE);
  await page.getByRole("link", { name: "Files", exact: true }).click();
  await page.getByTitle("Light or dark").click();
  await page.goBack();
  await ui.shows(".cm-content").toContain(HOSTILE);
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect([await page.locator("img").count(), background]).toEqual([0, "rgb(21, 23, 28)"]);
});

test("a new workspace appears by itself, and nothing of the last stays while it loads", async () => {
  await ui.visit();
  await ui.shows("#side").toContain("money");
  ui.user.json("analyze", repository({}, "empty"));
  const held = [];
  await page.route("**/api/map?repo=empty*", (route) => held.push(route));
  await page.selectOption("#workspace", "empty");
  await soon(() => held.length).toBeGreaterThan(0);
  expect(await page.locator("#panes .row, #panes .node").count()).toBe(0);
  await page.unrouteAll({ behavior: "ignoreErrors" });
  for (const route of held) await route.continue().catch(() => {});
  await ui.shows("#main").toContain("There is no source code here");
});

test("outside a project it opens no other", () => {
  ui.user.cwd = scratch();
  const { status, stderr } = ui.user.run("ui", "--no-open");
  expect([status === 0, stderr]).toEqual([false, expect.stringMatching(/is in no project.*-w \..*shop/s)]);
});

test("it refuses a foreign host, a tool that writes, and a path outside", async () => {
  const status = (path, headers) =>
    new Promise((done) => get(new URL(path, ui.url), { headers }, (response) => done(response.resume().statusCode)));
  expect(await status("/api/workspaces", { host: "example.invalid" })).toBe(403);
  expect(await status("/api/rename?repo=shop")).toBe(400);
  write(dir, { "../beside.txt": "not of the workspace" });
  expect((await ui.answer("source", { path: "../beside.txt" })).error).toContain("outside the workspace");
});

test("with a token, a copied address works in a new tab, and else the page asks for it", async () => {
  const own = await openPage(repository(SHOP), new User({ NAKSH_AUTH_TOKEN: "sesame" }));
  await own.page.goto(own.url.replace("#sesame", ""));
  await own.page.getByLabel("Token").fill("sesame");
  await own.page.keyboard.press("Enter");
  await own.shows("#side").toContain("money");
  const tab = await own.page.context().newPage();
  await tab.goto(own.page.url());
  await soon(() => tab.locator("#side").allInnerTexts()).toEqual([expect.stringContaining("money")]);
  expect([tab.url().includes("sesame"), await tab.evaluate(() => localStorage.length)]).toEqual([false, 0]);
});
