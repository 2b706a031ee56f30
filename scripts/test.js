// Runs the Rust tests, then those that drive the built command, and ends with one line of totals.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, hostTarget, installBrowser, root } from "./steps.js";

await build("debug");
installBrowser();
const totals = { passed: 0, failed: 0 };

/**
 * A runner that fails without a failing test, as on a compile error, counts as one failure.
 * @param {number | null} status
 * @param {number} passed
 * @param {number} failed
 */
function count(status, passed, failed) {
  totals.passed += passed;
  totals.failed += failed || Number(status !== 0);
}

// napi builds for an explicit target. The same one here lets both share what is compiled.
const cargoArgs = ["test", "--workspace", "--lib", "--tests", "--locked", "--no-fail-fast", "--target", hostTarget()];
const cargo = spawnSync("cargo", cargoArgs, {
  cwd: root,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
  maxBuffer: 2 ** 28,
});
console.log(cargo.stdout);
const results = [...cargo.stdout.matchAll(/^test result: \w+\. (\d+) passed; (\d+) failed/gm)];
const sum = (/** @type {number} */ group) => results.reduce((total, result) => total + Number(result[group]), 0);
count(cargo.status, sum(1), sum(2));

const folder = mkdtempSync(join(tmpdir(), "naksh-results-"));
const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${join(folder, "vitest.json")}`];
const vitest = spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...reporters], {
  cwd: root,
  stdio: "inherit",
});
try {
  const report = JSON.parse(readFileSync(join(folder, "vitest.json"), "utf8"));
  count(vitest.status, report.numPassedTests, report.numFailedTests);
} catch {
  count(1, 0, 0);
}
rmSync(folder, { recursive: true });

console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = Number(totals.failed > 0);
