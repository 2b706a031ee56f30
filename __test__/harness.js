// Drives the built command as a user does, on scratch projects and a scratch data folder.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const BIN = join(ROOT, "bin/nakshastramcp.cjs");
export const isLinux = process.platform === "linux";
export const isPosix = process.platform !== "win32";
// A git hook or an editor that runs the tests sets some of these, and they lead to the developer's own project.
const DEVELOPERS_OWN = /^(NAKSH_|GIT_|WORKSPACE_FOLDER_PATHS$)|_PROJECT_DIR$/;
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !DEVELOPERS_OWN.test(name)));
const base = realpathSync.native(mkdtempSync(join(tmpdir(), "naksh-test-")));
const cleanUps = [];

afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  rmSync(base, { recursive: true, force: true, maxRetries: 5 });
});

export const scratch = () => mkdtempSync(join(base, "d"));
export const read = (...parts) => readFileSync(join(...parts), "utf8");

export function write(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content.base64 === undefined ? content : Buffer.from(content.base64, "base64"));
  }
  return dir;
}

export function git(dir, ...args) {
  const settings = ["user.name=test", "user.email=test@example.invalid", "core.autocrlf=false", "commit.gpgsign=false"];
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: dir,
    env: inherited,
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function repository(files, name = "shop") {
  const dir = write(join(scratch(), name), files);
  mkdirSync(dir, { recursive: true });
  git(dir, "init", "-qb", "main");
  git(dir, "add", "-A");
  git(dir, "commit", "-qm", "First", "--allow-empty");
  return dir;
}

export async function freePort() {
  const server = createServer();
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return String(port);
}

export async function connect(transport, client = new Client({ name: "test", version: "1" })) {
  await client.connect(transport);
  cleanUps.push(() => client.close());
  async function call(name, args = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
    const raw = content.map(({ text }) => text).join("\n");
    const fields = {
      ...JSON.parse(content[0].text),
      ...(isError && { isError }),
      ...(content[1] && { text: content[1].text }),
    };
    return Object.defineProperty(fields, "raw", { value: raw });
  }
  return { client, call, pid: transport.pid, close: () => client.close() };
}

export function clientWithRoots(...uris) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: uris.map((uri) => ({ uri })) }));
  return client;
}

export function overHttp(port, query = "", headers = {}) {
  return connect(
    new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp${query}`), { requestInit: { headers } }),
  );
}

/** One user, with a data folder of their own. */
export class User {
  constructor(env = {}) {
    this.home = join(scratch(), "data");
    const quiet = { NAKSH_BRIDGE: "false", NAKSH_DOWNLOAD_MODELS: "false", HF_HUB_CACHE: join(base, "no-models") };
    this.env = {
      ...inherited,
      NAKSH_ADDON: join(ROOT, "native/debug/naksh.node"),
      NAKSH_HOME: this.home,
      ...quiet,
      ...env,
    };
    this.cwd = base;
  }

  run(...args) {
    return spawnSync(process.execPath, [BIN, ...args], {
      env: this.env,
      cwd: this.cwd,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      maxBuffer: 2 ** 28,
    });
  }

  json(...args) {
    const { stdout, stderr } = this.run(...args, "--json");
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  spawn(...args) {
    const child = spawn(process.execPath, [BIN, ...args], { env: this.env, cwd: this.cwd });
    cleanUps.push(() => child.kill("SIGKILL"));
    return child;
  }

  serve(cwd, args = ["start"], client = undefined) {
    return connect(
      new StdioClientTransport({ command: process.execPath, args: [BIN, ...args], cwd, env: this.env }),
      client,
    );
  }

  graph(dir) {
    const out = scratch();
    this.json("report", dir, "--out", out);
    return JSON.parse(read(out, "graph.json"));
  }

  log() {
    return this.run("logs", "-n", "1000").stdout;
  }

  stopsAtTheEnd() {
    cleanUps.push(() => this.run("stop", "--force"));
    return this;
  }
}

/** A user whose home has only these files, so that no editor's real config is found. */
export function newcomer(files = {}) {
  const home = write(scratch(), files);
  const unset = { XDG_CONFIG_HOME: "", CODEX_HOME: "", CLAUDE_CONFIG_DIR: "", COPILOT_HOME: "", CLINE_DIR: "" };
  // The data folder's name needs quoting in a shell.
  return { home, user: new User({ HOME: home, ...unset, NAKSH_HOME: join(home, "Ada's $data") }) };
}

/** A repository with these files, and a server on it. */
export async function project(files, env = {}) {
  const [dir, user] = [repository(files), new User(env)];
  user.cwd = dir;
  return { dir, user, ...(await user.serve(dir)) };
}

export const places = (items) => items.map(({ file, line, start_line }) => `${file}:${line ?? start_line}`);
export const names = (items) => items.map(({ name }) => name);

export const SHOP = {
  "package.json": '{"devDependencies": {"vitest": "4"}}',
  "README.md": "# Shop\n\nCarts expire after a day.\n",
  "src/cart/cart.ts": `import { roundPrice } from "../money/price";

/** The things that a customer is about to buy. */
export class Cart {
  prices: number[] = [];
  total(): number {
    return roundPrice(this.prices.reduce((a, b) => a + b, 0));
  }
}
`,
  "src/cart/checkout.ts": `import { Cart } from "./cart";

export function checkout(cart: Cart) {
  return cart.total();
}
export function guess(anything: any) {
  return anything.total();
}
export function main() {
  return checkout(new Cart());
}
`,
  "src/money/price.ts": `export function roundPrice(price: number): number {
  return price < 0 || Number.isNaN(price) ? 0 : Math.round(price);
}
export class Ledger {
  total() {}
}
new Ledger().total();
`,
  "test/cart.test.ts": `import { Cart } from "../src/cart/cart";
describe("a cart", () => {
  it("adds up (to zero)", () => {
    new Cart().total();
  });
  it("is unrelated", () => {});
});
`,
};

/** Throws if nothing changes, since a test that expects no break would then pass. */
export function edit(dir, path, from, to) {
  const before = read(dir, path);
  const after = before.replace(from, to);
  if (after === before) throw new Error(`Replacing ${from} changes nothing in ${path}.`);
  return write(dir, { [path]: after });
}
