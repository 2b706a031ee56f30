import { test } from "vitest";
import { expectMarkedSinks } from "./marked-sinks.js";

test("Flask: values, strings, guards and calls across files", () =>
  expectMarkedSinks(`
=== requirements.txt
flask
markupsafe
requests
=== store.py
import sqlite3

class Query:
    def __init__(self, table, text):
        self.table = table
        self.text = text
    def by_text(self):
        return "SELECT * FROM t WHERE a = '%s'" % self.text
    def by_table(self):
        return "SELECT * FROM " + self.table

class Special(Query):
    def __init__(self, text):
        super().__init__("t", text)

def connect():
    return sqlite3.connect("a.db")

def run(sql):
    connect().cursor().execute(sql)  # <- sql

def run_fixed(sql):
    connect().execute(sql)

def run_special(query):
    connect().execute(query.text)  # <- sql

def bound(cursor, name):
    cursor.execute("SELECT * FROM t WHERE a = ?", (name,))

def untyped(cursor, name):
    cursor.execute(f"select * from t where a = '{name}'")  # <- sql

def same(value):
    return value

def is_known(name):
    return name in ("a", "b")

def system(text):
    return len(text)
=== app.py
import html, os, re, shlex, subprocess
from pathlib import Path
import requests
from flask import Flask, abort, request, render_template_string
from markupsafe import Markup
import store
from store import Query, Special, is_known, same, system

app = Flask(__name__)
COMMANDS = {"list": "ls"}

def wanted():
    return request.args.get("q", "").strip()

@app.route("/sql")
def sql(cursor=None):
    query = Query("users", wanted())
    store.run(query.by_text())
    store.run_fixed(query.by_table())
    store.run_special(Special(wanted()))
    store.bound(cursor, wanted())
    store.untyped(cursor, name=wanted())
    same(wanted())
    store.run_fixed(same("SELECT 1"))
    store.run_fixed("SELECT %d" % wanted())
    store.run_fixed(f"SELECT {request.args.get('n', type=int)}")
    return "ok"

@app.route("/shell/<name>/<int:count>")
def shell(name, count):
    os.system("ping " + name)  # <- shell
    os.system(f"ping -c {count}")
    os.system("ping " + shlex.quote(name))
    os.system("ping " + html.escape(name))  # <- shell
    os.system(COMMANDS[name])
    os.system(COMMANDS.get(name))
    os.system(re.sub(r"[^a-z]", "", name))
    system(name)
    subprocess.run(["ping", name])
    subprocess.run(["sh", "-c", name])  # <- shell
    subprocess.run("ping " + name, shell=True)  # <- shell
    parts = ["ping"]
    for part in name.split(","):
        parts.append(part)
    subprocess.run(parts)
    os.popen(" ".join(parts))  # <- shell
    os.popen(" ".join([part.strip() for part in parts]))  # <- shell
    os.popen(" ".join(map(shlex.quote, parts)))
    name = "fixed"
    os.system(name)
    return "ok"

@app.route("/guards")
def guards():
    a, b, c = request.form["a"], request.form["b"], "c"
    eval(c)
    if a in COMMANDS:
        eval(a)
    eval(a)  # <- eval
    if not is_known(a):
        abort(400)
    eval(a)
    if b.isdigit() or b == "x":
        eval(b)
    if b.isdigit() or c:
        eval(b)  # <- eval
    options = {"safe": "1", "given": b}
    eval(options["safe"])
    eval(options["given"])  # <- eval
    try:
        int(b)
    except ValueError:
        return "no"
    eval(b)
    return render_template_string("{{ a }}", a=request.form["a"])

@app.route("/other")
def other():
    name = request.json["name"]
    open(os.path.join("/data", name))  # <- path
    open(os.path.join("/data", os.path.basename(name)))
    open("/data/" + name.replace("/", "_"))
    open("/data/" + name.replace("|", "/"))  # <- path
    store.run_fixed("SELECT '{}'".format(name.replace("'", "''")))
    Markup(name)  # <- html
    Markup(name).striptags()
    (Path("/data") / name).read_text()  # <- path
    with open("/data/log", "w") as log:
        log.write(name)
    requests.get(name)  # <- url
    requests.get(f"https://{name}/x")  # <- url
    requests.get("https://example.com/{}".format(name))
    requests.get("https://example.com", params={"q": name})
    if name:
        return f"<p>{html.escape(name)}</p>"
    return f"<p>{name}</p>", 404  # <- html
=== tool.py
import os, sys
target = sys.argv[1]
def go():
    os.system(target)  # <- shell
def shadowed(target, request):
    os.system(target + request.args["a"])
`));

test("Django and FastAPI", () =>
  expectMarkedSinks(`
=== requirements.txt
django
fastapi
=== site/urls.py
from django.urls import path
from . import views
urlpatterns = [path("a/<name>/<int:pk>", views.find), path("b", views.Page.as_view())]
=== site/views.py
from django.db import connection
from django.http import HttpResponse
from django.views import View

def find(request, name, pk):
    with connection.cursor() as cursor:
        cursor.execute("EXPLAIN " + name)  # <- sql
        cursor.execute(f"EXPLAIN {pk}")
        cursor.execute("EXPLAIN %s", [name])
    HttpResponse(request.GET["a"], content_type="text/plain")
    HttpResponse(request.user.name)
    return HttpResponse(request.GET["a"])  # <- html

class Page(View):
    def get(self, request):
        eval(request.POST["a"])  # <- eval
        eval(self.request.GET["a"])  # <- eval
=== api.py
import os
from typing import Annotated
from fastapi import Depends, FastAPI
from pydantic import BaseModel
app = FastAPI()

class Job(BaseModel):
    command: str
    tries: int

def current(): ...

@app.post("/jobs")
def start(job: Job, name: str, count: int, own: Annotated[Job, Depends(current)], mine: Job = Depends(current)):
    os.system(job.command)  # <- shell
    os.system(f"a {name}")  # <- shell
    os.system(f"a {job.tries} {count}")
    os.system(own.command + mine.command)
`));
