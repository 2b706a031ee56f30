import { beforeAll, describe, expect, test } from "vitest";
import { edit, git, names, places, project } from "./harness.js";

const labels = (routes) => routes.map(({ method, path, handler }) => `${method} ${path} ${handler?.name ?? "-"}`);

test.each([
  [
    "Express",
    {
      "app.js":
        'const users = require("./users");\napp.use("/api", users);\n// app.get("/no", no);\naxios.get("/no", {});',
      "users.js":
        'const router = express.Router();\nfunction list() {}\nrouter.get("/users", auth, list);\nrouter.route("/one").put(list).delete((req) => {});\nmodule.exports = router;',
    },
    ["GET /api/users list", "PUT /api/one list", "DELETE /api/one -"],
  ],
  [
    "Fastify",
    {
      "a.ts":
        'function make() {}\nfastify.route({ method: "POST", url: "/a", handler: make });\nfastify.get<{ a: 1 }>("/b", async () => {});',
    },
    ["POST /a make", "GET /b -"],
  ],
  [
    "a server, and not of the clients that look like one",
    {
      "client.ts":
        'import { api } from "./http";\nconst app = axios.create();\nfunction token() {}\nfunction log(body) {\n  const router = useRouter();\n  api.post("/login", body);\n  api.post("/login", token());\n  app.get("/me", { fresh: true });\n}\nconst text = `app.get("/quoted", token)`;',
      "server.ts":
        'const shop = express();\nconst CART = "/cart";\nfunction show() {}\nshop.get(CART, show);\nexport function more(api) {\n  api.put("/more", show);\n}',
    },
    ["GET /cart show", "PUT /more show"],
  ],
  [
    "Spring, with several paths and with constants",
    {
      "A.java":
        'class A {\n  static final String B = "/b";\n  @GetMapping({B, "/c"})\n  void b() {}\n  @PostMapping(Other.D)\n  void d() {}\n}',
    },
    ["GET /b b", "GET /c b", `POST /$\{D} d`],
  ],
  [
    "NestJS",
    { "a.ts": '@Controller("cats")\nexport class Cats {\n  @Get(":id")\n  one() {}\n  @Post()\n  add() {}\n}' },
    ["GET /cats/:id one", "POST /cats add"],
  ],
  [
    "Next.js",
    {
      "app/(shop)/api/[id]/route.ts": "export async function GET() {}",
      "pages/api/ping.js": "export default function handler() {}",
    },
    ["GET /api/[id] GET", "ANY /api/ping handler"],
  ],
  [
    "Flask",
    {
      "a.py":
        'bp = Blueprint("a", __name__, url_prefix="/a")\n@bp.route("/in", methods=["GET", "POST"])\ndef login(): ...\n@app.route("/")\ndef home(): ...',
    },
    ["GET /a/in login", "POST /a/in login", "GET / home"],
  ],
  [
    "FastAPI",
    {
      "main.py": 'import fastapi, items\napp = fastapi.FastAPI()\napp.include_router(items.router, prefix="/v1")',
      "items.py":
        'from fastapi import APIRouter\nrouter = APIRouter(prefix="/items")\n@router.get("/{id}")\nasync def item(): ...',
    },
    ["GET /v1/items/{id} item"],
  ],
  [
    "Django",
    {
      "urls.py": 'urlpatterns = [path("blog/", include("blog.urls"))]',
      "blog/urls.py":
        'from . import views\nurlpatterns = [\n  path("<int:id>/", views.Post.as_view(), name="post"),\n]',
      "blog/views.py": "class Post: ...",
    },
    ["ANY /blog/<int:id>/ Post"],
  ],
  [
    "Spring",
    {
      "A.java":
        '@RequestMapping("/a")\nclass A {\n  @GetMapping("/b")\n  void b() {}\n  @RequestMapping(value = "/c", method = RequestMethod.PUT)\n  void c() {}\n}',
    },
    ["GET /a/b b", "PUT /a/c c"],
  ],
  [
    "Gin and net/http",
    {
      "a.go":
        'package a\nfunc list() {}\nfunc f() {\n r := gin.Default()\n v1 := r.Group("/v1")\n v1.GET("/a", list)\n http.HandleFunc("POST /b", list)\n}',
    },
    ["GET /v1/a list", "POST /b list"],
  ],
  [
    "Axum",
    {
      "a.rs":
        'fn list() {}\nfn add() {}\nfn api() -> Router { Router::new().route("/a", get(list).post(add)) }\nfn app() { Router::new().nest("/api", api()) }',
    },
    ["GET /api/a list", "POST /api/a add"],
  ],
  [
    "Express, through functions that are given the app",
    {
      "app.js": `const express = require("express");
const app = express();
app.use(process.env.BASE || "/v2", guard, require("./pots"));
require("./lids")(app);`,
      "pots.js": `const pots = require("express").Router();
const { weigh } = require("./scale");
pots.get(["/pots", "/jars"], wrap(weigh));
module.exports = pots;`,
      "scale.js": "exports.weigh = function () {};",
      "lids.js": `const { Router } = require("express");
const lids = Router();
module.exports = (app) => {
  app.use("/lids", lids);
  lids.post("/", (req, res) => res.end());
};`,
    },
    ["POST /lids -", "GET /v2/pots weigh", "GET /v2/jars weigh"],
  ],
  [
    "Express, mounted in a loop",
    {
      "app.js": `const express = require("express");
const app = express();
const a = express.Router().get("/", () => {});
const b = express.Router().put("/", () => {});
[{ path: "/a", router: a }].forEach((row) => app.use(row.path, row.router));
for (const [path, router] of [["/b", b]]) app.use(path, router);`,
    },
    ["GET /a -", "PUT /b -"],
  ],
  [
    "Fastify's plugins",
    {
      "app.js": `import Fastify from "fastify";
import pots from "./pots.js";
const app = Fastify();
app.register(pots, { prefix: "/pots" }).register(async (inner) => inner.get("/a", async () => 1), { prefix: "/b" });`,
      "pots.js": `function list() {}
export default async function (fastify) {
  fastify.get("/", { schema: {} }, list);
}`,
    },
    ["GET /b/a -", "GET /pots list"],
  ],
  [
    "NestJS, with a prefix that has an exception",
    {
      "main.ts": `import { NestFactory } from "@nestjs/core";
const app = await NestFactory.create(Object);
app.setGlobalPrefix("api", { exclude: ["health"] });`,
      "a.ts": `import { Controller, Get as Read } from "@nestjs/common";
enum Path { Health = "health" }
@Controller()
export class A {
  @Read(Path.Health) health() {}
  @Read("pots") pots() {}
}`,
    },
    ["GET /health health", "GET /api/pots pots"],
  ],
  [
    "Nuxt",
    {
      "package.json": '{"dependencies": {"nuxt": "4"}}',
      "pages/pots/[id].vue": "<template><p /></template>",
      "server/api/pots/index.post.ts": "export default defineEventHandler(() => 1);",
    },
    ["GET /pots/[id] -", "POST /api/pots default"],
  ],
  [
    "SvelteKit",
    {
      "src/routes/(app)/pots/+page.svelte": "<p>pots</p>",
      "src/routes/api/[id]/+server.ts": "export const DELETE = async () => {};",
    },
    ["GET /pots -", "DELETE /api/[id] DELETE"],
  ],
  [
    "Flask, where a mount replaces a prefix",
    {
      "app.py": `from flask import Flask
def create():
    from pots import bp
    app = Flask(__name__)
    app.register_blueprint(bp, url_prefix="/jars")
    return app`,
      "pots.py": `import flask
bp = flask.Blueprint("pots", __name__, url_prefix="/pots")
@bp.post("/<int:id>")
def fill(id): ...`,
    },
    ["POST /jars/<int:id> fill"],
  ],
  [
    "Django's lists and its REST framework",
    {
      "urls.py": String.raw`from django.urls import include, path, re_path
from rest_framework import routers
import views
router = routers.DefaultRouter()
router.register(r"pots", views.Pots)
old = [re_path(r"^jar/(?P<id>\d+)/$", views.jar)]
urlpatterns = [path("api/", include(router.urls)), path("old/", include(old))]
urlpatterns += [path("a/", include([path("b/", views.jar)]))]`,
      "views.py": `from rest_framework import decorators, viewsets
def jar(request): ...
class Pots(viewsets.ReadOnlyModelViewSet):
    lookup_field = "slug"
    def list(self, request): ...
    @decorators.action(detail=True, methods=["post"])
    def fill_up(self, request): ...`,
    },
    [
      "GET /api/pots/ list",
      "GET /api/pots/<slug>/ Pots",
      "POST /api/pots/<slug>/fill_up/ fill_up",
      "ANY /old/jar/<id>/ jar",
      "ANY /a/b/ jar",
    ],
  ],
  [
    "ASP.NET",
    {
      "PotsController.cs": `using Microsoft.AspNetCore.Mvc;
[Route("api/[controller]")]
public abstract class Base : ControllerBase {}
public class PotsController : Base {
  [HttpGet("{id:int}")] public int One(int id) => id;
  [HttpPost, Route("[action]")] public void Fill() {}
  [HttpGet("/ping")] public void Ping() {}
}`,
      "Program.cs": `var builder = WebApplication.CreateBuilder(args);
var app = builder.Build();
app.MapGroup("/v1").RequireAuthorization().MapLids();
app.MapGet("/", () => "hi");`,
      "Lids.cs": `public static class Lids {
  public static void MapLids(this RouteGroupBuilder group) { group.MapPut("/lids", Put); }
  static void Put() {}
}`,
    },
    ["PUT /v1/lids Put", "GET /api/Pots/{id:int} One", "POST /api/Pots/Fill Fill", "GET /ping Ping", "GET / -"],
  ],
  [
    "Rails",
    {
      "config/routes.rb": `Rails.application.routes.draw do
  root "pots#index"
  get "/old" => "pots#index", :as => "old"
  resources :pots, only: %i[index update] do
    member { post :fill }
    get "empty", on: :collection
    resource :lid, only: :show
  end
  namespace :admin do
    resources :pots, only: [:show]
  end
end`,
      "app/controllers/pots_controller.rb":
        "class PotsController\n  def index; end\n  def update; end\n  def fill; end\n  def empty; end\nend",
      "app/controllers/admin/pots_controller.rb": "module Admin\n  class PotsController\n    def show; end\n  end\nend",
    },
    [
      "GET / index",
      "GET /old index",
      "GET /pots index",
      "PATCH /pots/:id update",
      "PUT /pots/:id update",
      "POST /pots/:id/fill fill",
      "GET /pots/empty empty",
      "GET /pots/:pot_id/lid -",
      "GET /admin/pots/:id show",
    ],
  ],
  [
    "Laravel",
    {
      "routes/api.php": String.raw`<?php
use App\Http\Controllers\Pots;
Route::group(['prefix' => 'v1'], function () {
    Route::apiResource('pots', Pots::class)->only(['index', 'show']);
    Route::controller(Pots::class)->prefix('a')->group(function () {
        Route::post('/fill', 'fill');
    });
});
Route::get('old', 'Pots@index');`,
      "app/Http/Controllers/Pots.php": String.raw`<?php
namespace App\Http\Controllers;
class Pots { function index() {} function show() {} function fill() {} }`,
    },
    ["GET /api/v1/pots index", "GET /api/v1/pots/{pot} show", "POST /api/v1/a/fill fill", "GET /api/old index"],
  ],
  [
    "chi, gorilla/mux and a mux under another",
    {
      "a.go": `package a
import ("net/http"; "github.com/go-chi/chi/v5"; "github.com/gorilla/mux")
func list() {}
func admin() http.Handler {
	r := chi.NewRouter()
	r.Delete("/all", list)
	return r
}
func main() {
	r := chi.NewRouter()
	r.Route("/pots", func(r chi.Router) { r.With(nil).Get("/{id}", list) })
	r.Mount("/admin", admin())
	g := mux.NewRouter().PathPrefix("/g").Subrouter()
	g.HandleFunc("/x", list).Methods("PUT", http.MethodPost)
	inner := http.NewServeMux()
	inner.HandleFunc("GET /y", list)
	http.Handle("/m/", http.StripPrefix("/m", inner))
}`,
    },
    ["DELETE /admin/all list", "GET /pots/{id} list", "PUT /g/x list", "POST /g/x list", "GET /m/y list"],
  ],
])("routes of %s", async (_, files, expected) => {
  const { routes } = await (await project(files)).call("inspect", { what: "routes" });
  expect(labels(routes)).toEqual(expected);
});

test("a path that cannot be worked out is said to be unsure", async () => {
  const { call } = await project({
    "main.py": `import os
from fastapi import APIRouter, FastAPI
app = FastAPI()
kept = APIRouter()
lost = APIRouter()
TOKEN = "hush"
app.include_router(kept, prefix=os.environ["BASE"])
@kept.get("/a")
def a(): ...
@lost.get("/b")
def b(): ...
@app.post(f"/hook/{TOKEN}")
def c(): ...`,
  });
  expect((await call("inspect", { what: "routes" })).routes).toMatchObject([
    { path: expect.stringMatching(/^\/\$\{\w+\}\/a$/), unsure: expect.stringContaining("when the program runs") },
    { path: "/b", unsure: expect.stringContaining("mounts its router") },
    { path: `/hook/$\{TOKEN}` },
  ]);
});

test("a variable gives no method by a word in its name", async () => {
  const { call } = await project({
    "server.js": 'const app = express();\nfunction add() {}\napp.post("/pots", add);',
    "client.js": `export const one = (form) => fetch("/pots", { method: form.getMethod });
export const two = (TARGET_VERB) => fetch("/pots", { method: TARGET_VERB });
export const three = (http) => fetch("/pots", { method: http.METHOD_GET });`,
  });
  const { routes } = await call("inspect", { what: "routes", target: "add" });
  expect(places(routes[0].requests)).toEqual(["client.js:1", "client.js:2"]);
});

test("a request in C# may add to its path", async () => {
  const { call } = await project({
    "Pots.cs": `using Microsoft.AspNetCore.Mvc;
class PotsController : ControllerBase { [HttpGet("/pots/{id}")] public int One(int id) => id; }
class Shop { System.Net.Http.HttpClient client; void Load(int id) { client.GetAsync("/pots/" + id); } }`,
  });
  const { routes } = await call("inspect", { what: "routes", target: "One" });
  expect(places(routes[0].requests)).toEqual(["Pots.cs:3"]);
});

describe("requests", () => {
  const FILES = {
    "server/paths.py": 'API = "/api"\n',
    "server/main.py": `from fastapi import APIRouter, FastAPI
from paths import API
app = FastAPI()
pots = APIRouter(prefix="/pots")
def grams(): ...
@pots.get("/{id}/weight")
def weigh(id): return grams()
@pots.post("/")
def add(): ...
app.include_router(pots, prefix=API)
`,
    "server/test_pots.py": `def test_weight(client):
    client.get("/api/pots/7/weight")
def test_add(client):
    client.post("/api/pots/")
`,
    "web/http.ts": `export function send(method: string, path: string) {
  return fetch(\`/api$\{path}\`, { method });
}
export const get = (path: string) => send("GET", path);
`,
    "web/pots.ts": `import axios from "axios";
import { get } from "./http";
const api = axios.create({ baseURL: "/api" });
const other = axios.create({ baseURL: "https://other.example/v9" });
export const showWeight = (id: number) => get(\`/pots/$\{id}/weight?unit=g\`);
export const addPot = () => api.post("/pots/", {});
export const addElsewhere = () => other.post("/pots/", {});
`,
  };
  let app;
  beforeAll(async () => {
    app = await project(FILES);
  });
  const routes = async (target) => (await app.call("inspect", { what: "routes", target })).routes;

  test("a route is found by a URL, a handler or a file", async () => {
    for (const target of ["GET /api/pots/7/weight", "http://localhost:8000/api/pots/7/weight?a=1", "weigh"])
      expect(labels(await routes(target))).toEqual(["GET /api/pots/{id}/weight weigh"]);
    expect(await routes("server/main.py")).toHaveLength(2);
    expect(await routes("GET /nothing")).toEqual([]);
    expect(places((await routes("add"))[0].requests)).toEqual(["web/pots.ts:6", "server/test_pots.py:4"]);
  });

  test("paths, references and impact cross HTTP", async () => {
    const { path } = await app.call("inspect", { what: "call_path", target: "showWeight", to: "grams" });
    expect(path).toMatchObject([{ name: "showWeight" }, { name: "weigh", by: "request" }, { name: "grams" }]);
    const { references } = await app.call("find_references", { symbol_name: "weigh" });
    expect(references).toMatchObject([{ file: "web/pots.ts", line: 5, kind: "request" }, { in: "test_weight" }]);
    const impact = await app.call("impact", { target: "grams", direction: "upstream" });
    expect(impact.by_depth[2]).toMatchObject([{ name: "showWeight", relation_type: "FETCHES" }]);
    expect(names(impact.tests)).toEqual(["test_weight"]);
  });

  test("a rename of a handler leaves its requests", async () => {
    const plan = await app.call("rename", { symbol_name: "weigh", new_name: "weigh_pot" });
    expect(plan).toMatchObject({ status: "planned", changes: [{ file: "server/main.py" }] });
    expect(plan.raw).not.toMatch(/pots\.ts|test_pots/);
  });

  test.each([
    ["a path", "server/main.py", "/weight", "/mass", ["server/test_pots.py:2", "web/pots.ts:5"]],
    ["a method", "server/main.py", "pots.post", "pots.put", ["server/test_pots.py:4", "web/pots.ts:6"]],
    ["the name of a parameter", "server/main.py", "{id}", "{pot}", []],
    [
      "a constant of another file",
      "server/paths.py",
      "/api",
      "/v2",
      ["server/test_pots.py:2", "server/test_pots.py:4", "web/pots.ts:5", "web/pots.ts:6"],
    ],
  ])("a change of %s breaks what it should", async (_, file, from, to, expected) => {
    edit(app.dir, file, from, to);
    const { breaks } = await app.call("detect_changes", {});
    git(app.dir, "checkout", ".");
    expect(places(breaks)).toEqual(expected);
  });

  test("an edit of a wrapper moves the requests that go through it", async () => {
    edit(app.dir, "web/http.ts", "/api", "/old");
    const [{ requests }] = await routes("weigh");
    git(app.dir, "checkout", ".");
    expect(places(requests)).toEqual(["server/test_pots.py:2"]);
  });
});

test.each([
  [
    "supertest, to a handler that is written in place",
    {
      "app.js": `import express from "express";
export const app = express();
function grams() {}
app.get("/weight", (req, res) => res.json(grams()));
app.get("/other", (req, res) => res.end());`,
      "app.test.js": `import request from "supertest";
import { app } from "./app.js";
test("weighs", () => request(app).get("/weight"));
test("other", () => request(app).get("/other"));`,
    },
    "weighs",
  ],
  [
    "Django's client and reverse, to a class",
    {
      "urls.py": `from django.urls import path
import views
app_name = "pots"
urlpatterns = [path("w/", views.Weight.as_view(), name="weight")]`,
      "views.py":
        "def grams(): ...\nclass Weight:\n    def get(self, request): return grams()\n    def post(self, request): ...",
      "tests.py": `from django.test import TestCase
from django.urls import reverse
class T(TestCase):
    def test_get(self): self.client.get(reverse("pots:weight"))
    def test_post(self): self.client.post("/w/")`,
    },
    "test_get",
  ],
  [
    "httptest",
    {
      "a.go": `package a
import "net/http"
func grams() {}
func weigh() { grams() }
func init() { http.HandleFunc("GET /pots/{id}", weigh) }`,
      "a_test.go": `package a
import ("fmt"; "net/http"; "net/http/httptest"; "testing")
func send(method, url string) { httptest.NewRequest(method, url, nil) }
func TestWeigh(t *testing.T) { httptest.NewRequest(http.MethodGet, fmt.Sprintf("/pots/%d", 7), nil) }
func TestOther(t *testing.T) { send("POST", "/pots/7") }`,
    },
    "TestWeigh",
  ],
])("a test is reached through %s", async (_, files, expected) => {
  const { tests } = await (await project(files)).call("impact", { target: "grams", direction: "upstream" });
  expect(tests[0]).toMatchObject({ name: expected });
  expect(tests[0].possible).toBeUndefined();
});
