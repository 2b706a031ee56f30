import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, names, project } from "./harness.js";

const selected = ({ tests }) => tests.map(({ file, name }) => `${file} ${name}`);

/** Each project has one `111`, which changes. */
test.each([
  [
    "an autouse fixture that one test also asks for",
    {
      "a.py": "def f(): return 111\n",
      "t/conftest.py": "import a, pytest\n@pytest.fixture(autouse=True)\ndef ready(): a.f()\n",
      "t/test_a.py": "def test_a(ready): ...\n",
      "t/test_b.py": "def test_b(): ...\n",
      "test_c.py": "def test_c(): ...\n",
    },
    ["t/test_a.py *", "t/test_b.py *"],
  ],
  [
    "the set-up method of a base class in another file",
    {
      "src/main/java/A.java": "class A { static int f() { return 111; } }",
      "src/test/java/Base.java": "abstract class Base { @BeforeEach void ready() { A.f(); } }",
      "src/test/java/BTest.java": "class BTest extends Base { @Test void b() {} }",
      "src/test/java/CTest.java": "class CTest { @Test void c() {} }",
    },
    ["src/test/java/BTest.java *"],
  ],
  [
    "a runner's settings",
    {
      "a/pytest.ini": "[pytest]\ntimeout = 111\n",
      "a/test_a.py": "def test_a(): ...\n",
      "test_b.py": "def test_b(): ...\n",
    },
    ["a/test_a.py *"],
  ],
  [
    "a file of set-up that the settings name",
    {
      "vitest.config.ts": 'export default { test: { setupFiles: ["./test/ready.ts"] } };',
      "test/ready.ts": "prepare(111);",
      "a.test.ts": 'test("a", () => {});',
    },
    ["a.test.ts *"],
  ],
  [
    "a file that Go embeds",
    {
      "go.mod": "module m",
      "p/words/fr.json": "111",
      "p/a.go": 'package p\n\n//go:embed words/*.json\nvar words embed.FS\n\nfunc load() { words.Open("") }',
      "p/a_test.go": "package p\nfunc TestLoad(t *T) { load() }\nfunc TestOther(t *T) {}",
    },
    ["p/a_test.go TestLoad"],
  ],
  [
    "a path in a string",
    {
      "data/rates.csv": "111",
      "a.py":
        'def rates(): return open("data/rates.csv")\ndef other(): return open("old/rates.csv")  # data/rates.csv\n',
      "test_a.py": "import a\ndef test_rates(): a.rates()\ndef test_none(): ...\n",
    },
    ["test_a.py test_rates"],
  ],
  [
    "a template that another includes",
    {
      "templates/row.html": "111",
      "templates/page.html": '{% include "row.html" %}',
      "a.py": 'def page(): return render("page.html")\n',
      "test_a.py": "import a\ndef test_page(): a.page()\ndef test_none(): ...\n",
    },
    ["test_a.py test_page"],
  ],
  [
    "a snapshot",
    { "__snapshots__/a.test.js.snap": "111", "a.test.js": 'test("a", () => {});', "b.test.js": 'test("b", () => {});' },
    ["a.test.js *"],
  ],
  [
    "code at the top of a file",
    {
      "a.js": "const on = true;\nif (on && 111) throw on;\n",
      "a.test.js": 'require("./a");\ntest("a", () => {});',
      "b.test.js": 'test("b", () => {});',
    },
    ["a.test.js *"],
  ],
  ["prose", { "README.md": "111", "test_a.py": "def test_a(): ...\n" }, []],
])("selection follows %s", async (_, files, expected) => {
  const { dir, call } = await project(files);
  edit(
    dir,
    Object.keys(files).find((path) => files[path].includes("111")),
    "111",
    "222",
  );
  expect(selected(await call("detect_changes"))).toEqual(expected);
});

test("a deleted file of data selects the tests that read it", async () => {
  const { dir, call } = await project({ "rates.csv": "1", "test_a.py": 'def test_a(): open("rates.csv")\n' });
  rmSync(join(dir, "rates.csv"));
  expect(selected(await call("detect_changes"))).toEqual(["test_a.py test_a"]);
});

test("untested names the changed functions that no test reaches", async () => {
  const { dir, call } = await project({
    "a.py":
      "def reached(): return 1\ndef outer(): reached()\ndef alone(): return 1\nclass A:\n  def maybe(self): return 1\n",
    "test_a.py": "import a\ndef test_a(x): a.outer(); x.maybe()\n",
  });
  expect((await call("detect_changes")).untested).toEqual([]);
  edit(dir, "a.py", /return 1/g, "return 2");
  expect(names((await call("detect_changes")).untested)).toEqual(["alone"]);
});

test("where every test reaches a change, the nearest are selected, and the answer says so", async () => {
  const files = {
    "a.py": "def tax(): return 1\ndef total(): tax()\ndef main(): total()\n",
    "test_z.py": "import a\ndef test_z(): a.tax()\n",
    "test_y.py": "import a\ndef test_tax_is_added(): a.main()\n",
  };
  for (const letter of "abcdefgh") files[`test_${letter}.py`] = "import a\ndef test_it(): a.main()\n";
  const { dir, call } = await project(files);
  edit(dir, "a.py", "return 1", "return 2");
  const answer = await call("detect_changes");
  expect(answer).toMatchObject({ test_files_left_out: 5, warning: expect.stringContaining("only the nearest") });
  expect(selected(answer)[0]).toBe("test_z.py test_z");
  expect(selected(answer)).toContain("test_y.py test_tax_is_added");
  expect((await call("impact", { target: "tax" })).summary.tests).toBe(10);
});
