// Links between workspaces, asked for with `repo: "*"`.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, git, repository, scratch, User, write } from "./harness.js";

const ALL = { repo: "*" };
const rows = (items = []) => items.map(({ workspace, file, line }) => `${workspace} ${file}:${line}`);
const steps = (items = []) => items.map(({ workspace, name }) => `${workspace} ${name}`);

/** A repository for each entry, side by side and all registered, and a server in the first. */
async function workspaces(projects) {
  const user = new User();
  const parent = scratch();
  const dirs = {};
  for (const [name, files] of Object.entries(projects)) {
    dirs[name] = join(parent, name);
    cpSync(repository(files, name), dirs[name], { recursive: true });
    user.json("analyze", dirs[name]);
  }
  const { call } = await user.serve(Object.values(dirs)[0]);
  const uses = (symbol_name, more = {}) => call("find_references", { symbol_name, ...ALL, ...more });
  return { ...dirs, user, call, uses, changes: (more = {}) => call("detect_changes", { ...ALL, ...more }) };
}

const LIB = {
  "package.json": '{"name": "@acme/money", "version": "1.2.0", "main": "dist/index.js"}',
  "src/index.ts": 'export { round as roundPrice } from "./round";\nexport * from "./ledger";\n',
  "src/round.ts": "export function round(price: number): number {\n  return Math.round(price);\n}\n",
  "src/ledger.ts": `import { round } from "./round";
export class Ledger {
  total(): number {
    return round(1);
  }
}
export function openLedger(): Ledger {
  return new Ledger();
}
`,
};
const APP = {
  "package.json": '{"dependencies": {"@acme/money": "^1.0.0"}, "devDependencies": {"vitest": "4"}}',
  "src/money.ts": 'export { roundPrice as tidy, openLedger } from "@acme/money";\n',
  "src/cart.ts": `import { openLedger, tidy } from "./money";
export function price() {
  return tidy(2.5);
}
export function sum() {
  return openLedger().total();
}
export function checkout() {
  return price();
}
`,
  "src/cart.test.ts": 'import { checkout } from "./cart";\nit("checks out", () => {\n  checkout();\n});\n',
};
const STRANGER = {
  "package.json": '{"dependencies": {"lodash": "4"}}',
  "index.ts": 'import { round } from "lodash";\nround(1);\nexport const guess = (it: any) => it.total();\n',
};

test("references cross re-exports, aliases and members, and never a mere name", async () => {
  const { uses, call, app } = await workspaces({ lib: LIB, app: APP, stranger: STRANGER });
  const round = await uses("round");
  expect(rows(round.references)).toEqual([
    "app src/cart.ts:1",
    "app src/cart.ts:3",
    "app src/money.ts:1",
    "lib src/index.ts:1",
    "lib src/ledger.ts:1",
    "lib src/ledger.ts:4",
  ]);
  expect(round).toMatchObject({ symbol: { workspace: "lib" }, possible: [], complete: true });
  expect(round.by_workspace).toEqual([
    { workspace: "app", references: 3 },
    { workspace: "lib", references: 3 },
  ]);
  const page = await uses("round", { limit: 2, offset: 2 });
  expect([rows(page.references), page.references_total]).toEqual([["app src/money.ts:1", "lib src/index.ts:1"], 6]);
  expect(await uses("round", { limit: 1 })).toMatchObject({ references: [{ line: 1 }], references_total: 6 });
  expect(await uses("Ledger.total")).toMatchObject({ references: [{ workspace: "app", line: 6 }], complete: true });

  write(app, { "src/loose.ts": "export const guess = (it: any) => it.total();\n" });
  const total = await uses("Ledger.total");
  expect([rows(total.possible), total.complete]).toEqual([["app src/loose.ts:1"], false]);

  const alone = await call("find_references", { symbol_name: "round" });
  expect(alone.raw).not.toMatch(/workspace|cart/);
});

test("an installed copy changes nothing", async () => {
  const installed = {
    ".gitignore": "node_modules\n",
    "node_modules/@acme/money/package.json": '{"name": "@acme/money", "types": "index.d.ts"}',
    "node_modules/@acme/money/index.d.ts": "export declare function roundPrice(price: number): number;\n",
  };
  const { uses, lib, changes } = await workspaces({ lib: LIB, app: { ...APP, ...installed } });
  expect(rows((await uses("round")).references)).toContain("app src/cart.ts:3");
  edit(lib, "src/index.ts", "roundPrice", "roundUp");
  expect(rows((await changes()).breaks)).toContain("app src/money.ts:1");
});

test("impact goes on through the other repository's callers, and back", async () => {
  const { call } = await workspaces({ lib: LIB, app: APP, stranger: STRANGER });
  const up = await call("impact", { target: "round", ...ALL });
  expect(steps(up.by_depth[1])).toEqual(expect.arrayContaining(["app price", "lib total"]));
  expect(steps(up.by_depth[2]).sort()).toEqual(["app checkout", "app sum"]);
  expect(up).toMatchObject({ target: { workspace: "lib" }, epistemic: "exact", impacted_count: 6 });
  expect(up.tests).toMatchObject([{ workspace: "app", name: "checks out" }]);
  const down = await call("impact", { target: "sum", direction: "downstream", ...ALL });
  expect(steps(down.by_depth[1]).sort()).toEqual(["lib openLedger", "lib total"]);
  expect(down.by_depth[1][0]).toMatchObject({ line: 6, line_in: "{app}/src/cart.ts" });
  expect(steps(down.by_depth[2])).toContain("lib round");
});

test("a change names what it breaks elsewhere, until that is mended", async () => {
  const { lib, app, changes, call, user } = await workspaces({ lib: LIB, app: APP, stranger: STRANGER });
  expect(await changes()).toMatchObject({ breaks: [], risk_level: "none" });

  edit(lib, "src/round.ts", "Math.round", "Math.ceil");
  const harmless = await changes();
  expect([harmless.breaks, harmless.possible_breaks]).toEqual([[], undefined]);
  expect(harmless.test_commands).toMatchObject([{ workspace: "app", folder: app }]);

  edit(lib, "src/round.ts", "price: number", "price: number, digits: number");
  const broken = await changes();
  expect(rows(broken.breaks).sort()).toEqual(["app src/cart.ts:3", "lib src/ledger.ts:4"]);
  expect(broken).toMatchObject({ risk_level: "high", changed_symbols: [{ workspace: "lib", name: "round" }] });
  expect(broken.summary).toMatchObject({ changed_files: 1, changed_count: 1 });
  expect((await call("detect_changes")).breaks).toHaveLength(1);
  const printed = user.run("changes", "-w", "*", "--fail-on", "breaks");
  expect([printed.status, printed.stdout]).toEqual([1, expect.stringContaining("app: src/cart.ts:3")]);
  expect((await changes({ scope: "staged" })).breaks).toEqual([]);

  edit(app, "src/cart.ts", "2.5", "2.5, 1");
  expect(rows((await changes()).breaks)).toEqual(["lib src/ledger.ts:4"]);
  git(lib, "checkout", ".");
  expect(rows((await changes()).breaks)).toEqual(["app src/cart.ts:3"]);
  git(app, "checkout", ".");

  rmSync(join(lib, "src/ledger.ts"));
  expect(rows((await changes()).breaks)).toContain("app src/money.ts:1");
  git(lib, "checkout", ".");
  edit(lib, "package.json", "money", "cash");
  expect(rows((await changes()).breaks)).toContain("app src/money.ts:1");
});

const pom = (artifact, more = "") =>
  `<project><groupId>com.acme</groupId><artifactId>${artifact}</artifactId><version>1.0</version>${more}</project>`;
const JAVA_LIB = {
  "src/main/java/com/acme/money/Ledger.java":
    "package com.acme.money;\npublic class Ledger {\n  public int total(int a) { return a; }\n}\n",
};
const JAVA_APP = {
  "src/main/java/shop/Cart.java":
    "package shop;\nimport com.acme.money.Ledger;\nclass Cart {\n  int sum() { return new Ledger().total(1); }\n}\n",
};
const PYTHON_APP = {
  "cart.py": "import money as m\n\ndef add():\n    return m.Ledger().total(1)\n",
};
const PYTHON_LEDGER = "class Ledger:\n    def total(self, a):\n        return a\n";

/** In each, line 4 of the application's last file calls `Ledger.total` of the library's last file. */
const ECOSYSTEMS = {
  "npm, by an alias": [
    { "package.json": '{"name": "money"}', "index.js": "export class Ledger {\n  total(a) {}\n}\n" },
    {
      "package.json": '{"dependencies": {"cash": "npm:money@*"}}',
      "cart.js": 'import * as cash from "cash";\n\nconst ledger = new cash.Ledger();\nledger.total(1);\n',
    },
  ],
  Python: [
    {
      "pyproject.toml": '[project]\nname = "Acme_Money"\n',
      "src/money/__init__.py": "from .ledger import Ledger\n",
      "src/money/ledger.py": PYTHON_LEDGER,
    },
    { "requirements.txt": "acme-money>=1\n", ...PYTHON_APP },
  ],
  "Python, by a path": [
    { "setup.py": "setup(name='money')\n", "python/money/__init__.py": PYTHON_LEDGER },
    { "requirements.txt": "-e ../lib\n", ...PYTHON_APP },
  ],
  Go: [
    {
      "go.mod": "module example.com/money\n",
      "books/ledger.go": "package books\ntype Ledger struct{}\nfunc (l Ledger) Total(a int) int { return a }\n",
    },
    {
      "go.mod": "module example.com/shop\nrequire example.com/money v1.0.0\n",
      "cart.go":
        'package shop\nimport b "example.com/money/books"\nfunc Sum(l b.Ledger) int {\n\treturn l.Total(1)\n}\n',
    },
  ],
  Cargo: [
    {
      "Cargo.toml": '[package]\nname = "acme-money"\nversion = "1.0.0"\n',
      "src/lib.rs": "mod ledger;\npub use ledger::Ledger;\n",
      "src/ledger.rs": "pub struct Ledger;\nimpl Ledger {\n    pub fn total(&self, a: u32) -> u32 { a }\n}\n",
    },
    {
      "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\ncash = { package = "acme-money", path = "../lib" }\n',
      "src/lib.rs": "use cash::Ledger;\n\npub fn sum(ledger: &Ledger) -> u32 {\n    ledger.total(1)\n}\n",
    },
  ],
  Maven: [
    { "pom.xml": pom("money"), ...JAVA_LIB },
    {
      "pom.xml": pom(
        "shop",
        "<dependencies><dependency><groupId>com.acme</groupId><artifactId>money</artifactId></dependency></dependencies>",
      ),
      ...JAVA_APP,
    },
  ],
  Gradle: [
    { "settings.gradle": "rootProject.name = 'money'\n", "build.gradle": "group = 'com.acme'\n", ...JAVA_LIB },
    { "build.gradle.kts": 'dependencies {\n  implementation("com.acme:money:1.0")\n}\n', ...JAVA_APP },
  ],
  Swift: [
    {
      "Package.swift": 'let package = Package(name: "Money", targets: [.target(name: "Money")])\n',
      "Sources/Money/Ledger.swift": "public struct Ledger {\n  public func total(_ a: Int) -> Int { a }\n}\n",
    },
    {
      "Package.swift":
        'let package = Package(name: "Shop", dependencies: [.package(url: "https://example.com/money.git", from: "1.0.0")], targets: [.target(name: "Shop")])\n',
      "Sources/Shop/Cart.swift": "import Money\n\nfunc sum(ledger: Ledger) -> Int {\n  return ledger.total(1)\n}\n",
    },
  ],
  NuGet: [
    {
      "Acme.Money.csproj": "<Project></Project>",
      "Ledger.cs": "namespace Acme.Money;\npublic class Ledger {\n  public int Total(int a) { return a; }\n}\n",
    },
    {
      "Shop.csproj":
        '<Project><ItemGroup><PackageReference Include="Acme.Money" Version="1.0" /></ItemGroup></Project>',
      "Cart.cs": "using Acme.Money;\nnamespace Shop;\nclass Cart {\n  int Sum(Ledger l) { return l.Total(1); }\n}\n",
    },
  ],
  Composer: [
    {
      "composer.json": '{"name": "acme/money"}',
      "src/Ledger.php": "<?php\nnamespace Acme;\nclass Ledger {\n  public function total($a) {}\n}\n",
    },
    {
      "composer.json": '{"require": {"acme/money": "*"}}',
      "cart.php": "<?php\nuse Acme\\Ledger;\nfunction sum(Ledger $ledger) {\n  return $ledger->total(1);\n}\n",
    },
  ],
  RubyGems: [
    { "money.gemspec": "", "lib/money.rb": "class Ledger\n  def total(a)\n  end\nend\n" },
    { Gemfile: 'gem "money"\n', "cart.rb": 'require "money"\n\ndef sum\n  Ledger.new.total(1)\nend\n' },
  ],
};

test.each(Object.entries(ECOSYSTEMS))("a package of %s is linked", async (_, [library, application]) => {
  const { uses, changes, lib } = await workspaces({ lib: library, app: application });
  const [path, text] = Object.entries(library).at(-1);
  const [name] = /total/i.exec(text);
  const use = [`app ${Object.keys(application).at(-1)}:4`];
  const found = await uses(`Ledger.${name}`);
  expect([rows(found.references), found.complete]).toEqual([use, true]);
  edit(lib, path, name, `${name}Due`);
  expect(rows((await changes()).breaks)).toEqual(use);
});

test.each([
  ["no manifest requires it", "{}", {}, /no manifest of app requires/],
  ["another major version is asked for", '{"dependencies": {"@acme/money": "^2.0.0"}}', {}, /lib is at 1.2.0/],
  ["it is taken from another folder", '{"dependencies": {"@acme/money": "file:../old"}}', {}, /from \.\.\/old/],
  ["two publish it", APP["package.json"], { fork: { ...LIB, "src/round.ts": "export function round() {}" } }, /each/],
])("uses are only possible where %s", async (_, manifest, more, why) => {
  const { uses, changes, lib } = await workspaces({ ...more, lib: LIB, app: { ...APP, "package.json": manifest } });
  const found = await uses("lib:round");
  expect(rows(found.references).filter((row) => row.startsWith("app"))).toEqual([]);
  expect(found.possible).toContainEqual(expect.objectContaining({ line: 3, why: expect.stringMatching(why) }));
  expect(found.complete).toBe(false);
  edit(lib, "src/index.ts", "roundPrice", "roundUp");
  const { breaks, possible_breaks } = await changes();
  expect([breaks, rows(possible_breaks)]).toEqual([[], expect.arrayContaining(["app src/money.ts:1"])]);
});

test("a package is followed through another that passes it on", async () => {
  const kit = {
    "package.json": '{"name": "kit", "dependencies": {"@acme/money": "1"}}',
    "index.ts": 'export { Ledger as Book } from "@acme/money";\n',
  };
  const app = {
    "package.json": '{"dependencies": {"kit": "*"}}',
    "main.ts":
      'import { Book } from "kit";\nnew Book().total();\nexport class Mine extends Book {\n  total() {\n    return 0;\n  }\n}\n',
  };
  const { uses, call } = await workspaces({ lib: LIB, kit, app });
  expect(rows((await uses("Ledger.total")).references)).toEqual(["app main.ts:2"]);
  expect(rows((await uses("Mine.total")).possible)).toEqual(["app main.ts:2"]);
  const { by_depth } = await call("impact", { target: "Ledger.total", ...ALL });
  expect(by_depth[1]).toContainEqual(expect.objectContaining({ workspace: "app", relation_type: "METHOD_OVERRIDES" }));
  const { status, candidates } = await uses("total");
  expect([status, candidates.map(({ id }) => id)]).toEqual([
    "ambiguous",
    ["lib:src/ledger.ts:Ledger.total", "app:main.ts:Mine.total"],
  ]);
});

test("an import by a path out of the repository is possible", async () => {
  const app = { "main.ts": 'import { round } from "../lib/src/round";\nround(1);\n' };
  const { uses, changes, lib } = await workspaces({ lib: LIB, app });
  expect(rows((await uses("round")).possible)).toEqual(["app main.ts:1", "app main.ts:2"]);
  edit(lib, "src/round.ts", "function round", "function tidy");
  expect(rows((await changes()).possible_breaks)).toContain("app main.ts:2");
});

test("a language whose packages are not read gets no all-clear", async () => {
  const { uses, changes, lib } = await workspaces({
    lib: { "money.c": "int round_price(int a) { return a; }\n" },
    app: { "main.c": "#include <money.h>\nint main() { return round_price(1); }\n" },
  });
  expect(await uses("round_price")).toMatchObject({ complete: false, warning: expect.stringContaining("app may use") });
  edit(lib, "money.c", "round_price", "tidy");
  expect(rows((await changes()).possible_breaks)).toEqual(["app main.c:2"]);
});

const API = {
  "requirements.txt": "fastapi\n",
  "main.py": `from fastapi import FastAPI
app = FastAPI()

def load(id):
    return id

@app.get("/api/orders/{id}")
def order(id: int):
    return load(id)
`,
};
const WEB = {
  "orders.ts": `export function fetchOrder(id: number) {
  return fetch(\`/api/orders/\${id}\`);
}
export function page() {
  return fetchOrder(1);
}
export function elsewhere() {
  return fetch("https://orders.example.org/api/orders/1");
}
`,
};

test("a route is linked to the requests of other repositories", async () => {
  const { uses, changes, call, api, user } = await workspaces({ api: API, web: WEB });
  const found = await uses("order");
  expect([rows(found.references), rows(found.possible)]).toEqual([["web orders.ts:2"], ["web orders.ts:8"]]);
  const { by_depth } = await call("impact", { target: "load", minConfidence: 0.6, ...ALL });
  expect(Object.values(by_depth).map(steps)).toEqual([["api order"], ["web fetchOrder"], ["web page"]]);
  const down = await call("impact", { target: "fetchOrder", direction: "downstream", ...ALL });
  expect(Object.values(down.by_depth).map(steps)).toEqual([["api order"], ["api load", "api app"]]);

  edit(api, "main.py", "/api/orders", "/api/v2/orders");
  const { breaks, possible_breaks } = await changes();
  expect([rows(breaks), rows(possible_breaks)]).toEqual([["web orders.ts:2"], ["web orders.ts:8"]]);
  expect(breaks[0].reason).toMatch(/^in api, GET \/api\/orders\/\{id\} is no longer served; .*\/api\/v2/);

  user.json("analyze", repository({ ...API, "README.md": "Another service" }, "legacy"));
  expect((await changes()).breaks).toEqual([]);
  git(api, "checkout", ".");
  expect((await uses("api:order")).references).toEqual([]);
});

test("work trees, clones and parts of one repository count once", async () => {
  const { uses, changes, user, lib, app } = await workspaces({ lib: LIB, app: APP });
  const tree = join(scratch(), "lib-next");
  git(lib, "worktree", "add", "-qb", "next", tree);
  const clone = join(scratch(), "app-clone");
  git(app, "clone", "-q", app, clone);
  git(clone, "commit", "-qm", "Later", "--allow-empty");
  for (const folder of [tree, clone, join(app, "src")]) user.json("analyze", folder);
  const found = await uses("round");
  expect([found.references.length, found.complete]).toEqual([6, true]);
  expect(found.note).toMatch(/lib stands for lib-next.*app stands for app-clone/);

  edit(tree, "src/index.ts", "roundPrice", "roundUp");
  expect((await changes()).breaks).toEqual([]);
  expect(rows((await changes({ branch: "next" })).breaks)).toContain("app src/money.ts:1");
  const inTree = await user.serve(tree);
  expect(rows((await inTree.call("detect_changes", ALL)).breaks)).toContain("app src/money.ts:1");
});

test("a workspace that could not be read is named, and nothing is called complete", async () => {
  const { uses, changes, call, app, user } = await workspaces({ lib: LIB, app: APP });
  const plain = write(join(scratch(), "plain"), APP);
  user.json("analyze", plain);
  expect(await changes()).toMatchObject({ risk_level: "unknown", not_read: [{ workspace: "plain" }] });
  edit(app, "package.json", "}}", "");
  expect(await uses("round")).toMatchObject({ complete: false, not_read: [{ workspace: "app" }] });
  rmSync(app, { recursive: true });
  const found = await uses("round");
  expect(found).toMatchObject({
    complete: false,
    not_read: [{ workspace: "app", reason: expect.stringMatching(/gone/) }],
  });
  expect(rows(found.references)).toContain("plain src/cart.ts:3");
  expect((await call("impact", { target: "round", ...ALL })).epistemic).toBe("lower-bound");
});

test("a damaged index of another workspace is built anew, and the answer is whole", async () => {
  const { uses, user } = await workspaces({ lib: LIB, app: APP });
  const indexes = join(user.home, "indexes");
  const isOfApp = (path) => path.startsWith("app-") && path.endsWith(".segment");
  const segment = join(indexes, readdirSync(indexes, { recursive: true }).find(isOfApp));
  // Only its symbols and facts have this word, and opening an index reads neither.
  writeFileSync(segment, readFileSync(segment, "latin1").replaceAll("checkout", "xxxxxxxx"), "latin1");
  const round = await uses("round");
  expect(rows(round.references)).toContain("app src/cart.ts:3");
  expect(round.complete).toBe(true);
  expect(
    readdirSync(indexes, { recursive: true })
      .filter(isOfApp)
      .map((path) => join(indexes, path)),
  ).not.toContain(segment);
});
