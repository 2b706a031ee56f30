import { test } from "vitest";
import { expectMarkedSinks } from "./marked-sinks.js";

test("Express: untyped handlers, callbacks and calls across files", () =>
  expectMarkedSinks(String.raw`
=== package.json
{"dependencies": {"express": "4", "mysql": "2", "axios": "1", "escape-html": "1"}}
=== db.js
const mysql = require("mysql");
const pool = mysql.createPool({});
exports.find = function (name) {
  pool.query("SELECT * FROM t WHERE a = ?", [name]);
  pool.query({ sql: "SELECT ?", values: [name] });
  pool.query("SELECT " + mysql.escape(name));
  pool.getConnection((error, connection) => {
    connection.query(${"`"}CALL f('${"$"}{name}')${"`"}); // <- sql
  });
};
exports.query = (text) => text.length;
=== handlers.js
const { exec, execFile, spawn } = require("child_process");
const run = require("util").promisify(exec);
const hostOf = (request) => request.body.host;
class Base {
  constructor(line) { this.line = line; }
  start() { exec(this.line); } // <- shell
}
class Job extends Base {
  constructor(line) { super(line); this.label = "job"; }
  show() { exec(this.label); }
}
async function ping(req, res) {
  const host = hostOf(req);
  await run("ping " + host); // <- shell
  execFile("ping", [host]);
  spawn("ping", [host], { shell: true }); // <- shell
  spawn("ping", [host], { shell: false });
  /a+/.exec(host);
  const job = new Job(host);
  job.start();
  job.show();
  exec("echo " + req.user.name);
  { const host = "local"; exec(host); }
  host.split(",").forEach((one) => exec(one)); // <- shell
  exec(host.split(",").map(Number).join(" "));
  exec(host.split(",").map((one) => parseInt(one)).join(" "));
  if (!/^\w+$/.test(host)) return res.end();
  exec(host);
}
module.exports = { ping };
=== app.js
const express = require("express");
const fs = require("node:fs");
const path = require("path");
const axios = require("axios");
const escapeHtml = require("escape-html");
const db = require("./db");
const { ping } = require("./handlers");
const app = express();
function isInside(file) {
  const relative = path.relative("/data", file);
  return !relative.startsWith("..");
}
app.post("/ping", ping);
app.get("/a", ({ query: { name, id } }, res) => {
  db.find(name);
  db.query("SELECT " + name);
  eval(id); // <- eval
  eval(Number(id));
  eval(name.length);
  fs.readFileSync(path.join("/data", name)); // <- path
  fs.readFileSync(path.join("/data", path.basename(name)));
  fs.writeFileSync("/data/log", name);
  res.sendFile(name, { root: "/data" });
  if (isInside(name)) fs.readFileSync(name);
  if (name.startsWith("https:")) axios.get(name); // <- url
  if (name.startsWith("https://example.com/")) axios.get(name);
  const address = new URL("https://example.com/");
  address.searchParams.set("q", name);
  axios.get(address.toString());
  axios({ url: name }); // <- url
  axios.post("https://example.com/" + name, { name });
  res.status(404).send("<p>" + name); // <- html
  res.send("<p>" + escapeHtml(name));
  res.send("<p>" + name.replace(/</g, "&lt;"));
  res.send("<p>" + name.replace("<", "&lt;")); // <- html
  res.send({ name });
  res.json(name);
});
app.use((req, res) => {
  if (["a", "b"].includes(req.query.mode)) eval(req.query.mode);
  eval(req.query.mode); // <- eval
  let kind = req.query.kind;
  switch (kind) {
    case "a": case "b": break;
    default: kind = "a";
  }
  eval(kind);
});
function notHandler(req) { eval(req.query.a); }
=== server.js
require("http").createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => { body += chunk; });
  request.on("end", () => eval(body)); // <- eval
});
=== page.js
document.querySelector("p").innerHTML = location.hash; // <- html
document.querySelector("p").textContent = location.hash;
`));
