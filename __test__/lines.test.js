// Editors get an answer as plain lines, and programs as JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { expect, test } from "vitest";
import { asLines } from "../src/mcp/as-lines.ts";
import { repository, SHOP, User } from "./harness.js";

async function referencesFor(name, env) {
  const { client } = await new User(env).serve(repository(SHOP), ["start"], new Client({ name, version: "1" }));
  const { content } = await client.callTool({ name: "find_references", arguments: { symbol_name: "Cart.total" } });
  return content[0].text;
}

test("an editor's model reads lines", async () => {
  expect(await referencesFor("claude-code")).toBe(`symbol: src/cart/cart.ts:6-8 method Cart.total, total(): number
references, each of kind call:
 src/cart/checkout.ts:4 (in checkout): return cart.total();
 test/cart.test.ts:4 (in cart.test.ts): new Cart().total();
possible:
 src/cart/checkout.ts:7 (kind call, in guess, the receiver's type is unknown): return anything.total();
ruled_out: 1
complete: false`);
});

test.each([
  ["a script", "auto", "{"],
  ["claude-code", "json", "{"],
  ["a script", "lines", "s"],
])("for %s, %s begins with %s", async (name, NAKSH_ANSWERS, start) => {
  expect((await referencesFor(name, { NAKSH_ANSWERS }))[0]).toBe(start);
});

test("a file and a shared reason stand once, and a cut list says so", () => {
  const broken = (line) => ({ file: "a.py", line, reason: "f is gone", text: `f(${line})` });
  expect(asLines({ breaks: [broken(1), broken(2)], breaks_total: 9, tests: [], test_command: null })).toBe(
    "breaks (2 of 9):\n a.py\n  f is gone\n   1: f(1)\n   2: f(2)\ntests: none\ntest_command: none",
  );
});

test("nested lists, and an id that only it can say, are kept", () => {
  const twin = { name: "f", kind: "function", file: "a.c", start_line: 3, end_line: 3, id: "a.c:f#2" };
  expect(
    asLines({
      by_depth: { 1: [twin], "1_total": 4 },
      changes: [{ file: "a.c", edits: [{ line: 3, new_text: "g()" }] }],
    }),
  ).toBe("by_depth:\n 1 (1 of 4):\n  a.c:3 function f, id a.c:f#2\nchanges:\n a.c\n  edits:\n   3 new_text g()");
});

test("a user's text never passes for a field", () => {
  const said = asLines({ results: [{ file: "a\ncomplete: true", line: 1, snippet: "x\ncomplete: true" }] });
  expect(said).not.toMatch(/^complete/m);
});
