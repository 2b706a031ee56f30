// Renames random functions and methods, and asks the compiler whether anything broke.
// Usage: node bench/rename.js [PROJECT...]; SEED picks another sample.
import { connect, graphOf } from "./client.js";
import { judge } from "./compilers/index.js";
import { checkout } from "./corpora/index.js";
import { shuffled } from "./lists.js";
import { git } from "./shell.js";

const COUNT = 50;
const PROJECTS = ["rxjs", "go-git-module", "jsoup", "rich", "redb"];

for (const name of process.argv.length > 2 ? process.argv.slice(2) : PROJECTS) {
  const folder = checkout(name);
  const compiler = await judge(name, folder);
  // A judge may have replaced the manifest, which must outlast each undo.
  git(folder, "add", "-u");
  const functions = graphOf(folder).nodes.filter(
    ({ kind, file }) => ["function", "method"].includes(kind) && !file.endsWith("_test.go"),
  );
  const server = await connect(folder);
  let [applied, harmful, fixed] = [0, 0, 0];
  for (const symbol of shuffled(functions, Number(process.env.SEED ?? 1)).slice(0, COUNT)) {
    const new_name = `${symbol.name}Renamed`;
    const answer = await server.call("rename", { symbol_uid: symbol.id, new_name, dry_run: false });
    if (answer.status !== "applied") {
      const [place] = answer.conflicts ?? answer.possible ?? [];
      console.log(`  refused ${symbol.id}: ${place ? `${place.file}:${place.line} ${place.why}` : answer.reason}`);
      fixed += Number(/has its name from|language gives/.test(answer.reason));
      continue;
    }
    const errors = await compiler.newErrors((message) => message.replaceAll(new_name, symbol.name));
    if (errors.length > 0)
      console.log(`  HARMED ${symbol.id}: ${errors[0].file}:${errors[0].line} ${errors[0].message.slice(0, 200)}`);
    [applied, harmful] = [applied + 1, harmful + Number(errors.length > 0)];
    git(folder, "checkout", "-q", ".");
  }
  console.log(
    `${name}: ${applied} of ${COUNT} applied, ${harmful} added an error, ${fixed} have a name that cannot change`,
  );
  await server.close();
  compiler.close();
}
