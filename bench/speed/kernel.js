// Scale: the Linux kernel, and parts of it.
import { appendFileSync, cpSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../scripts/steps.js";
import { checkout } from "../corpora/index.js";
import { kernelTree } from "../corpora/kernel.js";
import { newFolder, scratch } from "../folders.js";
import { shuffled } from "../lists.js";
import { filesOf, git, run } from "../shell.js";
import { rounded, show, timeEach } from "./measure.js";
import { indexCold, namesIn, ours, serveWarm, startServer, timeStarts } from "./rivals.js";

/** Whole subsystems, with the headers that they include. */
const SUBSYSTEMS = /^(include|arch\/x86|block|crypto|fs|kernel|lib|mm|net|security)\//;
/** Long enough for a server to have done the work of a quiet moment. */
const QUIET_MS = 30_000;

/** @param {(paths: string[]) => string[]} choose */
function partOfKernel(choose) {
  const [whole, part] = [kernelTree(), newFolder()];
  for (const path of choose(filesOf(whole))) cpSync(join(whole, path), join(part, path));
  git(part, "init", "-q");
  git(part, "-c", "core.looseCompression=0", "add", "-A");
  return part;
}

export async function search() {
  const folder = partOfKernel((paths) => shuffled(paths).slice(0, 10_000));
  const names = namesIn(folder, 300);
  await indexCold(ours, folder);
  const server = await startServer(ours, folder);
  await server.ask(ours.symbol("main"));
  await sleep(3000);
  show("\n10,000 files, idle", { MB: server.megabytes() });
  const { Cancel, Engine } = createRequire(import.meta.url)(
    process.env.NAKSH_ADDON ?? join(root, "native/release/naksh.node"),
  );
  const workspace = new Engine("{}").open(folder, join(scratch, "direct"));
  await workspace.refresh();
  const ripgrep = await timeEach(names.slice(0, 50), (name) => run(folder, "rg", "-nSF", name, "."));
  for (const mode of ["literal", "auto"]) {
    const inside = await timeEach(names, (query) =>
      workspace.ask("search_codebase", JSON.stringify({ query, mode }), new Cancel()),
    );
    const { p95 } = await timeEach(names, (query) =>
      server.ask({ name: "search_codebase", arguments: { query, mode } }),
    );
    show(`Search p95, ${mode}`, {
      "addon ms": inside.p95,
      "MCP ms": p95,
      "ripgrep ms": ripgrep.p95,
      "times ahead": ripgrep.p95 / p95,
    });
  }
  await server.close();
}

/** @param {string} folder */
async function timeEdits(folder) {
  const server = await startServer(ours, folder);
  await server.ask(ours.symbol("main"));
  const edited = shuffled(filesOf(folder).filter((path) => path.endsWith(".c"))).slice(0, 20);
  try {
    return await timeEach([...edited.entries()], async ([number, path]) => {
      appendFileSync(join(folder, path), `\nint just_written_${number}(void) { return 0; }\n`);
      if (!(await server.ask(ours.symbol(`just_written_${number}`))).includes(path)) throw new Error("A stale answer");
    });
  } finally {
    await server.close();
    git(folder, "checkout", "--", ...edited);
  }
}

/** @param {string} folder */
function megabytesOfCode(folder) {
  const sizes = filesOf(folder).map((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0);
  return sizes.reduce((sum, size) => sum + size, 0) / 2 ** 20;
}

/**
 * @param {string} folder
 * @param {number} quietMs
 */
async function timeLatencies(folder, quietMs) {
  const [warm, names] = [await serveWarm(ours, folder), namesIn(folder)];
  const server = await startServer(ours, folder);
  await server.ask(ours.symbol("main"));
  const search = await timeEach(names, (query) => server.ask({ name: "search_codebase", arguments: { query } }));
  const uses = await timeEach(names, (name) =>
    server.ask({ name: "find_references", arguments: { symbol_name: name } }),
  );
  await timeEach(names, (name) => server.ask(ours.question(`where is ${name.replaceAll("_", " ")} done`)));
  await server.ask({ name: "context", arguments: { name: names[0] } });
  const busy = server.megabytes("RssAnon");
  await sleep(quietMs);
  const quiet = server.megabytes("RssAnon");
  await server.close();
  return {
    ...warm,
    "Later starts to first answer, ms": (await timeStarts([folder], ours.symbol("main")))[0],
    "Search p95, ms": search.p95,
    "References p95, ms": uses.p95,
    "Private memory after 300 answers, MB": busy,
    "Private memory when quiet, MB": quiet,
  };
}

/** @param {string} folder */
async function askDuringFirstIndex(folder) {
  ours.forget(folder);
  const server = await startServer(ours, folder);
  console.log(`\nDuring the first index: handshake ms ${Math.round(server.sinceStart())}`);
  const searching = { name: "search_codebase", arguments: { query: "page fault" } };
  for (const call of [ours.symbol("main"), { name: "server_status", arguments: {} }, searching]) {
    const began = server.sinceStart();
    const answer = await server.ask(call);
    const said = /"(?:warning|progress)":(?:"[^"]*"|{[^}]*})/.exec(answer);
    console.log(`  ${call.name}: ${Math.round(server.sinceStart() - began)} ms, ${answer.length} characters, ${said}`);
  }
  await server.close();
}

export async function kernel() {
  const folder = kernelTree();
  await askDuringFirstIndex(folder);
  const django = checkout("django");
  await indexCold(ours, django);
  const small = await timeLatencies(django, QUIET_MS / 10);
  const part = partOfKernel((paths) => paths.filter((path) => SUBSYSTEMS.test(path)));
  const [some, someCode, code] = [await indexCold(ours, part), megabytesOfCode(part), megabytesOfCode(folder)];
  show("Ten subsystems", { "MB of code": someCode, s: some.ms / 1000, "peak MB": some.peakMb });
  show("Stages, ms", JSON.parse(some.output).milliseconds);
  const { ms, peakMb, output } = await indexCold(ours, folder);
  show(`All ${filesOf(folder).length} files`, { "MB of code": code, s: ms / 1000, "peak MB": peakMb });
  show("Stages, ms", JSON.parse(output).milliseconds);
  const edges = JSON.parse(output).edges / JSON.parse(some.output).edges;
  show("Times the subsystems", { code: code / someCode, edges, time: ms / some.ms, memory: peakMb / some.peakMb });
  const rows = Object.entries(await timeLatencies(folder, QUIET_MS)).map(([figure, value]) => [
    figure,
    { kernel: rounded(value), django: rounded(small[figure]), times: rounded(value / small[figure]) },
  ]);
  console.table(Object.fromEntries(rows));
  const { p50, p95 } = await timeEdits(folder);
  show("Write to answer", { "p50 ms": p50, "p95 ms": p95, "times as fast as the cold index, at p95": ms / p95 });
}
