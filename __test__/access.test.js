import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { peerOf } from "../src/serve/peer.ts";
import { pidInNetstat, uidInLsof, uidInProcTable, userInTasklist } from "../src/serve/socket-tables.ts";
import { freePort, isLinux, isPosix, overHttp, read, repository, SHOP, scratch, User, write } from "./harness.js";

const isRoot = process.getuid?.() === 0;
const hasIpv6 = Object.values(networkInterfaces()).some((own) => own.some(({ address }) => address === "::1"));
const LSOF = ["/usr/sbin/lsof", "/usr/bin/lsof"].find((path) => existsSync(path));
const SECOND_USER = { uid: 23_456, gid: 23_456 };
const READ = {
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "read_file", arguments: { path: "README.md" } },
};
const modeOf = (...parts) => statSync(join(...parts)).mode & 0o777;

const CLIENT = `
const [options, body] = JSON.parse(process.argv[1]);
require("node:http").request(options, async (response) => {
  console.log(JSON.stringify({ status: response.statusCode, text: (await response.toArray()).join("") }));
}).end(body);`;

/** One request from a process of its own, which `as` may give to another user. */
async function send(as, { headers, ...options }, message) {
  const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
  const request = {
    host: "127.0.0.1",
    path: "/mcp",
    method: message ? "POST" : "GET",
    agent: false,
    headers: all,
    ...options,
  };
  const args = ["-e", CLIENT, JSON.stringify([request, JSON.stringify(message) ?? ""])];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { ...as, cwd: "/" })).stdout);
}

async function started(user, ...args) {
  const port = await freePort();
  const child = user.spawn(...args, "--port", port);
  const [printed] = await once(child.stdout, "data");
  return { port, child, printed: String(printed) };
}

describe("without a token", () => {
  test("the bridge answers its owner, at just the address", async () => {
    const { port } = await started(new User(), "watch", repository(SHOP));
    expect((await (await overHttp(port)).call("read_file", { path: "README.md" })).raw).toContain("Carts expire");
    const fromPage = { origin: "http://127.0.0.1:8000", "sec-fetch-site": "same-site" };
    expect((await send({}, { port, headers: fromPage }, READ)).status).toBe(403);
  });

  test.runIf(isRoot)("the bridge refuses another user, and says how to use a token", async () => {
    const dir = repository(SHOP);
    const { port } = await started(new User(), "watch", dir);
    const report = { ...READ, params: { name: "generate_report", arguments: {} } };
    for (const [path, message] of [["/mcp", READ], ["/mcp", report], ["/health"]])
      expect(await send(SECOND_USER, { port, path }, message)).toEqual({
        status: 403,
        text: expect.stringContaining("auth_token"),
      });
    expect(existsSync(join(dir, "nakshastra-out"))).toBe(false);
  });

  test.runIf(isRoot && hasIpv6).each([
    ["127.0.0.1", "::ffff:127.0.0.1"],
    ["::1", "::1"],
  ])("on %s, it tells users apart who come through %s", async (bound, host) => {
    const { port } = await started(new User(), "watch", repository(SHOP), "--host", bound);
    const options = { host, port, headers: { host: "localhost" } };
    expect((await send({}, options, READ)).text).toContain("Carts expire");
    expect((await send(SECOND_USER, options, READ)).text).toContain("not theirs");
  });

  test.runIf(isRoot)("the page refuses another user", async () => {
    const { port } = await started(new User(), "ui", "-w", repository(SHOP), "--no-open");
    for (const path of ["/", "/api/workspaces", "/api/context?name=checkout&include_content=true"]) {
      expect((await send({}, { port, path })).status).toBe(200);
      expect((await send(SECOND_USER, { port, path })).status).toBe(403);
    }
  });

  test("a peer that is not on loopback, or not listed, is nobody's", async () => {
    const ends = { remotePort: 1, localAddress: "127.0.0.1", localPort: 2 };
    expect(await peerOf({ ...ends, remoteAddress: "192.0.2.1" })).toEqual({
      unknown: expect.stringContaining("loopback"),
    });
    const unlisted = { ...ends, remoteAddress: "127.0.0.1" };
    expect(peerOf(unlisted)).toBe(peerOf(unlisted));
    expect(await peerOf(unlisted)).toEqual({ unknown: expect.stringContaining("does not list") });
  });
});

describe("with a token", () => {
  test.runIf(isRoot)("another user gets in only by sending it", async () => {
    const { port } = await started(new User({ NAKSH_AUTH_TOKEN: "sesame" }), "watch", repository(SHOP));
    expect((await send(SECOND_USER, { port }, READ)).status).toBe(401);
    expect((await send(SECOND_USER, { port, headers: { authorization: "Bearer sesame" } }, READ)).text).toContain(
      "Carts expire",
    );
  });

  test.runIf(isLinux)("the browser is given a private file, not the token", async () => {
    const bin = write(scratch(), { "xdg-open": '#!/bin/sh\necho "$@" > "$0.tmp" && mv "$0.tmp" "$0.args"\n' });
    chmodSync(join(bin, "xdg-open"), 0o755);
    const user = new User({ NAKSH_AUTH_TOKEN: "sesame", PATH: `${bin}:${process.env.PATH}` });
    const { child, printed } = await started(user, "ui", "-w", repository(SHOP));
    await expect.poll(() => existsSync(join(bin, "xdg-open.args")), { timeout: 30_000 }).toBe(true);
    const opened = read(bin, "xdg-open.args").trim();
    expect(opened).not.toContain("sesame");
    const page = fileURLToPath(opened);
    expect(read(page)).toContain(`url=${/http\S+#sesame/.exec(printed)[0]}"`);
    expect(modeOf(page)).toBe(0o600);
    child.kill();
    await once(child, "exit");
    expect(existsSync(page)).toBe(false);
  });

  test.runIf(isLinux)("neither the background server's command line nor an editor's entry holds it", async () => {
    const user = new User({ NAKSH_AUTH_TOKEN: "sesame", HOME: scratch() }).stopsAtTheEnd();
    user.run("start", "-p", await freePort());
    expect(read(`/proc/${user.json("status").server.pid}/cmdline`)).toMatch(/^(?!.*sesame).*--foreground/s);
    expect(read(user.json("setup", "--tool", "cursor").editors[0].path)).not.toContain("sesame");
  });
});

describe("a token that would not be read is an error", () => {
  test.each([
    ['auth-token = "sesame"', "auth-token"],
    ['authToken = "sesame"', "authToken"],
    ['AUTH_TOKEN = "sesame"', "AUTH_TOKEN"],
    ['auth_tokne = "sesame"', "auth_tokne"],
    ['token = "sesame"', "token"],
    ['NAKSH_AUTH_TOKEN = "sesame"', "NAKSH_AUTH_TOKEN"],
    ['auth.token = "sesame"', "auth.token"],
    ['[server]\nauth_token = "sesame"', "server.auth_token"],
    ['[[servers]]\nbearer_token = "sesame"', "servers.0.bearer_token"],
    ['[custom_languages]\npyx = "python"\nauth_token = "sesame"', "custom_languages.auth_token"],
  ])("%j", (config, key) => {
    const user = new User();
    write(user.home, { "config.toml": config });
    const { status, stderr } = user.run("list");
    expect([status, stderr]).toEqual([1, expect.stringContaining(`Error: ${key} in`)]);
    expect(stderr).not.toContain("sesame");
  });

  test.each(["NAKSH_AUTHTOKEN", "NAKSH_TOKEN", "NAKSHASTRAMCP_AUTH_TOKEN", "NASKH_AUTH_TOKEN", "NAKSH_AUHT_TOKEN"])(
    "%s",
    (name) => {
      expect(new User({ [name]: "sesame" }).run("list")).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(name),
      });
    },
  );

  test("other programs' tokens, and other unknown keys, are not", () => {
    const user = new User({ AUTH_TOKEN: "x", NATS_AUTH_TOKEN: "x", NODE_AUTH_TOKEN: "x", HF_TOKEN: "x" });
    write(user.home, { "config.toml": 'max_tokens = 5\nauthor = "me"\n' });
    expect(user.run("list")).toMatchObject({ status: 0, stderr: expect.stringContaining("Warning: max_tokens") });
  });
});

describe.runIf(isPosix)("the data folder", () => {
  test("is closed to others, though the user made it", () => {
    const user = new User();
    write(user.home, { "config.toml": 'auth_token = "sesame"\n' });
    chmodSync(user.home, 0o755);
    chmodSync(join(user.home, "config.toml"), 0o644);
    user.json("analyze", repository(SHOP));
    expect([modeOf(user.home), modeOf(user.home, "config.toml")]).toEqual([0o700, 0o600]);
  });

  test("keeps its mode if it has other uses, and all that is ours in it is closed", () => {
    const user = new User();
    write(user.home, { "notes.txt": "" });
    const caches = ["indexes", "libraries"].map((name) => join(user.home, name));
    for (const path of caches) mkdirSync(path);
    for (const path of [user.home, ...caches]) chmodSync(path, 0o755);
    user.json("analyze", repository(SHOP));
    expect(modeOf(user.home)).toBe(0o755);
    expect(readdirSync(user.home).filter((name) => name !== "notes.txt" && modeOf(user.home, name) & 0o077)).toEqual(
      [],
    );
  });
});

describe("the systems' tables", () => {
  const between = (address, port) => ({ client: { address, port }, server: { address, port: 2102 } });

  test("Linux", () => {
    const row = (own, other, state, uid, inode) =>
      `   0: ${own} ${other} ${state} 00000000:00000000 00:00000000 00000000 ${uid}        0 ${inode} 1 0000000000000000 20 4 30 10 -1`;
    const mapped = "0000000000000000FFFF00000100007F";
    const six = "00000000000000000000000001000000";
    const table = [
      "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode",
      row("0100007F:0836", "0100007F:C350", "01", 1000, 11),
      row("0200007F:C350", "0100007F:0836", "01", 1002, 12),
      row("0100007F:C350", "0100007F:0050", "01", 1003, 13),
      row("0100007F:C350", "0100007F:0836", "01", 1001, 14),
      row("0100007F:C351", "0100007F:0836", "06", 0, 0),
      row("0100007F:C352", "0100007F:0836", "05", 0, 0),
      row("0100007F:C353", "0100007F:0836", "05", 1004, 15),
      row(`${mapped}:C354`, `${mapped}:0836`, "01", 1005, 16),
      row(`${six}:C355`, `${six}:0836`, "01", 1006, 17),
    ].join("\n");
    const uids = [0, 1, 2, 3, 4, 5].map((step) => uidInProcTable(table, between("127.0.0.1", 50_000 + step)));
    expect(uids).toEqual([1001, undefined, undefined, 1004, 1005, undefined]);
    expect(uidInProcTable(table, between("::ffff:127.0.0.1", 50_000))).toBe(1001);
    expect(uidInProcTable(table, between("::1", 50_005))).toBe(1006);
  });

  test("macOS", () => {
    const output = [
      "p10\nu501\nf20\nn127.0.0.1:2102->127.0.0.1:50000\nf21\nn127.0.0.1:2102->127.0.0.1:50001",
      "p11\nu502\nf5\nn*:50000\nf6\nn127.0.0.1:50000->127.0.0.1:2102",
      "p12\nu503\nf7\nn[::1]:50002->[::1]:2102\nf8\nn[::127.0.0.1]:50003->[::127.0.0.1]:2102\n",
    ].join("\n");
    const uids = [0, 1, 2, 3].map((step) => uidInLsof(output, between("127.0.0.1", 50_000 + step)));
    expect(uids).toEqual([502, undefined, undefined, 503]);
    expect(uidInLsof(output, between("::1", 50_002))).toBe(503);
  });

  test.runIf(LSOF)("what lsof really prints", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const client = connect(server.address().port, "127.0.0.1");
    await once(client, "connect");
    const output = execFileSync(LSOF, ["-b", "-w", "-n", "-P", `-iTCP:${client.localPort}`, "-Fun"], {
      encoding: "utf8",
    });
    expect(uidInLsof(output, { client: client.address(), server: server.address() })).toBe(process.getuid());
    client.destroy();
    server.close();
  });

  test("Windows, in any language", () => {
    const netstat = [
      "\r\nAktive Verbindungen\r\n\r\n  Proto  Lokale Adresse         Remoteadresse          Status           PID",
      "  TCP    127.0.0.1:2102         127.0.0.1:50000        HERGESTELLT     100",
      "  TCP    127.0.0.1:50000        127.0.0.1:2102         HERGESTELLT     200",
      "  TCP    127.0.0.1:50001        127.0.0.1:2102         WARTEND         0",
      "  TCP    [::1]:50002            [::1]:2102             HERGESTELLT     300",
      "  UDP    127.0.0.1:50003        127.0.0.1:2102                         400\r\n",
    ].join("\r\n");
    const pids = [0, 1, 2, 3].map((step) => pidInNetstat(netstat, between("127.0.0.1", 50_000 + step)));
    expect(pids).toEqual([200, undefined, undefined, undefined]);
    expect(pidInNetstat(netstat, between("::1", 50_002))).toBe(300);

    const task = (user, title = "N/A") =>
      `"a, b.exe","200","Console","1","51,200 K","Running","${user}","0:00:01","${title}"\r\n`;
    expect(userInTasklist(task("PC\\ada"), 200)).toBe("PC\\ada");
    expect(userInTasklist(task("PC\\ada"), 20)).toBeUndefined();
    expect(userInTasklist(task("PC\\???"), 200)).toBeUndefined();
    expect(userInTasklist(task("Nicht zutreffend", `\r\n${task("PC\\ada")}`), 200)).toBeUndefined();
    expect(userInTasklist("INFO: No tasks are running which match the specified criteria.\r\n", 200)).toBeUndefined();
  });
});
