// What a second work tree costs, beside the first.
import { appendFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { env } from "../client.js";
import { newFolder } from "../folders.js";
import { shuffled } from "../lists.js";
import { filesOf, git } from "../shell.js";
import { copiesOfDjango } from "./loop.js";
import { show, timeCommand } from "./measure.js";
import { indexCold, ours } from "./rivals.js";

/** A file with several names counts once. */
function megabytesOfIndexes() {
  const folder = join(env.NAKSH_HOME, "indexes");
  const files = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  const sizes = new Map(files.filter((file) => file.isFile()).map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0) / 2 ** 20;
}

export async function workTrees() {
  const main = copiesOfDjango(5);
  const lines = filesOf(main).reduce((sum, path) => sum + readFileSync(join(main, path), "utf8").split("\n").length, 0);
  const first = await indexCold(ours, main);
  show("The first work tree", { lines, ms: first.ms, "MB on disk": megabytesOfIndexes() });
  for (const differing of [0, 50]) {
    const [tree, before] = [newFolder(), megabytesOfIndexes()];
    git(main, "worktree", "add", "-q", "--detach", tree);
    for (const [number, path] of shuffled(filesOf(tree)).slice(0, differing).entries())
      appendFileSync(join(tree, path), `\n\ndef only_on_this_branch_${number}():\n    pass\n`);
    const { ms } = await timeCommand([...ours.command, ...ours.index], { cwd: tree, env: ours.env });
    const figures = { ms, "times as fast": first.ms / ms, "MB more on disk": megabytesOfIndexes() - before };
    show(`Another, in which ${differing} files differ`, figures);
  }
}
