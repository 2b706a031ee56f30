// How many characters an agent must read for everyday tasks, with our tools and with ripgrep and the compiler.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { serveIndexed } from "../client.js";
import { go } from "../compilers/go.js";
import { checkout } from "../corpora/index.js";
import { git, run } from "../shell.js";
import { TASKS } from "./tasks.js";

/**
 * @param {string} folder
 * @param {import("@modelcontextprotocol/sdk/client/index.js").Client} client
 * @returns {import("./tasks.js").Means}
 */
function meansIn(folder, client) {
  const compiler = go(folder);
  const textOf = (/** @type {string} */ path) => readFileSync(resolve(folder, path), "utf8");
  return {
    async ask(name, args = {}) {
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
      if (isError || /^(breaks \(|references \(|status: (?!applied))/m.test(content[0].text))
        throw new Error(`${name} did not do the whole task: ${content[0].text}`);
      return content.map(({ text }) => text).join("\n");
    },
    // Through a shell with no input, it searches the folder and prints as it does for an agent.
    rg: (...args) => run(folder, "sh", "-c", 'rg -n "$@" </dev/null', "rg", ...args),
    git: (...args) => git(folder, ...args),
    read(path, from = "", to = undefined) {
      const text = textOf(path);
      const start = text.indexOf(from);
      return text.slice(start, to === undefined ? undefined : text.indexOf("\n", text.indexOf(to, start) + 1));
    },
    async errors() {
      const printed = (await compiler.compile()).replaceAll(`${folder}/`, "");
      return printed.replace(/^([^:\n]+):(\d+):.*$/gm, (error, path, line) => {
        return `${error}\n${textOf(path).split("\n")[line - 1].trim()}`;
      });
    },
  };
}

/**
 * @param {string} name
 * @param {number} ours
 * @param {number} theirs
 */
function printRow(name, ours, theirs) {
  const counts = [ours, theirs].map((count) => count.toLocaleString("en"));
  console.log(`| ${name} | ${counts.join(" | ")} | ${(ours / theirs).toFixed(2)} |`);
}

/** @param {boolean} showsTexts */
export async function reading(showsTexts) {
  const folder = checkout("expr");
  const server = await serveIndexed(folder, { NAKSH_ANSWERS: "lines" });
  const means = meansIn(folder, server.client);
  const totals = { ours: 0, theirs: 0 };
  console.log("| Task | Ours | ripgrep and the compiler | Ratio |\n|-|-:|-:|-:|");
  try {
    for (const task of TASKS) {
      if (task.edit) {
        const [path, old, text] = task.edit;
        writeFileSync(join(folder, path), means.read(path).replace(old, text));
      }
      // Ours goes last, since it may change the files.
      const read = { theirs: (await task.theirs(means)).join(""), ours: (await task.ours(means)).join("") };
      for (const [side, text] of Object.entries(read)) {
        if (showsTexts) console.log(`${side}: ${text}`);
        const missed = task.finds.find((wanted) => !text.includes(wanted));
        if (missed) throw new Error(`${task.name}: ${side} does not show ${missed}.`);
        totals[side] += text.length;
      }
      printRow(task.name, read.ours.length, read.theirs.length);
      git(folder, "checkout", "-q", ".");
    }
    printRow("All", totals.ours, totals.theirs);
  } finally {
    await server.close();
  }
}
