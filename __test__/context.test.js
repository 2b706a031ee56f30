import { cpSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { beforeAll, describe, expect, test } from "vitest";
import { freePort, project, ROOT, read, SHOP, scratch, User, write } from "./harness.js";

test("maxTokens cuts an answer's lists until it fits", async () => {
  const callers = Array.from({ length: 60 }, (_, n) => `def q${n}_zx(): price()\n`).join("");
  const { call } = await project({ "a.py": `def price(): ...\n${callers}` });
  for (const maxTokens of [500, 1500]) {
    const answer = await call("impact", { target: "price", maxTokens });
    expect(countTokens(answer.raw)).toBeLessThanOrEqual(maxTokens);
    expect(countTokens(answer.raw)).toBeGreaterThan(maxTokens / 2);
    expect(answer.by_depth["1_total"]).toBe(60);
  }
});

describe("query_context", () => {
  let shop;
  beforeAll(async () => {
    shop = await project(SHOP);
  });
  const ask = (args) => shop.call("query_context", { question: "checkout", ...args });

  test("grows from the hit along the graph, as far as maxHops", async () => {
    expect((await ask()).text).toMatch(/return cart\.total\(\)[\s\S]*Math\.round/);
    expect((await ask({ maxHops: 1 })).text).not.toContain("Math.round");
    expect((await ask({ exactOnly: true })).text).not.toContain("reduce");
  });

  test("has three formats", async () => {
    const starts = await Promise.all(
      ["generic", "claude", "compact"].map(async (provider) => (await ask({ provider })).text.slice(0, 8)),
    );
    expect(starts).toEqual(["## src/c", "<code fi", "src/cart"]);
  });

  test("obeys its focus and its required terms", async () => {
    expect((await ask({ question: "total", focusFile: "src/money/price.ts" })).text).toMatch(
      /^## src\/money\/price\.ts/,
    );
    expect((await ask({ question: "total", focusModule: "src/money" })).text).toMatch(/^## src\/money\/price\.ts/);
    expect((await ask({ question: "total", requiredTerms: ["anything"], exactOnly: true })).bodies).toBe(1);
    expect((await ask({ question: "checkout zebra", requireAllKeywords: true })).warning).toContain("nearest");
    expect((await ask({ question: "checkout zebra", minKeywordMatches: 2, failFast: true })).status).toBe("not_found");
    expect((await ask({ strict: true, requiredTerms: ["zebra"], autoFallback: false })).status).toBe("not_found");
  });

  test("never exceeds its budget, as a real tokenizer counts", async () => {
    let state = 7;
    const noise = (alphabet) =>
      Array.from({ length: 60 }, () => {
        state = (state * 48_271) % 2_147_483_647;
        return alphabet[state % alphabet.length];
      }).join("");
    const alphabets = [
      "abcdefghijklmnopqrstuvwxyz",
      "aAbB0123456789+/xyzQ",
      "龘靐齉爩鱻麤",
      "🧬🪐🫠🦑",
      "!$%&*+-/<=>?@^|~",
      "etaoinsr",
      "a 1\t",
    ].map((text) => [...text]);
    const odd = alphabets.map((alphabet, kind) => [
      `odd${kind}.py`,
      Array.from(
        { length: 60 },
        (_, n) => `def noise${kind}_${n}():\n${Array.from({ length: 6 }, () => `    "${noise(alphabet)}"\n`).join("")}`,
      ).join(""),
    ]);
    const own = ["src/tools", "crates/search/src"].flatMap((folder) =>
      readdirSync(join(ROOT, folder))
        .filter((name) => name.includes("."))
        .map((name) => [name, read(ROOT, folder, name)]),
    );
    const { call } = await project(Object.fromEntries([...odd, ...own]));
    for (const question of [
      ...alphabets.map((_, kind) => `noise${kind}`),
      "how are arguments checked?",
      "rank files by their terms",
    ]) {
      for (const [tokenBudget, provider] of [
        [256, "claude"],
        [700, "generic"],
        [2000, "compact"],
        [6000, "generic"],
      ]) {
        const answer = await call("query_context", { question, tokenBudget, provider });
        expect(countTokens(answer.raw), `${question} in ${tokenBudget}`).toBeLessThanOrEqual(tokenBudget);
        if (tokenBudget === 6000) expect(answer.bodies).toBeGreaterThan(1);
      }
    }
  });

  test("get_session_context is a short brief", async () => {
    write(
      shop.dir,
      Object.fromEntries(
        Array.from({ length: 200 }, (_, n) => [`folder${n}/a_rather_long_file_name_${n}.py`, `def f${n}(): ...`]),
      ),
    );
    const brief = await shop.call("get_session_context");
    expect(brief).toMatchObject({
      project: "shop",
      branch: "main",
      uncommitted_total: 200,
      recent_commits: [expect.stringContaining("First")],
    });
    expect([brief.entry_points[0].name, brief.hub_files[0]]).toEqual(["main", "src/money/price.ts"]);
    expect(countTokens(brief.raw)).toBeLessThan(1500);
  });
});

describe("models", () => {
  // The real models, in the standard cache.
  const real = { HF_HUB_CACHE: process.env.HF_HUB_CACHE ?? "", NAKSH_RERANK_TIMEOUT_MS: "60000" };
  const FILES = {
    ...SHOP,
    "car.py": "class Car: ...\nclass Vehicle: ...",
    "fruit.py": "def banana(): ...",
    "song.py": "def melody(): ...",
  };
  let folders;
  beforeAll(() => {
    folders = Object.fromEntries(
      new User(real).json("models", "pull").models.map(({ role, folder }) => [role, folder]),
    );
  });

  test("the embedder finds what shares no word, and the reranker runs when it may", async () => {
    const { call } = await project(FILES, real);
    expect((await call("deep_context", { query: "automobile" })).results[0].file).toBe("car.py");
    expect((await call("deep_context", { query: "qzxjvk" })).results).toEqual([]);
    expect(await call("deep_context", { query: "round a price" })).toMatchObject({
      reranked: true,
      results: expect.toSatisfy((hits) => hits[0].file === "src/money/price.ts"),
    });
    expect((await call("deep_context", { query: "round a price", rerank: false })).reranked).toBe(false);
    const hurried = await project(FILES, { ...real, NAKSH_RERANK_TIMEOUT_MS: "0" });
    expect((await hurried.call("deep_context", { query: "round a price" })).reranked).toBe(false);
  });

  test("a folder serves as a model, and a damaged one leaves search working", async () => {
    const copy = scratch();
    cpSync(folders.reranker, copy, { recursive: true, dereference: true });
    const env = { NAKSH_MODEL_NAME: copy, NAKSH_EMBEDDING_MODEL: "none", NAKSH_RERANK_TIMEOUT_MS: "60000" };
    const whole = await project(FILES, env);
    expect((await whole.call("deep_context", { query: "price" })).reranked).toBe(true);
    await whole.close();
    truncateSync(join(copy, "model.safetensors"), 1_000_000);
    const { call } = await project(FILES, env);
    expect(await call("deep_context", { query: "price" })).toMatchObject({
      reranked: false,
      note: expect.stringContaining("damaged"),
      results: expect.toSatisfy((hits) => hits.length > 0),
    });
    expect((await call("server_status")).models[copy]).toContain("damaged");
  });

  test("a server downloads in the background, and a broken download counts for nothing", async () => {
    let [isBroken, requests] = [true, 0];
    const port = await freePort();
    const hub = createServer(({ url }, response) => {
      requests++;
      const bytes = readFileSync(join(folders.reranker, url.split("/").at(-1)));
      response.writeHead(200, { "content-length": bytes.length, "x-repo-commit": "abc123" });
      if (isBroken && url.endsWith("safetensors")) response.write(bytes.subarray(0, 999), () => response.destroy());
      else response.end(bytes);
    }).listen(Number(port), "127.0.0.1");
    const env = {
      HF_ENDPOINT: `http://127.0.0.1:${port}`,
      HF_HUB_CACHE: scratch(),
      HF_TOKEN: "",
      NAKSH_EMBEDDING_MODEL: "none",
      NAKSH_RERANK_TIMEOUT_MS: "60000",
    };
    const forbidden = await project(FILES, env);
    const byDefault = await project(FILES, { ...env, NAKSH_DOWNLOAD_MODELS: "" });
    expect(Object.values((await byDefault.call("server_status")).models)).toEqual(["not installed"]);
    const broken = await project(FILES, { ...env, NAKSH_DOWNLOAD_MODELS: "true" });
    await expect.poll(() => broken.user.run("logs").stdout, { timeout: 30_000 }).toContain("could not be downloaded");
    expect((await broken.call("deep_context", { query: "price" })).note).toContain("without the reranker");
    expect(requests).toBe(4);
    isBroken = false;
    await project(FILES, { ...env, NAKSH_DOWNLOAD_MODELS: "true" });
    await expect
      .poll(async () => (await forbidden.call("deep_context", { query: "price" })).reranked, { timeout: 30_000 })
      .toBe(true);
    hub.close();
  });
});
