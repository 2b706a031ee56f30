// Reviewing a change in the page.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { openPage, soon } from "./browser.js";
import { edit, git, names, places, repository, SHOP, write } from "./harness.js";

const VALUE = ["Zq8vN2xKp4", "Lm7Rt9Wd3Y"].join("");
const OLD_VALUE = ["Hb5cJ1sFg6", "Xe0Ua4Qn8T"].join("");
const FILES = {
  ...SHOP,
  "logo.png": { base64: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB" },
  ".env": `MAIL_KEY=${OLD_VALUE}\n`,
  "src/mail.ts": `const greeting = "${VALUE}";\nconst api_secret = "${OLD_VALUE}";\n`,
};
let ui, page, dir;

beforeAll(async () => {
  dir = repository(FILES);
  git(dir, "tag", "first");
  ui = await openPage(dir);
  page = ui.page;
});

beforeEach(async () => {
  git(dir, "checkout", "-qf", "main");
  git(dir, "reset", "-q", "--hard", "first");
  git(dir, "clean", "-qfd");
  await ui.visit({ view: "changes" });
  await ui.shows("#main").toContain("Nothing is uncommitted");
});

const card = (file) => `[data-file="${file}"]`;

test("it shows the diff, with the breaks and possible breaks of detect_changes on their lines", async () => {
  edit(dir, "src/cart/cart.ts", "total(): number", "total(tax: number): number");
  const changes = await ui.answer("detect_changes", { full_reasons: true, limit: 100 });
  await ui.lines("Breaks").toEqual(places(changes.breaks));
  await ui.lines("Possible breaks").toEqual(["src/cart/checkout.ts:7"]);
  await ui.labels("Changed symbols").toEqual(["Cart.total"]);
  await ui.shows("#summary h2").toBe("2 breaks, 1 possible break");
  await ui.shows(`${card("src/cart/cart.ts")} .cm-deletedLine`).toContain("total(): number");
  await ui.shows(`${card("src/cart/cart.ts")} .cm-changedLine`).toContain("total(tax: number): number");
  const caller = card("src/cart/checkout.ts");
  await ui
    .shows(`${caller} .note`)
    .toBe(`Breaks ${changes.breaks[0].reason}\nMay break ${changes.possible_breaks[0].reason}`);
  await ui.shows(`${caller} .cm-line:has(+ .note)`).toMatch(/cart\.total\(\);\n.*anything\.total\(\);/);
  await ui.section("Possible breaks").getByRole("link").click();
  await ui.marked().toBe("7   return anything.total();");
  await ui.shows(".whole .note").toContain("May break");
});

test("it lists what a change reaches, its tests with a command to copy, and what no test reaches", async () => {
  edit(dir, "src/money/price.ts", "Math.round", "Math.floor");
  edit(dir, "src/money/price.ts", "total() {}", "total() { return 1; }");
  const changes = await ui.answer("detect_changes", { limit: 100 });
  const reach = await ui.answer("reach");
  expect(names(reach.symbols)).toEqual(expect.arrayContaining(["total", "checkout", "main"]));
  await ui
    .labels("It reaches")
    .toEqual(reach.symbols.map(({ container, name }) => (container ? `${container}.${name}` : name)));
  await ui.labels("Flows").toEqual(names(reach.flows));
  await ui
    .labels("Tests to run")
    .toEqual(changes.tests.map((test) => (test.name === "*" ? expect.stringContaining("cart.test.ts") : test.name)));
  await page.getByRole("button", { name: "Copy" }).click();
  await soon(() => page.evaluate(() => navigator.clipboard.readText())).toBe(changes.test_command);

  write(dir, { "src/refund.ts": "export function refund() {}\n" });
  await ui.labels("No test reaches").toContain("refund");
});

test("it follows a commit and a reset, and compares with a branch", async () => {
  git(dir, "checkout", "-qb", "cheaper");
  edit(dir, "src/money/price.ts", "Math.round", "Math.floor");
  await ui.shows(".cm-changedLine").toContain("Math.floor");
  git(dir, "commit", "-qam", "Round down");
  await ui.shows("#main").toContain("Nothing is uncommitted");
  await page.locator("#base").fill("main");
  await page.keyboard.press("Enter");
  await ui.shows(".cm-changedLine").toContain("Math.floor");
  await page.goBack();
  await ui.shows("#main").toContain("Nothing is uncommitted");
  git(dir, "reset", "-q", "--soft", "HEAD~");
  await ui.shows(".cm-changedLine").toContain("Math.floor");
  await ui.visit({ view: "changes", base: "nowhere" });
  await ui.shows("#main .notice").toContain("git knows no commit named nowhere");
});

test("it names every changed file: skipped, deleted, or without symbols", async () => {
  write(dir, { "logo.png": { base64: "iVBORw0KGgoAAAANSUhEUgAAAAIAAAAC" } });
  await ui.shows(card("logo.png")).toContain("It is not indexed: binary");
  await ui.shows("#summary h2").toContain("1 file could not be compared");
  edit(dir, "README.md", "a day", "a week");
  rmSync(join(dir, "test/cart.test.ts"));
  await ui.labels("Changed files").toEqual(["README.md ", "logo.png ", "cart.test.ts test"]);
  await ui.shows(`${card("README.md")} .cm-changedLine`).toBe("Carts expire after a week.");
  await ui.shows(`${card("test/cart.test.ts")} .cm-deletedChunk`).toContain("is unrelated");
});

test("no side of a diff shows a secret", async () => {
  write(dir, { "src/mail.ts": `const password = "${VALUE}";\n` });
  rmSync(join(dir, ".env"));
  await ui
    .shows(`${card("src/mail.ts")} .cm-deletedChunk`)
    .toMatch(/greeting = "\[masked\].*api_secret = "\[masked\]/s);
  await ui.shows(card(".env")).toContain("is not shown");
  const answers = [await ui.answer("diff"), await page.content()];
  for (const path of ["src/mail.ts", ".env", "./.env"])
    answers.push(await ui.answer("source", { path, compares: true }));
  expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${VALUE}|${OLD_VALUE}`));
});
