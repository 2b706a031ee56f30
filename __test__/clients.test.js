// What editors do that the official client does not.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import {
  clientWithRoots,
  freePort,
  names,
  overHttp,
  places,
  project,
  read,
  repository,
  scratch,
  User,
  write,
} from "./harness.js";

const FILES = { "app/a.py": "def one(): ...\none()\n" };
const OTHER = { "b.py": "def two(): ...\n" };

test("a root may be a bare path, and one that is no folder costs only itself", async () => {
  const shop = repository(FILES);
  const other = repository(OTHER, "other");
  const client = clientWithRoots("vscode-remote://ssh/code", shop, pathToFileURL(other).href);
  const { call } = await new User().serve(scratch(), ["start"], client);
  expect(names((await call("server_status")).workspaces)).toEqual(["shop", "other"]);
  expect((await call("read_file", { path: join(other, "b.py") })).raw).toContain("def two");
});

test("Cursor's variable names the project", async () => {
  const folders = [repository(FILES), repository(OTHER, "other")];
  const { call } = await new User({ WORKSPACE_FOLDER_PATHS: folders.join() }).serve(scratch());
  expect(names((await call("server_status")).workspaces)).toEqual(["shop", "other"]);
});

test("on stdio an absolute path to a project registers it, and a guessed workspace is named", async () => {
  const port = await freePort();
  const user = new User({ NAKSH_BRIDGE: "true", NAKSH_PORT: port });
  const shop = repository(FILES);
  const { call } = await user.serve(scratch());
  expect((await call("find_symbol", { name: "one" })).cure).toContain("absolute path");
  const named = await call("find_symbol", { name: "one", workspace_path: join(shop, "app") });
  expect([places(named.symbols), named.workspace]).toEqual([["app/a.py:1"], undefined]);
  expect(await call("find_symbol", { name: "two" })).toMatchObject({ workspace: "shop", workspace_path: shop });

  const other = repository(OTHER, "other");
  for (const workspace_path of [write(scratch(), OTHER), join(other, "missing")])
    expect((await call("find_symbol", { name: "two", workspace_path })).error).toContain("not a workspace");
  expect((await call("read_file", { path: join(other, "b.py") })).error).toContain("outside the workspace");
  await expect.poll(async () => (await call("server_status")).transports.http, { timeout: 30_000 }).toContain(port);
  const remote = await overHttp(port);
  expect((await remote.call("find_symbol", { name: "two", workspace_path: other })).error).toContain("not a workspace");
  expect(names(user.json("list").workspaces)).toEqual(["shop"]);
});

test("an absolute path may reach the workspace through a link", async () => {
  const { dir, call } = await project(FILES);
  const link = join(scratch(), "link");
  symlinkSync(dir, link, "junction");
  const file = join(link, "app/a.py");
  const answer = await call("find_references", { symbol_name: `${file}:one` });
  expect([places(answer.references), answer.workspace]).toEqual([["app/a.py:2"], undefined]);
  expect((await call("context", { name: "one", file_path: file })).status).toBe("found");
  write(link, { "../private.py": "" });
  expect((await call("read_file", { path: `${link}/../private.py` })).isError).toBe(true);
});

test("the list of tools suits every editor", async () => {
  const { client, call } = await project(FILES);
  const { tools } = await client.listTools();
  const loaded = tools.filter(({ _meta }) => _meta?.["anthropic/alwaysLoad"]);
  expect(names(loaded)).toEqual(["deep_context", "find_references", "detect_changes"]);
  expect(tools.filter(({ annotations }) => annotations.openWorldHint !== false)).toEqual([]);
  const parameters = tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties));
  expect(parameters.filter(({ type }) => type === "object")).toEqual([]);
  const statement = "MATCH (f:Function {name: $name}) RETURN f.filePath";
  for (const params of ['{"name": "one"}', { name: "one" }])
    expect((await call("cypher", { statement, params })).raw).toContain("app/a.py");
  await expect(call("grep")).rejects.toMatchObject({ code: -32602, message: expect.stringContaining("Use one of") });
});

test("an index that is in use, as on Windows, is left whole for gc", () => {
  const user = new User();
  const dir = repository(FILES);
  user.json("analyze", dir);
  const refusing = `const fs = require("fs");
    const { renameSync } = fs;
    fs.renameSync = (from, to) => {
      if (from.includes("indexes")) throw Object.assign(new Error("in use"), { code: "EPERM" });
      renameSync(from, to);
    };`;
  const preload = join(write(scratch(), { "preload.cjs": refusing }), "preload.cjs");
  user.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  expect(user.run("deregister", "-w", dir)).toMatchObject({ status: 0, stderr: expect.stringContaining("gc") });
  expect(read(user.home, "registry.json")).not.toContain("shop");
  user.env.NODE_OPTIONS = "";
  expect(user.json("gc").removed_indexes).toHaveLength(1);
});
