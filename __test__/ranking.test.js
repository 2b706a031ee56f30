// What deep_context puts first, and how much of it it shows.
import { expect, test } from "vitest";
import { git, project, SHOP, write } from "./harness.js";

const files = ({ results }) => results.map(({ file }) => file);

test("the best hit is a whole function, and a report's is the one that it names", async () => {
  const steps = Array.from({ length: 20 }, (_, n) => `        total += rate_${n}\n`).join("");
  const { call } = await project({
    "tax.py": `class Tax:\n    def describe(self):\n        "Tax on an invoice is wrong if the invoice is refunded."\n\n    def apply_rates(self, invoice):\n        total = 0\n${steps}        return total\n`,
    "other.py": "def print_invoice(): ...\n",
  });
  const report = "Tax.apply_rates() is wrong\nThe tax on an invoice is wrong if it is refunded.";
  const [best] = (await call("deep_context", { query: report })).results;
  expect(best).toMatchObject({ symbol: "Tax.apply_rates", start_line: 5, end_line: 27 });
  expect(best.snippet).toMatch(/^def apply_rates[\s\S]*rate_19\n {4}return total$/);
  const [cut] = (await call("deep_context", { query: report, snippet_chars: 60 })).results;
  expect([cut.snippet.length <= 60, cut.snippet_line]).toEqual([true, 5]);
});

test("it says when nothing really matches", async () => {
  const { call } = await project(SHOP);
  const warning = async (query) => (await call("deep_context", { query })).warning;
  expect(await warning("stripe_price_handler")).toMatch(/^Nothing really matches: no file has stripe_price_handler/);
  expect(await warning("kubernetes ingress for the cart")).toMatch(/no file has kubernetes, ingress/);
  expect(await warning("qzxjvk")).toBe("Nothing matches.");
  expect(await warning("where is a price rounded?")).toBeUndefined();
});

test("a name finds its definition, before the files that are full of it", async () => {
  const { call } = await project({
    "params.py": "class Depends: ...\n",
    "depends/utils.py": `from params import Depends\n${"def get_depends(depends: Depends):\n    return depends\n".repeat(5)}`,
  });
  expect(files(await call("deep_context", { query: "Depends" }))[0]).toBe("params.py");
});

test("an old version comes second, unless it is asked for", async () => {
  const code = "export function parseSchema() {}\n";
  const { call } = await project({ "v1/parse.ts": code, "v2/parse.ts": code });
  expect(files(await call("deep_context", { query: "parse a schema" }))[0]).toBe("v2/parse.ts");
  expect(files(await call("deep_context", { query: "parse a schema in v1" }))[0]).toBe("v1/parse.ts");
});

test("a commit's message speaks for the file that it changed", async () => {
  const code = "def refresh(feed):\n    return feed\n";
  const { user, dir } = await project({ "a.py": code, "b.py": code, "c.py": code });
  for (const [name, message] of [
    ["b.py", "Stop hammering servers that throttle us"],
    ["c.py", "Tidy"],
  ]) {
    write(dir, { [name]: `${code}\n` });
    git(dir, "commit", "-am", message);
  }
  const answer = user.json("call", "deep_context", JSON.stringify({ query: "refresh of a feed is throttled" }));
  expect(files(answer)[0]).toBe("b.py");
});
