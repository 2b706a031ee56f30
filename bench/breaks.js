// Breaks random functions, and compares detect_changes with the compiler's new errors, line by line.
// Usage: node bench/breaks.js [PROJECT...]; SEED picks another sample.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, graphOf, shuffled } from "./client.js";
import { JUDGED, judge } from "./compilers/index.js";
import { checkout, git } from "./corpora.js";

const COUNT = 50;
/** Errors that are no broken use: what has become unused, and types that could no longer be inferred. */
const SIDE_EFFECTS = /and not used|TS7006|TS7019|TS7031|TS18046|TS2571/;

/** A mutation that is itself no valid declaration is drawn again. */
const INVALID = /missing parameter (type|name)|redeclared|with the same name|illegal combination/;

/** @type {Record<string, (code: string, name: string, language: string) => string>} */
const MUTATIONS = {
  // The lines stay, so that the compiler's old errors keep their places.
  delete: (code) => code.replace(/[^\n]/g, ""),
  parameter: (code, name, language) =>
    code.replace(
      new RegExp(`(\\b${name}(?:<[^(]*>)?\\()(\\))?`),
      (_, open, close) =>
        `${open}${{ ts: "extra: symbol", go: "extra chan bool", java: "Thread extra" }[language]}${close ?? ", "}`,
    ),
  hide: (code, name, language) =>
    ({
      ts: code.replaceAll(/^export /gm, ""),
      go: code.replace(`${name}(`, `${name[0].toLowerCase()}${name.slice(1)}(`),
      java: code.replace(/\bpublic /, "private "),
    })[language],
};

/**
 * A compiler may put the error of a long call on any of its lines.
 * @param {string[]} lines
 * @param {number} line
 */
function lastLineOfCall(lines, line) {
  let [last, depth] = [line - 1, 0];
  do
    depth += (lines[last++] ?? ")").replace(/[^(]/g, "").length - (lines[last - 1] ?? "))").replace(/[^)]/g, "").length;
  while (depth > 0 && last < line + 30);
  return last;
}

for (const project of process.argv.length > 2 ? process.argv.slice(2) : JUDGED) {
  const folder = checkout(project);
  const newErrors = await judge(project, folder);
  const { nodes, edges } = graphOf(folder);
  const called = new Set(edges.filter(({ type }) => type === "CALLS").map(({ target }) => target));
  const functions = nodes.filter(
    ({ id, kind, file }) => ["function", "method"].includes(kind) && called.has(id) && !file.endsWith("_test.go"),
  );
  const server = await connect(folder);
  const linesOf = (/** @type {string} */ file) => readFileSync(join(folder, file), "utf8").split("\n");
  const totals = { mutations: 0, said: 0, right: 0, errors: 0, found: 0, sideEffects: 0 };
  for (const { id, name, file, start_line, end_line } of shuffled(functions, Number(process.env.SEED ?? 1))) {
    const [kind, mutate] = Object.entries(MUTATIONS)[totals.mutations % 3];
    const lines = linesOf(file);
    const code = lines.slice(start_line - 1, end_line).join("\n");
    const mutated = mutate(code, name, file.split(".").at(-1));
    if (mutated === code) continue;
    writeFileSync(join(folder, file), lines.toSpliced(start_line - 1, end_line - start_line + 1, mutated).join("\n"));
    const all = [...new Map((await newErrors()).map((error) => [`${error.file}:${error.line}`, error])).values()];
    if (all.some(({ message }) => INVALID.test(message))) {
      git(folder, "checkout", "-q", ".");
      continue;
    }
    const errors = all.filter(({ message }) => !SIDE_EFFECTS.test(message));
    const { breaks } = await server.call("detect_changes", { limit: 10_000 });
    const covers = (broken, error) =>
      broken.file === error.file &&
      broken.line <= error.line &&
      error.line <= lastLineOfCall(linesOf(broken.file), broken.line);
    // tsc reports a broken import, and is silent on the uses of what it would have brought.
    const isImportBroken = errors.some(({ message }) => /TS(2305|2459|2724|2614|2306)/.test(message));
    const wrong = breaks.filter(
      (broken) =>
        !all.some((error) => covers(broken, error)) &&
        !(isImportBroken && linesOf(broken.file)[broken.line - 1].includes(name)),
    );
    const missed = errors.filter((error) => !breaks.some((broken) => covers(broken, error)));
    if (wrong.length > 0)
      console.log(
        `  ${wrong.length} wrong for ${kind} ${id}: ${wrong[0].file}:${wrong[0].line} ${wrong[0].reason.slice(0, 80)}`,
      );
    if (missed.length > 0)
      console.log(
        `  ${missed.length} missed for ${kind} ${id}: ${missed[0].file}:${missed[0].line} ${missed[0].message.slice(0, 130)}`,
      );
    const counts = {
      mutations: 1,
      said: breaks.length,
      right: breaks.length - wrong.length,
      errors: errors.length,
      found: errors.length - missed.length,
      sideEffects: all.length - errors.length,
    };
    for (const key of Object.keys(totals)) totals[key] += counts[key];
    git(folder, "checkout", "-q", ".");
    if (totals.mutations === COUNT) break;
  }
  const { said, right, errors, found, sideEffects } = totals;
  console.log(
    `${project}: precision ${(right / said).toFixed(3)} (${right} of ${said}), recall ${(found / errors).toFixed(3)} (${found} of ${errors}; ${sideEffects} side effects left out)`,
  );
  await server.close();
}
process.exit();
