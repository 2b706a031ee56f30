import { mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort, names, read, repository, SHOP, scratch, User, write } from "./harness.js";

test("a second run reads only what changed, and the questions print plainly", () => {
  const user = new User();
  user.cwd = repository(SHOP);
  expect(user.json("analyze")).toMatchObject({ name: "shop", files: 6, changed_files: 6 });
  write(user.cwd, { "README.md": "New" });
  expect(user.json("analyze").changed_files).toBe(1);
  expect(user.json("analyze", "--force").changed_files).toBe(6);
  expect(user.run("symbol", "roundPrice").stdout).toContain("src/money/price.ts:1  function roundPrice");
  expect(user.run("search", "--mode", "literal", "Math.round").stdout).toContain("src/money/price.ts:2");
  expect(user.run("refs", "Cart.total").stdout).toMatch(/Proven:[\s\S]*Possible:[\s\S]*Ruled out: 1/);
  expect(user.run("impact", "roundPrice").stdout).toMatch(/Depth 1:\n.*Cart\.total/);
  expect(user.json("call", "find_symbol", '{"name":"Cart"}').symbols).toHaveLength(1);
  expect(user.run("symbol", "nothing").status).toBe(1);
});

test("deregister and gc forget workspaces with their indexes", () => {
  const [user, one, other] = [new User(), repository(SHOP, "one"), repository(SHOP, "other")];
  for (const dir of [one, other]) user.json("analyze", dir);
  user.json("deregister", "-w", one);
  rmSync(other, { recursive: true });
  expect(user.json("status").workspaces).toMatchObject([{ name: "other", state: "missing" }]);
  expect(names(user.json("gc").deregistered)).toEqual(["other"]);
  expect([user.json("list").workspaces, readdirSync(join(user.home, "indexes"))]).toEqual([[], []]);
});

test("gc deletes the indexes of other formats and of settings long unused, and keeps the rest", () => {
  const user = new User();
  user.json("analyze", repository(SHOP));
  const indexes = join(user.home, "indexes");
  const [current] = readdirSync(indexes);
  const otherFormat = current.replace(/v\d+(-\w+)$/, "v2$1");
  const [recent, idle] = ["0000000a", "0000000b"].map((hash) => current.replace(/\w+$/, hash));
  for (const folder of [otherFormat, recent, idle]) mkdirSync(join(indexes, folder));
  utimesSync(join(indexes, idle), new Date(0), new Date(0));
  expect(user.json("gc").removed_indexes.sort()).toEqual([otherFormat, idle].sort());
  expect(readdirSync(indexes).sort()).toEqual([current, recent].sort());
});

test.each([
  [["analyze", "/no/such/folder"]],
  [["frobnicate"]],
  [["call", "find_symbol", "{"]],
  [["start", "--port", "x"]],
  [["deregister", "-w", "x"]],
])("%j fails with one line", (args) => {
  expect(new User().run(...args)).toMatchObject({
    status: expect.toBeOneOf([1, 2]),
    stdout: "",
    stderr: expect.stringMatching(/^Error: .+\. .+\n$/),
  });
});

test("doctor runs 14 checks, and only a failure fails it", async () => {
  const user = new User({ NAKSH_PORT: await freePort(), HOME: scratch() });
  expect(user.json("doctor").checks).toHaveLength(14);
  expect(user.run("doctor").status).toBe(0);
  write(user.home, { "config.toml": "port = = 1" });
  expect(user.json("doctor").checks.filter(({ status }) => status === "fail")).toMatchObject([
    { name: "config", detail: expect.stringContaining("line 1") },
  ]);
  expect(user.run("doctor").status).toBe(1);
});

test("test-tools calls every tool", () => {
  expect(new User({ NAKSH_TOOLS: "mikk" }).json("test-tools")).toMatchObject({ passed: 61, failed: 0 });
});

test("a damaged registry is reported and kept", () => {
  const user = new User();
  write(user.home, { "registry.json": '{"workspaces": [' });
  expect(user.run("analyze", repository(SHOP)).stderr).toContain("is damaged");
  expect(read(user.home, "registry.json")).toBe('{"workspaces": [');
});

test("the first format of the data folder opens", () => {
  const [user, path] = [new User(), repository(SHOP)];
  write(user.home, {
    "registry.json": JSON.stringify({ version: 1, workspaces: [{ name: "kept", path, note: 1 }] }),
    "config.toml": "\uFEFFsnippet_limit = 1\r\n",
  });
  expect(user.json("call", "deep_context", '{"query":"cart total","repo":"kept"}').results).toHaveLength(1);
  user.json("analyze", write(scratch(), { "a.py": "" }));
  expect(JSON.parse(read(user.home, "registry.json")).workspaces[0]).toEqual({ name: "kept", path, note: 1 });
});
