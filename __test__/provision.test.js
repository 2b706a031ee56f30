import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { isPosix, names, ROOT, repository, scratch, User, write } from "./harness.js";

const folder = scratch();

function compile(name, ...sources) {
  execFileSync("cc", ["-shared", "-fPIC", "-I", dirname(sources[0]), "-o", join(folder, `${name}.so`), ...sources]);
  return join(folder, `${name}.so`);
}

const fromText = (name, code) => compile(name, join(write(folder, { [`${name}.c`]: code }), `${name}.c`));

describe.runIf(isPosix)("provision", () => {
  const libraries = {};
  beforeAll(() => {
    const { packages } = JSON.parse(
      execFileSync("cargo", ["metadata", "--locked", "--format-version=1"], { cwd: ROOT, maxBuffer: 2 ** 28 }),
    );
    for (const name of ["go", "lua"]) {
      const sources = join(
        dirname(packages.find((crate) => crate.name === `tree-sitter-${name}`).manifest_path),
        "src",
      );
      libraries[name] = compile(
        name,
        ...["parser.c", "scanner.c"].map((file) => join(sources, file)).filter((path) => existsSync(path)),
      );
    }
    // Lua's grammar under other names: one of ours, and one that we do not know.
    for (const name of ["dart", "moon"]) {
      const code = `void *tree_sitter_lua(void); void *tree_sitter_${name}(void) { return tree_sitter_lua(); }`;
      libraries[name] = compile(name, join(write(folder, { [`${name}.c`]: code }), `${name}.c`), libraries.lua);
    }
  });

  test("Go replaces the built-in grammar and keeps its rules", () => {
    const user = new User();
    expect(user.run("provision", "--lang", "go", "--lib", libraries.go).stdout).toMatch(
      /built-in rules[\s\S]*\[custom_languages\]/,
    );
    const { edges } = user.graph(repository({ "a.go": "package a\nfunc f() {}\nfunc g() { f() }\n" }));
    expect(edges.filter(({ type }) => type === "CALLS")).toMatchObject([{ source: "a.go:g", target: "a.go:f" }]);
  });

  test.each(["moon", "dart"])("a grammar for %s that has no rules gives symbols by node names", (name) => {
    const user = new User();
    const dir = repository({ [`a.${name}`]: "function greet() end\n", [`b.${name}`]: "greet()\n" });
    user.json("provision", "--lang", name, "--lib", libraries[name], "--ext", name);
    const { nodes, edges } = user.graph(dir);
    expect(names(nodes)).toContain("greet");
    expect(edges.filter(({ type }) => type === "CALLS")).toEqual([]);
  });

  test("a grammar gives symbols by our rules or by a query", () => {
    const [user, dir] = [new User(), repository({ "a.lua": "function greet() end\nlocal limit = 1\n" })];
    user.json("provision", "--lang", "lua", "--lib", libraries.lua, "--ext", "lua");
    expect(names(user.graph(dir).nodes)).toContain("greet");
    write(folder, { "tags.scm": "(variable_list name: (identifier) @name) @definition.constant" });
    user.json(
      "provision",
      "--lang",
      "lua",
      "--lib",
      libraries.lua,
      "--ext",
      ".lua",
      "--query",
      join(folder, "tags.scm"),
    );
    expect(names(user.graph(dir).nodes)).toEqual(["a.lua", "limit"]);
  });

  test.each([
    [
      "is corrupt",
      () => [join(write(folder, { "junk.so": "junk" }), "junk.so")],
      /not a library that this system can load/,
    ],
    ["crashes", () => [fromText("crash", "void *tree_sitter_lua(void) { __builtin_trap(); }")], /crashed/],
    ["lacks the symbol", () => [libraries.go], /it has no symbol tree_sitter_lua/],
    [
      "has the wrong ABI",
      () => [fromText("old", "static unsigned language[99] = {3}; void *tree_sitter_lua(void) { return language; }")],
      /its ABI version is 3,/,
    ],
    [
      "has a bad query",
      () => [libraries.lua, "--query", join(write(folder, { "bad.scm": "(no_such_node) @name" }), "bad.scm")],
      /its query does not compile.*no_such_node/,
    ],
  ])("a library that %s changes nothing", (_, args, cause) => {
    const user = new User();
    expect(user.run("provision", "--lang", "lua", "--lib", ...args())).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(cause),
    });
    expect(existsSync(join(user.home, "grammars"))).toBe(false);
  });

  test("a language that is named query is not taken for a bad query", () => {
    const { stderr } = new User().run("provision", "--lang", "query", "--lib", libraries.go, "--ext", "scm");
    expect(stderr).toContain("it has no symbol tree_sitter_query");
    expect(stderr).not.toContain("Correct the query");
  });
});
