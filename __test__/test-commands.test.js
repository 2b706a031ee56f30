import { expect, test } from "vitest";
import { edit, project } from "./harness.js";

/** The answer once the first `return 1` has become `return 2`. */
async function afterEdit(files) {
  const { dir, call } = await project(files);
  edit(
    dir,
    Object.keys(files).find((path) => files[path].includes("return 1")),
    "return 1",
    "return 2",
  );
  return call("detect_changes");
}

const PYTHON = { "a.py": "def f(): return 1\n" };
const UNITTEST =
  "import a, unittest\nclass T(unittest.TestCase):\n  def test_a(self): a.f()\n  def test_b(self): ...\n";
const SCRIPT = { "a.js": "exports.f = () => { return 1; };" };
const SPEC = 'const { f } = require("./a");\nit("a", () => f());\nit("b", () => {});';
const JAVA = {
  "core/src/main/java/A.java": "class A { static int f() { return 1; } }",
  "core/src/test/java/ATest.java": "class ATest {\n@Test void a() { A.f(); }\n@Test void b() {} }",
};
const GO = { "go.mod": "module m", "p/a.go": "package p\nfunc f() int { return 1 }" };
const GO_TEST = "package p\nfunc TestA(t *T) { f() }\nfunc TestB(t *T) {}";
const PHP = { "src/A.php": "<?php\nclass A { static function f() { return 1; } }" };
const RUBY = { "lib/a.rb": "class A\n  def self.f\n    return 1\n  end\nend\n" };

test.each([
  [
    "pytest",
    {
      ...PYTHON,
      "tests/conftest.py": "import a, pytest\n@pytest.fixture\ndef test_data(): return a.f()\n",
      "tests/test_it's.py": "def test_a(test_data): ...\ndef test_b(): ...\n",
    },
    `python -m pytest 'tests/test_it'\\''s.py::test_a'`,
  ],
  [
    "pytest, with tests in a mixin",
    {
      ...PYTHON,
      "uv.lock": "",
      "test_a.py":
        "import a\nclass Shared:\n  def test_a(self): a.f()\nclass TestOne(Shared): ...\nclass TestTwo(TestOne): ...\n",
    },
    "uv run python -m pytest test_a.py::TestOne::test_a test_a.py::TestTwo::test_a",
  ],
  ["unittest", { ...PYTHON, "tests/test_a.py": UNITTEST }, "python -m unittest tests.test_a.T.test_a"],
  ["Django", { ...PYTHON, "manage.py": "", "shop/tests.py": UNITTEST }, "python manage.py test shop.tests.T.test_a"],
  [
    "Jest",
    { ...SCRIPT, "package.json": '{"jest": {}}', "a.test.js": `${SPEC}\nbeforeEach(() => f());` },
    "npx jest --runTestsByPath a.test.js",
  ],
  [
    "Vitest beside jest-dom",
    {
      ...SCRIPT,
      "package.json": '{"devDependencies": {"@testing-library/jest-dom": "1", "vitest": "1"}}',
      "a.test.js": SPEC,
    },
    "npx vitest run a.test.js -t '(a)$'",
  ],
  [
    "Playwright beside Vitest",
    {
      ...SCRIPT,
      "package.json": '{"devDependencies": {"@playwright/test": "1", "vitest": "1"}}',
      "a.spec.js": `const { test: it } = require("@playwright/test");\n${SPEC}`,
    },
    "npx playwright test a.spec.js",
  ],
  [
    "Mocha",
    {
      ...SCRIPT,
      "package.json": '{"scripts": {"test": "mocha --require env --reporter dot test/"}}',
      "a.test.js": SPEC,
    },
    "npx mocha --require env a.test.js -g '(a)$'",
  ],
  [
    "Maven",
    { ...JAVA, "pom.xml": "", mvnw: "" },
    "./mvnw test '-Dsurefire.failIfNoSpecifiedTests=false' '-Dtest=ATest#a'",
  ],
  ["Gradle", { ...JAVA, "settings.gradle": "", "core/build.gradle": "" }, "gradle :core:test --tests ATest.a"],
  ["Go", { ...GO, "p/a_test.go": GO_TEST }, "go test ./p -run '^(TestA)$'"],
  [
    "Go with tags",
    { ...GO, "p/a_test.go": `//go:build integration && linux && !short\n\n${GO_TEST}` },
    "go test -tags integration ./p -run '^(TestA)$'",
  ],
  [
    "Cargo",
    {
      "c/Cargo.toml": '[package]\nname = "c"',
      "c/src/lib.rs": "fn f() -> u8 { return 1 }\nmod tests {\n#[test]\nfn a() { super::f(); }\n#[test]\nfn b() {}\n}",
    },
    "(cd ./c && cargo test -- a)",
  ],
  [
    "dotnet",
    {
      "A.cs": "class A { public static int F() { return 1; } }",
      "A.Tests/A.Tests.csproj": "",
      "A.Tests/ATests.cs": "class ATests {\n[Fact] public void Adds() { A.F(); }\n[Fact] public void Other() {} }",
    },
    "dotnet test A.Tests/A.Tests.csproj --filter 'FullyQualifiedName~ATests.Adds'",
  ],
  [
    "PHPUnit",
    {
      ...PHP,
      "composer.json": '{"require-dev": {"phpunit/phpunit": "11"}}',
      "tests/ATest.php": "<?php\nclass ATest extends TestCase {\nfunction testA() { A::f(); }\nfunction testB() {} }",
    },
    "vendor/bin/phpunit --filter '/\\b(ATest::testA\\b)/' tests/ATest.php",
  ],
  [
    "Pest",
    {
      ...PHP,
      "composer.json": '{"require-dev": {"pestphp/pest": "3"}}',
      "tests/ATest.php": "<?php\nit('adds', function () { A::f(); });",
    },
    "vendor/bin/pest tests/ATest.php",
  ],
  [
    "Cypress, beside another runner",
    { ...SCRIPT, "package.json": '{"scripts": {"test": "vitest"}}', "cypress/a.cy.js": SPEC.replace("./a", "../a") },
    "npx cypress run --spec cypress/a.cy.js",
  ],
  [
    "Jest, with the settings of the test's folder",
    {
      ...SCRIPT,
      "package.json": '{"scripts": {"test": "jest", "test:e2e": "jest --config ./test/e2e.json"}}',
      "test/a.e2e-spec.js": SPEC.replace("./a", "../a"),
    },
    "npx jest --config ./test/e2e.json --runTestsByPath test/a.e2e-spec.js -t '(a)$'",
  ],
  [
    "Dart",
    {
      "pubspec.yaml": "name: a\n",
      "lib/a.dart": "int f() { return 1; }",
      "test/a_test.dart": "import 'package:a/a.dart';\nvoid main() {\ntest('a', () => f());\ntest('b', () {});\n}",
    },
    "dart test test/a_test.dart --name '(a)'",
  ],
  [
    "sbt",
    {
      "build.sbt": "",
      "src/main/scala/A.scala": "object A { def f(): Int = { return 1 } }",
      "src/test/scala/ASpec.scala": 'class ASpec extends FunSuite {\n  test("a") { A.f() }\n}',
      "src/test/scala/BSpec.scala": 'class BSpec extends FunSuite {\n  test("b") { }\n}',
    },
    "sbt 'testOnly *ASpec'",
  ],
  [
    "Mix",
    {
      "mix.exs": "",
      "lib/a.ex": 'defmodule A do\n  def f, do: "return 1"\nend\n',
      "test/a_test.exs": 'defmodule ATest do\n  test "b" do\n  end\n  test "a" do\n    A.f()\n  end\nend\n',
    },
    "mix test test/a_test.exs:4",
  ],
  [
    "Busted",
    {
      "src/a.lua": "local M = {}\nfunction M.f() return 1 end\nreturn M\n",
      "spec/a_spec.lua": 'local a = require "a"\nit("a", function() a.f() end)\n',
    },
    "busted spec/a_spec.lua",
  ],
  [
    "Bats",
    { "lib/a.bash": "f() { return 1; }\n", "test/a.bats": 'load ../lib/a\n@test "a" {\n  run f\n}\n' },
    "bats test/a.bats",
  ],
  [
    "RSpec",
    {
      ...RUBY,
      Gemfile: "",
      "spec/a_spec.rb": 'RSpec.describe "A" do\n  it "b" do\n  end\n  it "a" do\n    A.f\n  end\nend\n',
    },
    "bundle exec rspec spec/a_spec.rb:4",
  ],
  [
    "Rails",
    {
      ...RUBY,
      Gemfile: "",
      "bin/rails": "",
      "test/a_test.rb":
        'class ATest < ActiveSupport::TestCase\n  test "a" do\n    A.f\n  end\n  test "b" do\n  end\nend\n',
    },
    "bin/rails test test/a_test.rb:2",
  ],
  [
    "minitest",
    { ...RUBY, "test/test_a.rb": "class TestA < Minitest::Test\n  def test_a\n    A.f\n  end\nend\n" },
    "ruby -Ilib -Itest test/test_a.rb -n '/^(test_a)$/'",
  ],
])("the command for %s", async (_, files, command) => {
  const answer = await afterEdit(files);
  expect(answer.test_command).toBe(command);
  expect(answer.tests_without_command).toBeUndefined();
});

test("a test that no known runner takes is said to have no command", async () => {
  const files = { "a.c": "int f(void) { return 1; }", "tests/a.c": "int f(void);\nvoid test_f(void) { f(); }" };
  expect(await afterEdit(files)).toMatchObject({ test_command: null, tests_without_command: ["tests/a.c"] });
});
