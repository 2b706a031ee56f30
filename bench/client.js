// Starts the built command and talks to it through the official client, as an editor would.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { scratch } from "./folders.js";

export const BIN = fileURLToPath(new URL("../bin/nakshastramcp.cjs", import.meta.url));
export const env = {
  ...process.env,
  NAKSH_HOME: join(scratch, "home"),
  NAKSH_BRIDGE: "false",
  NAKSH_DOWNLOAD_MODELS: "false",
};

/** @param {string[]} args */
export function command(...args) {
  return execFileSync(process.execPath, [BIN, ...args], { env, encoding: "utf8", maxBuffer: 2 ** 30 });
}

export function forgetIndexes() {
  rmSync(env.NAKSH_HOME, { recursive: true, force: true });
}

/**
 * @param {string} folder
 * @returns {import("./graph.js").Graph}
 */
export function graphOf(folder) {
  command("report", folder, "--out", join(scratch, "report"));
  return JSON.parse(readFileSync(join(scratch, "report", "graph.json"), "utf8"));
}

/** @param {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} transport */
export async function connectTo(transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  /**
   * @param {string} name
   * @param {Record<string, unknown>} args
   */
  async function call(name, args = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
    if (isError) throw new Error(`${name}: ${content[0].text}`);
    return { ...JSON.parse(content[0].text), ...(content[1] && { text: content[1].text }) };
  }
  return { client, call, pid: transport.pid, close: () => client.close() };
}

/**
 * @param {string} folder
 * @param {Record<string, string>} settings
 */
export function connect(folder, settings = {}) {
  return connectTo(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp", folder], env: { ...env, ...settings } }),
  );
}

/**
 * A server that knows only this folder, and has read all of it.
 * @param {string} folder
 * @param {Record<string, string>} settings
 */
export function serveIndexed(folder, settings = {}) {
  forgetIndexes();
  command("analyze", folder);
  return connect(folder, settings);
}

/** @returns {Promise<string>} */
export function freePort() {
  const server = createServer();
  return new Promise((done) =>
    server.listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => done(String(port)));
    }),
  );
}

/**
 * Of a process and all that it has started. Linux only.
 * @param {number} pid
 * @param {"VmRSS" | "RssAnon"} kind All that is resident, or only what no other process can share.
 * @returns {number}
 */
export function residentMb(pid, kind = "VmRSS") {
  let children, status;
  try {
    [children, status] = [`task/${pid}/children`, "status"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8"));
  } catch {
    // It has just ended.
    return 0;
  }
  const own = Number(new RegExp(`${kind}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) / 1024;
  return children
    .split(" ")
    .filter(Boolean)
    .reduce((sum, child) => sum + residentMb(Number(child), kind), own);
}
