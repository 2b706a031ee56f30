import { once } from "node:events";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { clientWithRoots, freePort, overHttp, project, repository, SHOP, scratch, User, write } from "./harness.js";

const SLOW = { timeout: 30_000 };
const httpOf = async ({ call }) => (await call("server_status")).transports.http;

function post(port, body, headers = {}) {
  const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
  return new Promise((done, fail) =>
    request({ host: "127.0.0.1", port, path: "/mcp", method: "POST", headers: all, agent: false }, (response) =>
      done(response.resume().statusCode),
    )
      .on("error", fail)
      .end(body),
  );
}

test("stdio answers bad lines, goes on, and leaves when stdin closes", async () => {
  const child = new User().spawn("mcp", repository(SHOP));
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = async (line) => {
    child.stdin.write(`${typeof line === "string" ? line : JSON.stringify({ jsonrpc: "2.0", ...line })}\n`);
    return JSON.parse((await replies.next()).value);
  };
  expect(await send("{oops")).toEqual({ jsonrpc: "2.0", error: { code: -32700, message: expect.any(String) } });
  expect((await send({ id: 1, method: "no/such" })).error.code).toBe(-32601);
  expect(await send({ id: 2, method: "ping", params: { pad: "x".repeat(5_000_000) } })).toMatchObject({
    id: 2,
    error: { message: expect.stringContaining("4 MB") },
  });
  expect(await send({ id: 3, method: "ping" })).toMatchObject({ id: 3, result: {} });
  child.stdin.end();
  expect((await once(child, "exit"))[0]).toBe(0);
});

test("the client's roots are its project", async () => {
  const dir = repository(SHOP, "a shop");
  const client = clientWithRoots(pathToFileURL(dir).href);
  const { call } = await new User().serve(scratch(), ["start"], client);
  expect((await call("server_status")).workspaces).toMatchObject([{ name: "a shop", path: dir }]);
});

test("the bridge is shared, guarded, and taken over", async () => {
  const port = await freePort();
  const first = await project(SHOP, { NAKSH_BRIDGE: "true", NAKSH_PORT: port });
  await expect.poll(() => httpOf(first), SLOW).toBe(`http://127.0.0.1:${port}/mcp`);
  const second = await first.user.serve(repository({ "a.py": "def other(): ..." }, "other"));
  await expect.poll(() => httpOf(second), SLOW).toContain("standing by");
  const follower = await overHttp(port, "?workspace=other");
  expect((await follower.call("find_references", { symbol_name: "other" })).complete).toBe(true);
  expect((await (await overHttp(port)).call("find_references", { symbol_name: "other" })).error).toContain(
    "several workspaces",
  );
  expect((await follower.call("rename", { symbol_name: "other", new_name: "x", dry_run: false })).cure).toContain(
    "auth_token",
  );
  const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
  const codes = [
    post(port, ping),
    post(port, ping, { host: "example.invalid" }),
    post(port, ping, { origin: "http://example.invalid" }),
    post(port, "{"),
    post(port, " ".repeat(5_000_000)),
  ];
  expect(await Promise.all(codes)).toEqual([200, 403, 403, 400, 413]);
  const vanishing = request({
    host: "127.0.0.1",
    port,
    path: "/mcp",
    method: "POST",
    headers: { "content-length": 99 },
  }).on("error", () => {});
  vanishing.write("{", () => vanishing.destroy());
  expect(await post(port, ping)).toBe(200);
  process.kill(first.pid, "SIGKILL");
  await expect.poll(() => httpOf(second), SLOW).toBe(`http://127.0.0.1:${port}/mcp`);
  expect((await follower.call("find_symbol", { name: "other" })).symbols).toHaveLength(1);
});

test("with a stranger on the port, stdio goes on and start says why it cannot", async () => {
  const port = await freePort();
  const stranger = createServer((_, response) => response.end("hello")).listen(Number(port), "127.0.0.1");
  const editor = await project(SHOP, { NAKSH_BRIDGE: "true", NAKSH_PORT: port });
  await expect.poll(() => httpOf(editor), SLOW).toContain("another program");
  const start = editor.user.spawn("start", "--transport", "streamable-http");
  expect(String((await once(start.stderr, "data"))[0])).toContain("held by another program");
  stranger.close();
});

test("the background server starts, restarts and stops, and needs its token", async () => {
  const [port, dir] = [await freePort(), repository(SHOP)];
  const user = new User({ NAKSH_AUTH_TOKEN: "sesame" }).stopsAtTheEnd();
  expect(user.run("start", "-w", dir, "-p", port).stdout).toContain(`Serving at http://127.0.0.1:${port}/mcp`);
  expect(user.run("start", "-p", port).stdout).toContain("Already serving");
  await expect(overHttp(port)).rejects.toThrow(/auth_token/);
  const { call } = await overHttp(port, "", { authorization: "Bearer sesame" });
  expect((await call("rename", { symbol_name: "checkout", new_name: "pay", dry_run: false })).status).toBe("applied");
  const { pid } = user.json("status").server;
  user.run("restart");
  expect(user.json("status").server).toMatchObject({
    running: true,
    pid: expect.not.toBeOneOf([pid]),
    url: expect.stringContaining(port),
  });
  process.kill(user.json("status").server.pid, "SIGKILL");
  await expect.poll(() => user.json("status").server.running, SLOW).toBe(false);
  expect(user.run("start", "-p", port, "--force").stdout).toContain("Serving at");
  expect(user.run("stop").stdout).toContain("Stopped");
  expect(user.run("logs").stdout).toContain("Stopped");
});

test("without a token it will not listen beyond loopback", async () => {
  const user = new User().stopsAtTheEnd();
  expect(user.run("start", "--host", "0.0.0.0", "-p", await freePort()).stderr).toContain("Set auth_token");
});

test("watch serves in the foreground", async () => {
  const [port, dir] = [await freePort(), repository(SHOP)];
  await once(new User().spawn("watch", dir, "--port", port).stdout, "data");
  write(dir, { "new.py": "def fresh(): ..." });
  expect((await (await overHttp(port)).call("find_symbol", { name: "fresh" })).symbols).toHaveLength(1);
});
