// The command `export`. What it writes is held in `crates/engine/tests/graph/scip.rs`.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository, SHOP, scratch, User } from "./harness.js";

test("a project that was never indexed is exported", () => {
  const out = join(scratch(), "new", "shop.scip");
  const written = new User().json("export", repository(SHOP), "--format", "scip", "--out", out);
  expect(written).toMatchObject({ file: out, documents: 4 });
  expect(statSync(out).size).toBeGreaterThan(1000);
});

test("a bad format or file is an error that leaves nothing behind", () => {
  const user = new User();
  user.cwd = repository(SHOP);
  const before = readdirSync(user.cwd);
  for (const [args, message] of [
    [["--format", "lsif"], /--format is "lsif". It must be scip/],
    [["--out", "src"], /src could not be written: it is a folder/],
    [["--out", "README.md/index.scip"], /index.scip could not be written: .*Give --out/],
    [["--out", ".git/index"], /leads into git's own files/],
  ]) {
    expect(user.run("export", ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  }
  expect(readdirSync(user.cwd)).toEqual(before);
});
