import { once } from "node:events";
import { existsSync } from "node:fs";
import { get } from "node:http";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { freePort, isLinux, read, repository, SHOP, User, write } from "./harness.js";

const BROWSERS = [
  "/usr/bin/chromium",
  "/usr/bin/google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:/Program Files/Google/Chrome/Application/chrome.exe",
];
const HOSTILE = "<img src=x onerror=alert(1)>";
const complaints = [];
let browser, page, url, dir;

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? BROWSERS.find((path) => existsSync(path));
  if (!executablePath)
    throw new Error("These tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
  const user = new User();
  dir = repository({
    ...SHOP,
    [`src/money/${isLinux ? HOSTILE : "odd"}.js`]: `export function odd() { return "${HOSTILE}"; }`,
  });
  user.json("analyze", repository({}, "empty"));
  [url] = /http\S+/.exec(
    await once(user.spawn("ui", "-w", dir, "--no-open", "--port", await freePort()).stdout, "data"),
  );
  browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
  page = await browser.newPage();
  page.on("pageerror", (error) => complaints.push(error.message)).on("dialog", () => complaints.push("a script ran"));
  page.on("request", (request) => request.url().startsWith(new URL(url).origin) || complaints.push(request.url()));
});
afterAll(() => browser?.close());

const shows = (selector) => expect.poll(() => page.locator(selector).innerText(), { timeout: 30_000 });
const press = (within, name) => page.locator(within).getByRole("button", { name }).first().click();

test("it opens on modules and drills down to a symbol, which the address remembers", async () => {
  await page.goto(url);
  await shows("#level").toMatch(/modules \(2\)/i);
  expect(await page.locator("#graph canvas").count()).toBeGreaterThan(0);
  for (const name of ["cart", "cart.ts", "total"]) await press("#nodes", name);
  await page.reload();
  await shows("#panel").toMatch(/reduce[\s\S]*checkout[\s\S]*roundPrice/);
  await press("#panel", "Show blast radius");
  await shows("#panel").toMatch(/Risk: medium[\s\S]*checkout[\s\S]*main/);
  await page.goBack();
  await shows("#panel").toContain("reduce");
});

test("it works from the keyboard", async () => {
  await page.goto(url);
  await shows("#nodes").toContain("money");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows("#nodes").toContain("price.ts");
  await page.keyboard.press("Escape");
  await shows("#level").toMatch(/modules/i);
  await page.keyboard.type("/roundPrice\n");
  await shows("#panel").toContain("src/money/price.ts");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows("#panel").toContain("Math.round");
});

test("it follows edits, and shows the change and statistics", async () => {
  await page.goto(`${url}&file=src/money/price.ts&panel=changes`);
  await shows("#panel").toContain("Nothing is uncommitted");
  write(dir, { "src/money/price.ts": read(dir, "src/money/price.ts").replace("roundPrice", "roundCost") });
  await shows("#nodes").toContain("roundCost");
  await shows("#panel").toContain("roundPrice is no longer defined");
  await press("header", "Statistics");
  await shows("#panel").toMatch(/typescript\s+4/);
});

test("names stay text, themes switch, and an empty workspace says so", async () => {
  await page.goto(`${url}&module=money&symbol=odd&theme=dark`);
  await shows("#panel").toContain(HOSTILE);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect([await page.locator("img").count(), await background()]).toEqual([0, "rgb(13, 16, 32)"]);
  await page.locator("#theme").click();
  expect(await background()).toBe("rgb(247, 248, 251)");
  await page.selectOption("#workspace", "empty");
  await shows("#notice").toContain("This workspace is empty");
  expect(complaints).toEqual([]);
});

test("it refuses a foreign host, and any tool that writes", async () => {
  const status = (path, headers) =>
    new Promise((done) => get(new URL(path, url), { headers }, (response) => done(response.resume().statusCode)));
  expect([await status("/api/workspaces", { host: "example.invalid" }), await status("/api/rename?repo=shop")]).toEqual(
    [403, 400],
  );
});
