// Scale: the Linux kernel, and parts of it.
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../scripts/steps.js";
import { scratch, shuffled } from "../client.js";
import { CACHE, git, run } from "../corpora.js";
import { show, timeEach } from "./measure.js";
import { codegraph, filesOf, indexCold, namesIn, ours, serveWarm, startServer } from "./rivals.js";

const ARCHIVE = "/usr/src/linux-source-6.1.tar.xz";

function kernelTree() {
  const folder = join(CACHE, "linux-source-6.1");
  if (existsSync(join(folder, ".git", "index"))) return folder;
  if (!existsSync(ARCHIVE)) throw new Error(`${ARCHIVE} is missing. Install Debian's package linux-source-6.1.`);
  mkdirSync(CACHE, { recursive: true });
  run(CACHE, "tar", "xf", ARCHIVE);
  // Debian adds a rule that ignores everything.
  writeFileSync(join(folder, ".gitignore"), readFileSync(join(folder, ".gitignore"), "utf8").replace(/^\/\*$/m, ""));
  git(folder, "init", "-q");
  git(folder, "-c", "core.looseCompression=0", "add", "-A");
  return folder;
}

/** @param {number} count */
function partOfKernel(count) {
  const [whole, part] = [kernelTree(), join(scratch, `linux-${count}`)];
  for (const path of shuffled(filesOf(whole)).slice(0, count)) cpSync(join(whole, path), join(part, path));
  git(part, "init", "-q");
  git(part, "-c", "core.looseCompression=0", "add", "-A");
  return part;
}

export async function search() {
  const folder = partOfKernel(10_000);
  const names = namesIn(folder, 300);
  await indexCold(ours, folder);
  const server = await startServer(ours, folder);
  await server.ask(ours.symbol("main"));
  await sleep(3000);
  show("\n10,000 files, idle", { MB: server.megabytes() });
  const { Engine } = createRequire(import.meta.url)(join(root, "native/release/naksh.node"));
  const workspace = new Engine("{}").open(folder, join(scratch, "direct"));
  await workspace.refresh();
  const ripgrep = await timeEach(names.slice(0, 50), (name) => run(folder, "rg", "-nSF", name, "."));
  for (const mode of ["literal", "auto"]) {
    const inside = await timeEach(names, (query) => workspace.ask("search_codebase", JSON.stringify({ query, mode })));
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

export async function kernel() {
  const folder = kernelTree();
  const tenth = await indexCold(ours, partOfKernel(Math.round(filesOf(folder).length / 10)));
  show("\nA tenth of the kernel", { s: tenth.ms / 1000, MB: tenth.peakMb });
  const { ms, peakMb, output } = await indexCold(ours, folder);
  show(`All ${filesOf(folder).length} files`, {
    s: ms / 1000,
    MB: peakMb,
    "time ×": ms / tenth.ms,
    "memory ×": peakMb / tenth.peakMb,
  });
  show("Stages, ms", JSON.parse(output).milliseconds);
  show("Serving", await serveWarm(ours, folder));
  const { p50, p95 } = await timeEdits(folder);
  show("Write to answer", { "p50 ms": p50, "p95 ms": p95, "times as fast as the cold index": ms / p50 });
}

export async function kernelPeer() {
  const [folder, peer] = [kernelTree(), codegraph()];
  const { ms, peakMb, isDone } = await indexCold(peer, folder);
  peer.forget(folder);
  show(`CodeGraph ${isDone ? "finished" : "stopped unfinished"}`, { s: ms / 1000, MB: peakMb });
}
