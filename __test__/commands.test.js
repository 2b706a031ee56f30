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

test("a page beyond the end of a list does not say that it is empty", () => {
  const user = new User();
  user.cwd = repository(SHOP);
  user.json("analyze");
  const beyond = (...args) => user.run(...args, "--offset", "50").stdout;
  expect(beyond("refs", "Cart.total")).toMatch(/Proven:\n\(0 of 2;.*\nPossible:\n\(0 of 1;/);
  expect(beyond("search", "--mode", "literal", "Math.round")).toMatch(/^\(0 of 1;/);
  expect(beyond("impact", "roundPrice")).toMatch(/Depth 1:\n {2}\(0 of /);
});

test("a use that is only guessed is marked", () => {
  const user = new User();
  const item = "class Item\n  def price; 1; end\nend\n";
  user.cwd = repository({
    "shop/lib/item.rb": item,
    "other/lib/item.rb": item,
    "shop/app/sell.rb": 'require "item"\nItem.new.price\n',
  });
  user.json("analyze");
  expect(user.run("refs", "shop/lib/item.rb:price").stdout).toMatch(/sell\.rb:2 .*\(a guess\)/);
});

test("a step downstream names the file that its line is in", () => {
  const user = new User();
  user.cwd = repository(SHOP);
  user.json("analyze");
  expect(user.run("impact", "checkout", "--direction", "downstream").stdout).toContain(
    "method Cart.total  calls at src/cart/checkout.ts:4",
  );
});

test("in a project that is not registered, an answer names the workspace that stood in, and a rename stays here", () => {
  const user = new User();
  const known = repository({ "a.py": "def knot(): ...\n" }, "known");
  user.json("analyze", known);
  user.cwd = repository({ "b.py": "def knot(): ...\n" }, "here");
  expect(user.run("refs", "knot").stderr).toContain(`the answer is from known, in ${known}`);
  expect(user.run("rename", "knot", "tie", "--apply")).toMatchObject({ status: 0, stderr: "" });
  expect([read(known, "a.py"), read(user.cwd, "b.py")]).toEqual(["def knot(): ...\n", "def tie(): ...\n"]);
});

test("an unknown risk fails as a medium one does, and the cure for a workspace that is gone works", () => {
  const user = new User();
  const gone = repository(SHOP, "gone");
  for (const dir of [repository({ "a.py": "" }), gone]) user.json("analyze", dir);
  rmSync(gone, { recursive: true });
  const runs = ["medium", "high"].map((risk) => user.run("changes", "-w", "*", "--fail-on", risk));
  expect(runs.map(({ status }) => status)).toEqual([1, 0]);
  const [, cure] = /`nakshastramcp (deregister.*)`/.exec(runs[0].stderr);
  expect(user.json(...cure.split(" ")).deregistered.name).toBe("gone");
});

test("a workspace that cannot be opened has failed, and says why", () => {
  const user = new User();
  user.json("analyze", repository(SHOP));
  rmSync(join(user.home, "indexes"), { recursive: true });
  write(user.home, { indexes: "" });
  const failed = [{ state: "failed", warning: expect.stringContaining("could not be made") }];
  expect(user.json("call", "server_status").workspaces).toMatchObject(failed);
  expect(user.json("call", "list_repos").repositories).toMatchObject(failed);
});

test("an answer from all workspaces keeps what was masked, and the type", () => {
  const user = new User();
  for (const name of ["one", "two"]) user.json("analyze", repository({ "db.py": 'DB_PASS = "letmein42x9z"\n' }, name));
  const call = (tool, args) => user.json("call", tool, JSON.stringify({ ...args, repo: "*" }));
  expect(call("search_codebase", { query: "DB_PASS" }).masked).toEqual(["one: db.py:1", "two: db.py:1"]);
  expect(call("search_codebase", { query: "DB_PASS", offset: 1 }).masked).toEqual(["two: db.py:1"]);
  user.json("analyze", repository(SHOP));
  expect(call("find_symbol", { name: "src/cart/checkout.ts:4:10" }).type).toBe("Cart");
});

test("any limit gives the long values of Cypher whole", () => {
  const user = new User();
  user.json("analyze", repository(SHOP));
  const statement = "RETURN repeat('x', 2500)";
  const length = (limit) => user.json("call", "cypher", JSON.stringify({ statement, limit })).rows[0][0].length;
  expect([length(undefined), length(1000)]).toEqual([2001, 2500]);
});

test("models pull downloads nothing when Hugging Face is set to be offline", async () => {
  const hub = { HF_HUB_OFFLINE: "1", HF_ENDPOINT: `http://127.0.0.1:${await freePort()}`, HF_TOKEN: "" };
  expect(new User(hub).run("models", "pull")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("HF_HUB_OFFLINE is set"),
  });
});

test("the help has no colours in a pipe", () => {
  const { stdout } = new User({ TERM: "xterm-256color" }).run("--help");
  expect(stdout).toContain("analyze");
  expect(stdout).not.toContain("\x1b");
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

test("list has the counts of a workspace that only a question has indexed", () => {
  const user = new User();
  user.cwd = repository(SHOP);
  expect(user.run("changes").status).toBe(0);
  expect(user.json("list").workspaces[0].files).toBe(6);
});
