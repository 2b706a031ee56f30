import { execFileSync, execSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { isLinux, ROOT, read, repository, SHOP, scratch, User } from "./harness.js";

test("the reference pages are current", () => {
  expect(execFileSync(process.execPath, ["scripts/docs.js", "--check"], { cwd: ROOT, encoding: "utf8" })).toBe("");
});

test("the engine's requests are those of the tool table", () => {
  expect(execFileSync(process.execPath, ["scripts/requests.js", "--check"], { cwd: ROOT, encoding: "utf8" })).toBe("");
});

test("the manual names every setting", () => {
  const keys = [
    .../SETTINGS = \{([^}]*)\}/.exec(read(ROOT, "src/config/settings.ts"))[1].matchAll(/^ {2}(\w+):/gm),
  ].map(([, key]) => key);
  expect(keys.length).toBeGreaterThan(20);
  expect(keys.filter((key) => !read(ROOT, "docs/settings.md").includes(key))).toEqual([]);
});

test.runIf(isLinux)(
  "the tarballs install and work elsewhere, with no Rust and no scripts",
  { timeout: 600_000 },
  () => {
    const [tarballs, prefix, dir] = [scratch(), scratch(), repository(SHOP)];
    execFileSync(process.execPath, ["scripts/pack.js", tarballs, "--addon", join(ROOT, "native/debug/naksh.node")], {
      cwd: ROOT,
      stdio: "pipe",
    });
    expect(readdirSync(tarballs)).toHaveLength(2);
    const { NAKSH_ADDON, ...env } = {
      ...new User().env,
      PATH: `${prefix}/bin:${dirname(process.execPath)}:/usr/bin:/bin`,
    };
    const shell = (command) => execSync(command, { cwd: dir, env, encoding: "utf8", stdio: "pipe" });
    shell(`npm install --global --ignore-scripts --no-audit --prefix '${prefix}' '${tarballs}'/*.tgz`);
    expect(shell("nakshastramcp analyze && naksh refs roundPrice")).toContain("src/cart/cart.ts:7  call");
    expect(shell("naksh test-tools")).toContain("20 passed, 0 failed");
    const installed = join(prefix, "lib/node_modules");
    expect(read(installed, "nakshastramcp/THIRD_PARTY_LICENSES.txt")).toMatch(
      /gitleaks[\s\S]*tantivy[\s\S]*clipanion|gitleaks[\s\S]*clipanion[\s\S]*tantivy/,
    );
    expect(existsSync(join(installed, "nakshastramcp/native"))).toBe(false);
    rmSync(join(installed, "nakshastramcp/node_modules"), { recursive: true });
    expect(() => shell(`naksh call cypher '{"query": "RETURN 1"}'`)).toThrow(/npm install --global @ladybugdb/);
    rmSync(
      join(
        installed,
        readdirSync(installed).find((name) => name.startsWith("nakshastramcp-")),
      ),
      { recursive: true },
    );
    expect(() => shell("naksh list")).toThrow(/is not installed/);
  },
);
