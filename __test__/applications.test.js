// What frameworks, routes, templates and rename must get right together.

import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, names, places, project, read } from "./harness.js";

const requestsOf = async (call, target) =>
  places((await call("inspect", { what: "routes", target })).routes[0].requests);

test("Spring's context path is a part of each route, which only a test's client adds", async () => {
  const settings = "src/main/resources/application.properties";
  const { dir, call } = await project({
    [settings]: "server.servlet.context-path=/shop\n",
    "src/main/java/Pots.java": 'class Pots {\n  @GetMapping("/pots")\n  void list() {}\n}',
    "src/test/java/PotsTest.java": `import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
class PotsTest { @Test void lists() { get("/pots"); } }`,
    "web/a.js": 'fetch("/shop/pots");\nfetch("/pots");',
  });
  expect((await call("inspect", { what: "routes" })).routes).toMatchObject([{ path: "/shop/pots" }]);
  const { references, possible } = await call("find_references", { symbol_name: "Pots.list" });
  expect(places(references)).toEqual(["web/a.js:1", "src/test/java/PotsTest.java:2"]);
  expect(places(possible)).toEqual(["web/a.js:2"]);

  edit(dir, settings, "/shop", "/store");
  expect(places((await call("detect_changes")).breaks)).toEqual(["web/a.js:1"]);
  edit(dir, settings, "/store", `$\{BASE}`);
  const { routes } = await call("inspect", { what: "routes" });
  expect(routes).toMatchObject([{ path: `/$\{context-path}/pots`, unsure: expect.any(String) }]);
});

test("Next.js's basePath holds for the routes of its own application", async () => {
  const { call } = await project({
    "a/next.config.js": 'module.exports = { basePath: "/docs" };',
    "a/app/api/route.ts": "export function GET() {}",
    "b/app/api/route.ts": "export function GET() {}",
  });
  expect((await call("inspect", { what: "routes" })).routes.map(({ path }) => path)).toEqual(["/docs/api", "/api"]);
});

const RAILS = {
  "config/routes.rb": 'Rails.application.routes.draw do\n  get "/pots" => "pots#index"\nend\n',
  "config/environments/test.rb": "Rails.application.configure do\n  PotsController.new.index\nend\n",
  "app/controllers/pots_controller.rb": "class PotsController < ApplicationController\n  def index; end\nend\n",
  "app/views/pots/index.html.erb": `<%= link_to "All", pots_path %>
<a href="/pots?page=2">More</a>
<a href="/pots_of_gold">Other</a>
<%= render :partial => "pots/row" %>
`,
  "app/views/pots/_row.html.erb": "<%= 1 %>\n",
  "spec/requests/pots_spec.rb": `RSpec.describe "Pots" do
  it "lists" do
    get "/pots"
    get "pots"
    get pots_path
    cache.get "pots"
  end
end
`,
};

test("a path that Rails no longer serves names its requests, its helpers and its links", async () => {
  const { dir, call } = await project(RAILS);
  const requests = [3, 4, 5].map((line) => `spec/requests/pots_spec.rb:${line}`);
  expect(await requestsOf(call, "GET /pots")).toEqual(requests);
  expect((await call("impact", { target: "PotsController.index" })).tests).toMatchObject([{ name: "lists" }]);
  edit(dir, "config/routes.rb", '"/pots"', '"/jars"');
  const answer = await call("detect_changes");
  expect(places(answer.breaks)).toEqual(["app/views/pots/index.html.erb:1", ...requests]);
  expect(places(answer.possible_breaks)).toEqual(["app/views/pots/index.html.erb:2"]);
  expect(answer.test_command).toContain("spec/requests/pots_spec.rb");
  expect(answer.test_command).not.toContain("environments");
});

test("a partial may be named after a hash rocket", async () => {
  const { dir, call } = await project(RAILS);
  renameSync(join(dir, "app/views/pots/_row.html.erb"), join(dir, "app/views/pots/_line.html.erb"));
  expect(places((await call("detect_changes")).breaks)).toEqual(["app/views/pots/index.html.erb:4"]);
});

test("a Laravel test's path needs no slash, unless it is given to something else", async () => {
  const { call } = await project({
    "routes/web.php": "<?php\nRoute::get('/pots', 'Pots@index');",
    "app/Http/Controllers/Pots.php": "<?php\nnamespace App\\Http\\Controllers;\nclass Pots { function index() {} }",
    "tests/PotsTest.php": `<?php
class PotsTest extends TestCase { function test_a() {
  $this->get('/pots');
  $this->actingAs($user)->getJson('pots');
  $this->json('GET', 'pots');
  $this->app->get('pots');
  config()->get('pots');
} }`,
  });
  expect(await requestsOf(call, "GET /pots")).toEqual([3, 4, 5].map((line) => `tests/PotsTest.php:${line}`));
});

test("a request that a Go test makes up for some handler does not reach the home page", async () => {
  const { call } = await project({
    "a.go": 'package a\nimport "net/http"\nfunc home() {}\nfunc init() { http.HandleFunc("GET /{$}", home) }',
    "b/b_test.go":
      'package b\nimport "net/http/httptest"\nfunc TestB(t *T) { serve(httptest.NewRequest("GET", "/", nil)) }',
  });
  expect(places((await call("find_references", { symbol_name: "home" })).references)).toEqual(["a.go:4"]);
});

test("rename edits the strings that name a field, and lists those that merely have its letters", async () => {
  const { dir, call } = await project({
    "a.py": `class User:
    items: list
router = make(tags=["items"])
def read(user, data):
    return getattr(user, "items"), data["items"]
`,
  });
  const rename = { symbol_name: "User.items", new_name: "goods", dry_run: false };
  expect(places((await call("rename", rename)).possible)).toEqual(["a.py:3", "a.py:5"]);
  const { applied, possible } = await call("rename", { ...rename, possible: "include" });
  expect([applied, possible[0].why]).toEqual([true, expect.stringContaining("plain string")]);
  expect(read(dir, "a.py")).toContain('tags=["items"]');
  expect(read(dir, "a.py")).toContain('getattr(user, "goods"), data["goods"]');
});

test("a string that is proven to name another model's field is no possible use", async () => {
  const { call } = await project({
    "requirements.txt": "django\n",
    "models.py": `from django.db import models
class Book(models.Model):
    title = models.TextField()
class Film(models.Model):
    title = models.TextField()
def read(data):
    Film.objects.order_by("-title")
    Film.objects.values("title").get(pk=data["title"])
    return Film.objects.get().title, data["title"]
`,
  });
  const { possible } = await call("find_references", { symbol_name: "Book.title" });
  expect(places(possible)).toEqual(["models.py:8", "models.py:9"]);
});

test("rename asks about a use in a Go template that is given its data in an unknown way", async () => {
  const { dir, call } = await project({
    "go.mod": "module m",
    "a.go": "package a\ntype Pot struct{}\nfunc (p Pot) Weight() int { return 1 }",
    "views/pot.html": '{{ define "a" }}{{ range .pots }}{{ .Weight }}{{ end }}{{ end }}\n',
  });
  const rename = { symbol_name: "Pot.Weight", new_name: "Mass", dry_run: false };
  expect(await call("rename", rename)).toMatchObject({ applied: false, possible: [{ file: "views/pot.html" }] });
  await call("rename", { ...rename, possible: "include" });
  expect(read(dir, "views/pot.html")).toContain("{{ .Mass }}");
});

test("in Java a string names a member only after reflection, a lookup of a property, or an annotation", async () => {
  const { call } = await project({
    "Owner.java": `class Owner {
  @Column(name = "city")
  @Convert(attributeName = "city")
  String city;
  String getCity() { return ""; }
  void check() {
    show("city");
    hasProperty("city", is("Bern"));
  }
}`,
  });
  const possible = async (symbol_name) => places((await call("find_references", { symbol_name })).possible);
  expect(await possible("Owner.city")).toEqual(["Owner.java:3", "Owner.java:8"]);
  expect(await possible("Owner.getCity")).toEqual(["Owner.java:8"]);
});

test("rename is refused for what TypeORM and Mongoose store under its name", async () => {
  const { call } = await project({
    "a.ts": `import { Prop } from "@nestjs/mongoose";
import { Column, Entity } from "typeorm";
@Entity({ name: "pots" })
export class Pot {
  @Column("int") size: number;
  @Column({ name: "kind" }) kind: string;
}
@Entity({ schema: "shop" })
export class Lid {}
export class Jar { @Prop() label: string; }`,
  });
  const status = async (symbol_name) =>
    (await call("rename", { symbol_name, new_name: "other", possible: "skip" })).status;
  for (const name of ["Pot.size", "Lid", "Jar.label"]) expect(await status(name), name).toBe("refused");
  for (const name of ["Pot.kind", "Pot"]) expect(await status(name), name).toBe("planned");
});

test("a member is found through a type that inherits it", async () => {
  const { call } = await project({
    "a.ts": "interface Dates { zone: string }\ninterface Filters extends Dates {}\ninterface Other { zone: string }",
  });
  expect((await call("find_references", { symbol_name: "Filters.zone" })).symbol).toMatchObject({ start_line: 1 });
});

test("the members of a class that has moved are not said to be removed", async () => {
  const { dir, call } = await project({
    "a.py": "class Pot:\n    def fill(self): ...\n",
    "b.py": "def run(pot):\n    pot.fill()\n",
  });
  renameSync(join(dir, "a.py"), join(dir, "c.py"));
  const { breaks, possible_breaks } = await call("detect_changes");
  expect([breaks, possible_breaks]).toEqual([[], undefined]);
});

test("a test that is a callback is selected if its request has lost its route", async () => {
  const { dir, call } = await project({
    "app.js": 'const app = require("express")();\nfunction list() {}\napp.get("/pots", list);',
    "a.test.js": 'const request = require("supertest");\nit("lists", () => request(URL).get("/pots"));',
  });
  edit(dir, "app.js", "/pots", "/jars");
  expect(names((await call("detect_changes")).tests)).toEqual(["*"]);
});
