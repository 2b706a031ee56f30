// This product and CodeGraph, each behind the same few verbs.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN, env, forgetIndexes, freePort, residentMb } from "../client.js";
import { CACHE, scratch } from "../folders.js";
import { percentile, shuffled } from "../lists.js";
import { filesOf, run } from "../shell.js";
import { timeCommand, timeEach } from "./measure.js";

const STARTS = 15;

/** @typedef {typeof ours} Rival */
export const ours = {
  command: [process.execPath, BIN],
  env: { ...env, NAKSH_BRIDGE: "true", NAKSH_PORT: await freePort() },
  index: ["analyze", ".", "--json"],
  serve: ["mcp"],
  forget: (/** @type {string} */ _) => forgetIndexes(),
  symbol: (/** @type {string} */ name) => ({ name: "find_symbol", arguments: { name } }),
  question: (/** @type {string} */ query) => ({ name: "deep_context", arguments: { query } }),
};

/** Installs it the first time. It runs with its telemetry, downloads and daemon off. */
export function codegraph() {
  const prefix = join(CACHE, "codegraph");
  const bin = join(prefix, "node_modules", ".bin", "codegraph");
  mkdirSync(prefix, { recursive: true });
  if (!existsSync(bin)) run(prefix, "npm", "install", "--prefix", prefix, "@colbymchenry/codegraph@1.6.1");
  const switches = ["UPDATE_CHECK", "DOWNLOAD", "DAEMON"].map((name) => [`CODEGRAPH_NO_${name}`, "1"]);
  const quiet = { ...Object.fromEntries(switches), DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0" };
  return {
    command: [bin],
    env: { ...process.env, ...quiet, HOME: scratch, CODEGRAPH_MCP_TOOLS: "explore,search" },
    index: ["init"],
    serve: ["serve", "--mcp"],
    forget: (/** @type {string} */ folder) => rmSync(join(folder, ".codegraph"), { recursive: true, force: true }),
    symbol: (/** @type {string} */ query) => ({ name: "codegraph_search", arguments: { query } }),
    question: (/** @type {string} */ query) => ({ name: "codegraph_explore", arguments: { query } }),
  };
}

/**
 * Names of functions and types, all different, so that no cache answers.
 * @param {string} folder
 */
export function namesIn(folder, count = 100) {
  const definition = /^(?:\s*(?:export )?(?:def|function|class|interface)|(?:static )?(?:int|void)) (\w{8,})[(<: ]/gm;
  const sources = shuffled(filesOf(folder).filter((path) => /\.(py|ts|c)$/.test(path))).slice(0, 1000);
  const found = sources.flatMap((path) => [...readFileSync(join(folder, path), "utf8").matchAll(definition)]);
  return shuffled([...new Set(found.map(([, name]) => name))]).slice(0, count);
}

/**
 * @param {Rival} rival
 * @param {string} folder
 */
export function indexCold(rival, folder) {
  rival.forget(folder);
  return timeCommand([...rival.command, ...rival.index], { cwd: folder, env: rival.env });
}

/**
 * @param {Rival} rival
 * @param {string} folder
 */
export async function startServer(rival, folder) {
  const [command, ...args] = [...rival.command, ...rival.serve];
  const transport = new StdioClientTransport({ command, args, cwd: folder, env: rival.env, stderr: "ignore" });
  const [client, began] = [new Client({ name: "bench", version: "1" }), performance.now()];
  await client.connect(transport);
  const ask = async (/** @type {{name: string, arguments: object}} */ call) => {
    const { content, isError } = await client.callTool(call, undefined, { timeout: 600_000 });
    if (isError) throw new Error(content[0].text);
    return content.map(({ text }) => text).join("");
  };
  const sinceStart = () => performance.now() - began;
  const megabytes = (/** @type {"RssAnon"=} */ kind) => residentMb(transport.pid, kind);
  return { ask, sinceStart, megabytes, close: () => client.close() };
}

/**
 * From start to first answer, for each indexed folder. One start varies by half, so each is the median of many, in turn.
 * @param {string[]} folders
 * @param {{name: string, arguments: object}} call
 */
export async function timeStarts(folders, call) {
  const times = folders.map(() => []);
  for (let round = 0; round < STARTS; round++) {
    for (const [place, folder] of folders.entries()) {
      const server = await startServer(ours, folder);
      await server.ask(call);
      times[place].push(server.sinceStart());
      await server.close();
    }
  }
  return times.map((own) => percentile(own, 0.5));
}

/**
 * The figures of a server on a folder that is indexed already.
 * @param {Rival} rival
 * @param {string} folder
 */
export async function serveWarm(rival, folder) {
  const names = namesIn(folder);
  const words = (/** @type {string} */ name) =>
    name
      .split(/_|(?<=[a-z])(?=[A-Z])/)
      .join(" ")
      .toLowerCase();
  const server = await startServer(rival, folder);
  const handshake = server.sinceStart();
  await server.ask(rival.symbol("main"));
  const first = server.sinceStart();
  const symbols = await timeEach(names, (name) => server.ask(rival.symbol(name)));
  const questions = await timeEach(names, (name) => server.ask(rival.question(`where is ${words(name)} done`)));
  const megabytes = server.megabytes();
  await server.close();
  return {
    "Handshake, ms": handshake,
    "Start to first answer, ms": first,
    "Symbol p95, ms": symbols.p95,
    "Question p95, ms": questions.p95,
    "Answer, characters": questions.chars,
    "Memory while serving, MB": megabytes,
  };
}
