import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { names, project, read, repository, SHOP, scratch, User, write } from "./harness.js";

test("flags beat variables, which beat the file", async () => {
  const user = new User({ NAKSH_SNIPPET_LIMIT: "2", NAKSH_TOOLS: "mikk" });
  write(user.home, { "config.toml": 'snippet_limit = 1\ntools = "all"\nspeed = 1\n' });
  const { call, client } = await user.serve(repository(SHOP), ["start", "--tools", "core"]);
  expect((await call("deep_context", { query: "total" })).results).toHaveLength(2);
  expect((await client.listTools()).tools).toHaveLength(7);
  expect(user.run("list").stderr).toMatch(/Warning: speed in .*config\.toml is not a setting/);
});

test("a bad value names the setting, its source and what is allowed", () => {
  expect(new User({ NAKSH_SCORING_ALPHA: "7" }).run("list").stderr).toContain(
    'scoring_alpha is "7" (from NAKSH_SCORING_ALPHA) but must be a number from 0 to 1',
  );
});

test("scoring_alpha trades words against PageRank", async () => {
  const first = async (alpha) =>
    (
      await (
        await project(SHOP, { NAKSH_SCORING_ALPHA: alpha })
      ).call("deep_context", { query: "cart checkout and price" })
    ).symbols[0].file;
  expect([await first("1"), await first("0")]).toEqual(["src/cart/checkout.ts", "src/money/price.ts"]);
});

test("search_timeout_ms cuts a long search short, and says so", async () => {
  const words = Array.from({ length: 2500 }, (_, number) => `w${number}`).join(" ");
  const { call } = await project(
    Object.fromEntries(Array.from({ length: 200 }, (_, number) => [`${number}.txt`, words])),
    { NAKSH_SEARCH_TIMEOUT_MS: "1" },
  );
  expect((await call("deep_context", { query: words })).warning).toContain("search_timeout_ms");
});

test("the cache holds answers for search_cache_ttl_s, until a file changes", async () => {
  for (const [ttl, held] of [
    ["300", 1],
    ["0", 0],
  ]) {
    const { dir, call } = await project(
      { ...SHOP, "gift.py": "def voucher(): ..." },
      { NAKSH_SEARCH_CACHE_TTL_S: ttl },
    );
    const cached = async () => (await call("server_status")).workspaces[0].cached_answers;
    await call("deep_context", { query: "voucher" });
    expect(await cached()).toBe(held);
    write(dir, { "voucher.py": "def voucher(): ..." });
    expect((await call("deep_context", { query: "voucher" })).results).toHaveLength(2);
  }
});

test("debounce_ms delays background work, but never a call", async () => {
  const [eager, lazy] = [
    await project(SHOP, { NAKSH_DEBOUNCE_MS: "10" }),
    await project(SHOP, { NAKSH_DEBOUNCE_MS: "600000" }),
  ];
  for (const { call, dir } of [eager, lazy]) {
    await call("find_symbol", { name: "Cart" });
    write(dir, { "new.py": "def fresh(): ..." });
  }
  await expect.poll(() => eager.user.json("list").workspaces[0].files, { timeout: 30_000 }).toBe(7);
  expect(lazy.user.json("list").workspaces[0].files).toBeUndefined();
  expect(names((await lazy.call("find_symbol", { name: "fresh" })).symbols)).toEqual(["fresh"]);
});

test("mem_lru_size bounds the open workspaces", async () => {
  const user = new User({ NAKSH_MEM_LRU_SIZE: "1" });
  for (const name of ["one", "two"]) user.json("analyze", repository(SHOP, name));
  const { call } = await user.serve(scratch());
  for (const repo of ["one", "two"]) await call("find_symbol", { name: "Cart", repo });
  expect((await call("server_status")).workspaces.map(({ open }) => open)).toEqual([false, true]);
});

test("above mem_threshold_mb, caches are dropped and answers stay right", async () => {
  const { user, call } = await project(SHOP, { NAKSH_MEM_THRESHOLD_MB: "1", NAKSH_MEM_POLL_INTERVAL_S: "0.05" });
  await call("deep_context", { query: "cart" });
  await expect.poll(() => user.log(), { timeout: 30_000 }).toContain("above mem_threshold_mb");
  expect((await call("find_symbol", { name: "Cart" })).symbols).toHaveLength(1);
});

test("the core's events reach the log, at their level", async () => {
  const logAt = async (level) => {
    const { user, call, close } = await project(SHOP, { NAKSH_LOG_LEVEL: level });
    await call("search_codebase", { query: "privateWord" });
    await expect.poll(() => user.log(), { timeout: 30_000 }).toContain("Serving on stdio");
    await close();
    return user.log();
  };
  const loud = await logAt("DEBUG");
  expect(loud).toMatch(/DEBUG .* refresh\{root=.*\}: done swept=true/);
  expect(loud).toMatch(/DEBUG .* question\{name="search_codebase" root=.*\}: done failed=false/);
  expect(loud).not.toContain("privateWord");
  expect(await logAt("INFO")).not.toMatch(/refresh\{|question\{/);
});

test("logs rotate, obey log_level, and hold no query", async () => {
  const loud = await project(SHOP, {
    NAKSH_LOG_LEVEL: "DEBUG",
    NAKSH_LOG_MAX_BYTES: "300",
    NAKSH_LOG_BACKUP_COUNT: "2",
  });
  const quiet = await project(SHOP, { NAKSH_LOG_LEVEL: "ERROR" });
  const logs = join(loud.user.home, "logs");
  for (let round = 0; round < 600 && !existsSync(join(logs, "nakshastramcp2.log")); round++) {
    for (const { call } of [loud, quiet]) await call("find_symbol", { name: "privateWord" });
    await sleep(20);
  }
  for (const { close } of [loud, quiet]) await close();
  expect(readdirSync(logs).length).toBeLessThanOrEqual(3);
  expect(readdirSync(logs)).toContain("nakshastramcp2.log");
  expect(loud.user.log()).toContain("find_symbol took");
  expect(loud.user.log() + quiet.user.log()).not.toContain("privateWord");
  expect(quiet.user.log()).toBe("");
});

test("with no backups, a full log begins anew under its own name", async () => {
  const settings = { NAKSH_LOG_LEVEL: "DEBUG", NAKSH_LOG_MAX_BYTES: "2000", NAKSH_LOG_BACKUP_COUNT: "0" };
  const { call, user } = await project(SHOP, settings);
  const shown = () => user.log();
  await expect.poll(shown, { timeout: 30_000 }).toContain("Serving on stdio");
  const state = async () => {
    for (let round = 0; round < 5; round++) await call("find_symbol", { name: "Cart" });
    return { shown: shown(), files: readdirSync(join(user.home, "logs")) };
  };
  await expect.poll(state, { timeout: 30_000 }).toEqual({
    shown: expect.stringMatching(/^(?!.*Serving on stdio).*find_symbol took/s),
    files: ["nakshastramcp.log"],
  });
});

test("custom_languages and --config-lang map extensions", () => {
  const [user, dir] = [new User(), repository({ "a.pyx": "def one(): ...", "b.jsm": "function two() {}" })];
  write(user.home, { "config.toml": '[custom_languages]\n".pyx" = "python"\n' });
  expect(user.json("analyze", dir).symbols).toBe(1);
  expect(user.json("analyze", dir, "--config-lang", '{"jsm":"javascript"}').symbols).toBe(2);
  expect(user.run("analyze", dir, "--config-lang", ".x=cobol").stderr).toContain("provision");
});

test("the agent guide is added once, after a backup, unless agents_md is off", async () => {
  const dir = repository({ "AGENTS.md": "Mine.\r\n" });
  const start = async (env, ...flags) => (await new User(env).serve(dir, ["start", "-w", dir, ...flags])).close();
  await start({ NAKSH_AGENTS_MD: "false" });
  await start({}, "--no-agents-md");
  expect(read(dir, "AGENTS.md")).toBe("Mine.\r\n");
  for (const _ of [1, 2]) await start({});
  expect(read(dir, "AGENTS.md")).toMatch(
    /^Mine\.\r\n\r\n<!-- nakshastramcp:start -->\r\n[^<]*<!-- nakshastramcp:end -->\r\n$/,
  );
  expect(read(dir, "AGENTS_Backup.md")).toBe("Mine.\r\n");
});
