// Drives the page in Chromium, and reads its panels back as plain values.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { freePort, User } from "./harness.js";

const BROWSERS = [
  "/usr/bin/chromium",
  "/usr/bin/google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:/Program Files/Google/Chrome/Application/chrome.exe",
];
const complaints = [];
let browser;

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? BROWSERS.find((path) => existsSync(path));
  if (!executablePath)
    throw new Error("These tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
  browser = await chromium.launch({ executablePath });
});
afterEach(() => expect(complaints.splice(0)).toEqual([]));
afterAll(() => browser?.close());

export const soon = (look) => expect.poll(look, { timeout: 30_000 });

/** A server on `dir`, and a tab. A script that runs, an error, a blocked style or a request elsewhere fails the test. */
export async function openPage(dir, user = new User()) {
  const child = user.spawn("ui", "-w", dir, "--no-open", "--port", await freePort());
  const [url] = /http:\S+/.exec(await once(child.stdout, "data"));
  const { origin, searchParams } = new URL(url);
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  page.on("pageerror", (error) => complaints.push(error.message)).on("dialog", () => complaints.push("a script ran"));
  page.on("console", (message) => /Content Security/.test(message.text()) && complaints.push(message.text()));
  page.on("request", (request) => request.url().startsWith(origin) || complaints.push(request.url()));
  const section = (title) => page.locator(`[data-title="${title}"]`);
  return {
    page,
    url,
    user,
    section,
    visit: (parts = {}) => page.goto(`${url}&${new URLSearchParams(parts)}`),
    address: () => Object.fromEntries(new URL(page.url()).searchParams),
    shows: (selector) => soon(async () => (await page.locator(selector).allInnerTexts()).join("\n")),
    labels: (title) => soon(() => section(title).locator("a.row .label").allTextContents()),
    /** As `file:line`. */
    lines: (title) =>
      soon(() =>
        section(title)
          .locator(".row.line")
          .evaluateAll((rows) => rows.map(({ title }) => title.split(" in ")[0])),
      ),
    /** The marked line, with its number. */
    marked: () => soon(async () => (await page.locator(".whole .marked").allTextContents()).join(" ")),
    /** The server's answer, as the page gets it. */
    async answer(name, args = {}) {
      const query = new URLSearchParams({ repo: searchParams.get("workspace"), ...args });
      return (await fetch(`${origin}/api/${name}?${query}`)).json();
    },
  };
}
