import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { BIN, freePort, git, isPosix, read, repository, scratch, User, write } from "./harness.js";

const FILES = {
  "price.py": "def rounded(price): ...\n",
  "cart.py": "from price import rounded\n\ndef total():\n    return rounded(1)\n",
  "tax.py": "def rate(): ...\n",
  "bill.py": "from tax import rate\nrate()\n",
  "test_cart.py": "from cart import total\n\ndef test_total():\n    total()\n",
};
const BREAK_CART = { "price.py": "def rounded(price, digits): ...\n" };
const BREAK_BILL = { "tax.py": "def rate(country): ...\n" };
const CART = "cart.py:4  the arguments do not fit def rounded(price, digits)";
const EVENTS = { prompt: "UserPromptSubmit", edit: "PostToolUse", stop: "Stop" };

const notesOf = (user) => {
  const folder = join(user.home, "run/hooks");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
};

function runHook(user, input, args = [], env = {}) {
  const options = { input, env: { ...user.env, ...env }, cwd: user.cwd, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, "hook", ...args], options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

/** An indexed project, and a way to send it Claude Code's events. With a server, the hook can load no addon. */
async function scene({ hasServer = true, files = FILES, user = new User() } = {}) {
  const dir = repository(files);
  user.json("analyze", dir);
  const server = hasServer && (await user.serve(dir));
  if (hasServer) await expect.poll(() => notesOf(user), { timeout: 20_000 }).toHaveLength(1);
  const inputOf = (moment, more) =>
    JSON.stringify({ session_id: "one", cwd: dir, hook_event_name: EVENTS[moment], ...more });
  function hook(moment, more = {}, env = hasServer ? { NAKSH_ADDON: "none" } : {}) {
    const answer = JSON.parse(runHook(user, inputOf(moment, more), [], env) || "{}");
    return answer.reason ?? answer.hookSpecificOutput?.additionalContext;
  }
  return { dir, user, server, hook, inputOf };
}

test.each([true, false])("a break is told once, and holds one stop (server: %s)", async (hasServer) => {
  const { dir, hook } = await scene({ hasServer });
  expect([hook("prompt"), hook("edit"), hook("stop")]).toEqual([undefined, undefined, undefined]);
  write(dir, BREAK_CART);
  expect(hook("edit")).toMatch(/^nakshastramcp: 1 new break:\n {2}cart\.py:4 {2}the arguments do not fit .*$/);
  write(dir, { "cart.py": `# Moved.\n${FILES["cart.py"].replace("    ", "\t")}` });
  expect(hook("edit")).toBeUndefined();
  expect(hook("stop", { stop_hook_active: true })).toBeUndefined();
  expect(hook("stop")).toMatch(/is still there:\n {2}cart\.py:5 .*\n.*pytest .*test_cart\.py/);
  expect([hook("stop"), hook("prompt"), hook("stop")]).toEqual([undefined, undefined, undefined]);
  write(dir, FILES);
  expect(hook("edit")).toBeUndefined();
  write(dir, BREAK_CART);
  expect(hook("edit")).toContain(CART);
});

test("what was broken before a prompt is not the conversation's own", async () => {
  const { dir, hook } = await scene();
  write(dir, BREAK_BILL);
  hook("prompt");
  expect([hook("edit"), hook("stop")]).toEqual([undefined, undefined]);
  write(dir, BREAK_CART);
  expect(hook("edit")).toMatch(/1 new break:\n {2}cart\.py:4.*\n.*may predate.*\n {2}bill\.py:2/);
  expect(hook("stop")).toMatch(/^[^\n]*1 break that.*\n {2}cart\.py:4/);
  // The user mends one and breaks another between two turns.
  write(dir, { ...FILES, "bill.py": "from tax import ratio\n" });
  hook("prompt");
  write(dir, { "notes.py": "" });
  expect(hook("edit")).toMatch(/^[^\n]*may predate/);
  expect(hook("stop")).toBeUndefined();
});

test("with no prompt to go by, only a break from the one file that the tool wrote is its own", async () => {
  const { dir, hook } = await scene();
  const wrote = (session_id, file) => ({ session_id, tool_name: "Edit", tool_input: { file_path: join(dir, file) } });
  write(dir, BREAK_CART);
  expect(hook("edit", wrote("one", "price.py"))).toContain("1 new break");
  expect(hook("stop")).toContain(CART);
  write(dir, { "tax.py": `${FILES["tax.py"]}def other(): ...\n` });
  expect(hook("edit", wrote("two", "tax.py"))).toContain("may predate");
  expect(hook("stop", { session_id: "two" })).toBeUndefined();
});

test("a second broken line of the same text is news, and so is a break to another agent", async () => {
  const { dir, hook } = await scene();
  hook("prompt");
  write(dir, BREAK_CART);
  expect(hook("edit", { agent_id: "helper" })).toContain(CART);
  expect(hook("edit")).toContain(CART);
  write(dir, { "cart.py": `${FILES["cart.py"]}\ndef again():\n    return rounded(1)\n` });
  expect(hook("edit")).toContain("cart.py:7");
});

test("committing a break does not mend it", async () => {
  const { dir, hook } = await scene();
  hook("prompt");
  write(dir, BREAK_CART);
  hook("edit");
  git(dir, "commit", "-qam", "Second");
  expect(hook("stop")).toContain(CART);
});

test("hooks that run at once tell a break once, and many breaks fit every editor's limit", async () => {
  const callers = Array.from({ length: 200 }, (_, number) => `rounded(${number})\n`).join("");
  const { dir, user, hook, inputOf } = await scene({
    files: { ...FILES, "many.py": `from price import rounded\n${callers}` },
  });
  hook("prompt");
  write(dir, BREAK_CART);
  const children = [1, 2, 3].map(() => user.spawn("hook"));
  // Stdin stays open, as some editors leave it.
  for (const child of children) child.stdin.write(`\uFEFF${inputOf("edit")}`);
  const told = (await Promise.all(children.map((child) => textOf(child.stdout)))).filter(Boolean);
  expect(told).toEqual([expect.stringMatching(/201 new breaks.*and \d+ more/)]);
  expect(told[0].length).toBeLessThan(5000);
});

test("an edit in a work tree is told with that work tree's paths", async () => {
  const { dir, hook, server } = await scene();
  const tree = join(dirname(dir), "topic");
  git(dir, "worktree", "add", "-q", tree);
  await server.call("detect_changes", { repo: tree });
  write(tree, BREAK_CART);
  const edit = { tool_name: "Write", tool_input: { file_path: join(tree, "price.py") } };
  expect(hook("edit", edit)).toContain(join(tree, "cart.py:4"));
});

test("the background server answers, and takes on a project that it has not seen", async () => {
  const user = new User({ NAKSH_PORT: await freePort() }).stopsAtTheEnd();
  user.run("start");
  const dir = write(repository(FILES), BREAK_CART);
  const input = JSON.stringify({ session_id: "one", cwd: dir });
  const ask = () => runHook(user, input, ["--event=edit"], { NAKSH_ADDON: "none" });
  await expect.poll(ask, { timeout: 30_000 }).toContain(CART);
  user.run("stop");
  if (isPosix) expect(readdirSync(join(user.home, "run/hooks"))).toEqual([]);
});

describe.runIf(isPosix)("the socket", () => {
  test("is its owner's alone, even in a data folder with a long path, and needs the key", async () => {
    const user = new User();
    user.home = join(user.home, "long".repeat(30));
    user.env.NAKSH_HOME = user.home;
    const { dir, hook } = await scene({ user });
    const [note] = notesOf(user);
    const { address } = JSON.parse(read(note));
    for (const path of [note, address, dirname(address)]) expect(statSync(path).mode & 0o077).toBe(0);
    const socket = connect(address);
    socket.write('"wrong"\n');
    expect(await textOf(socket)).toBe("");
    write(dir, BREAK_CART);
    expect(hook("edit")).toContain(CART);
  });

  test("of a suspended or killed server is passed over, and the memory outlives it", async () => {
    const { dir, user, hook, server } = await scene();
    hook("prompt");
    write(dir, BREAK_CART);
    expect(hook("edit")).toContain(CART);
    const closed = new Promise((done) => {
      server.client.onclose = done;
    });
    process.kill(server.pid, "SIGKILL");
    await closed;
    write(dir, BREAK_BILL);
    expect(hook("edit", {}, {})).toMatch(/1 new break:\n {2}bill\.py:2/);
    expect(readdirSync(join(user.home, "run/hooks"))).toEqual([]);

    const idle = await user.serve(scratch());
    await expect.poll(() => notesOf(user), { timeout: 20_000 }).toHaveLength(1);
    process.kill(idle.pid, "SIGSTOP");
    try {
      expect(hook("stop", {}, {})).toContain("2 breaks");
    } finally {
      process.kill(idle.pid, "SIGCONT");
    }
  });
});

test("a failure is silent, and its cause is logged without the input", async () => {
  const { dir, user, inputOf } = await scene({ hasServer: false });
  const cases = [
    ["", "not a JSON object"],
    ['{"private words', "not a JSON object"],
    ["[]", "not a JSON object"],
    [inputOf("edit", { session_id: 5 }), "names no conversation"],
    [inputOf("edit", { hook_event_name: "PreCompact" }), "names no event"],
    [inputOf("edit", { cwd: scratch() }), "not in a git repository"],
    [inputOf("edit", { cwd: repository(FILES) }), "not in a workspace"],
    [inputOf("edit"), "It takes --event", ["--colour"]],
    [inputOf("edit"), "nakshastramcp again", [], { NAKSH_ADDON: "none" }],
    [inputOf("edit"), "port is", [], { NAKSH_PORT: "many" }],
  ];
  write(dir, BREAK_CART);
  for (const [input, , args, env] of cases) expect(runHook(user, input, args, env)).toBe("");
  const log = user.log();
  for (const [, cause] of cases) expect(log).toContain(cause);
  expect(log).not.toContain("private words");
});

test("without a server, a first index is not begun", async () => {
  const user = new User();
  const dir = write(repository(FILES), BREAK_CART);
  write(user.home, { "registry.json": JSON.stringify({ version: 1, workspaces: [{ name: "shop", path: dir }] }) });
  const child = user.spawn("hook", "--event", "edit");
  child.stdin.end(JSON.stringify({ session_id: "one", cwd: dir }));
  expect(await Promise.all([textOf(child.stdout), once(child, "exit")])).toEqual(["", [0, null]]);
  expect(user.log()).toContain("has no index yet");
  expect(existsSync(join(user.home, "indexes"))).toBe(false);
});
