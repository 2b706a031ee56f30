// Mikk's tools that plan, guard and make a change.
import { found, isMiss, listIn, listNames } from "../../answer.ts";
import type { Answer, Fields } from "../../workspaces/live.ts";
import { warn } from "../call.ts";
import { QUESTIONS } from "../questions.ts";
import { BEFORE_EDIT, SECRETS_SCAN } from "../safety.ts";
import { off, required, type Tool, text } from "../tool.ts";
import { type Ask, BUDGET, count, EVERYTHING, paged, tool, under } from "./define.ts";

const VERDICTS = { safe: "CLEAR", review: "HIGH_RISK", block: "BLOCKED" };
const MOST_FILES = BEFORE_EDIT.parameters.files?.maximum;

async function impactAnalysis(ask: Ask, args: Fields): Promise<Answer> {
  const { file } = args;
  const { fields } = await ask("impact", { target: file, maxDepth: 8, ...EVERYTHING });
  if (isMiss(fields)) return { fields };
  const { by_depth, impacted_count, ...rest } = fields;
  const levels = listNames(by_depth).map((depth) => listIn(by_depth, depth)[0]);
  const impacted = levels.flatMap((level, depth) =>
    level.map(({ id, ...symbol }) => ({ ...symbol, depth: depth + 1 })),
  );
  const affectedFiles = [...new Set(impacted.map(({ file }) => file))];
  const reach = { impactedNodes: impacted_count, depth: levels.length, ...paged("impacted", impacted, args) };
  return { fields: { file, ...reach, affectedFiles, ...rest } };
}

/** The files that a task most likely has to do with. The warning says if they are only the nearest. */
async function filesFor(ask: Ask, { task, maxFiles }: Fields): Promise<{ files: string[]; warning?: string }> {
  const { results, warning } = found((await ask("deep_context", { query: task, limit: undefined, offset: 0 })).fields);
  return { files: [...new Set(results.map(({ file }) => file))].slice(0, Number(maxFiles)), warning };
}

const NO_MATCH = {
  status: "not_found",
  near: [],
  hint: "No code matches the task. Name a symbol, a file or a message.",
};

async function changePlan(ask: Ask, args: Fields): Promise<Answer> {
  const { files, warning } = await filesFor(ask, args);
  if (files.length === 0) return { fields: { ...NO_MATCH } };
  const advice = found((await ask("before_edit", { files })).fields);
  warn(advice, warning);
  return { fields: { verdict: VERDICTS[advice.recommendation], files, ...advice } };
}

async function scopeCheck(ask: Ask, args: Fields): Promise<Answer> {
  const { files: editFiles, warning } = await filesFor(ask, args);
  if (editFiles.length === 0) return { fields: { ...NO_MATCH } };
  const depths = new Map<string, number>();
  for (const target of editFiles) {
    for (const direction of ["upstream", "downstream"]) {
      const { fields } = await ask("impact", { target, direction, maxDepth: args.maxHops, ...EVERYTHING });
      if (isMiss(fields)) continue;
      for (const depth of listNames(fields.by_depth))
        for (const { file } of listIn(fields.by_depth, depth)[0])
          depths.set(file, Math.min(Number(depth), depths.get(file) ?? Number.POSITIVE_INFINITY));
    }
  }
  const nearestFirst = [...depths].sort((a, b) => a[1] - b[1]).map(([file]) => file);
  const readFiles = nearestFirst.filter((file) => !editFiles.includes(file));
  return { fields: { editFiles, ...paged("readFiles", readFiles, { limit: 30, ...args }), warning } };
}

async function getChanges(ask: Ask): Promise<Answer> {
  const session = found((await ask("get_session_context", EVERYTHING)).fields);
  const note = "The index is current, so nothing has changed since indexing.";
  return { fields: { note, uncommitted: session.uncommitted, conflicts: session.conflicts, warning: session.warning } };
}

async function fileDiff(ask: Ask, { file, compareWith }: Fields): Promise<Answer> {
  const heads: Fields[] = [];
  for (const path of compareWith ? [file, compareWith] : [file]) {
    const { fields } = await ask("read_file", { path, end_line: 1 });
    if (!("sha256" in fields)) return { fields };
    heads.push({ file: fields.file, lines: fields.total_lines, sha256: fields.sha256 });
  }
  const [own, other] = heads;
  const note = "The index is current. detect_changes compares with git.";
  const compared = other && { compareWith: { ...other, identical: other.sha256 === own?.sha256 } };
  return { fields: { ...own, modified: false, note, ...compared } };
}

export const CHANGE_TOOLS: Tool[] = [
  under(BEFORE_EDIT, BUDGET),
  tool("impact_analysis", "Mikk's name for impact on a file.", { file: required, ...BUDGET }, impactAnalysis),
  tool(
    "change_plan",
    "Find the files for a task, and say whether they are safe to edit.",
    { task: required, maxFiles: { ...count(6), maximum: MOST_FILES } },
    changePlan,
  ),
  tool(
    "scope_check",
    "Find the files to edit for a task, and those to read.",
    { task: required, maxFiles: { ...count(8), maximum: MOST_FILES }, maxHops: { ...count(3), maximum: 12 } },
    scopeCheck,
  ),
  tool(
    "explain_risk",
    "Give the parts of a function's risk score, or of the highest in a file.",
    { name: required, mode: { type: "string", enum: ["function", "file"], default: "function" } },
    (ask, { name }) => ask("explain_risk", { name }),
  ),
  tool("get_changes", "List the files that are not committed.", {}, getChanges),
  tool("file_diff", "Give a file's hash, or compare it with another.", { file: required, compareWith: text }, fileDiff),
  {
    ...tool(
      "git_diff_impact",
      "Mikk's name for detect_changes, against a commit or for what is staged.",
      { ref: { type: "string", default: "HEAD~1" }, staged: off },
      (ask, { ref, staged }) =>
        ask("detect_changes", staged ? { scope: "staged" } : { scope: "compare", base_ref: ref }),
    ),
    sizedLists: ["breaks", "possible_breaks"],
  },
  tool(
    "rename",
    "Plan a rename. The tool rename applies it.",
    { functionName: required, newName: required },
    (ask, args) => ask("rename", { symbol_name: args.functionName, new_name: args.newName, dry_run: true }),
  ),
  under(SECRETS_SCAN, QUESTIONS.secrets_scan.parameters),
  {
    ...tool(
      "secrets_replace",
      "Mikk's name for secrets_replace.",
      {
        files: { type: "array" },
        dryRun: { type: "boolean", default: true },
        envFile: { type: "string", default: ".env" },
        envExampleFile: { type: "string", default: ".env.example" },
        prefix: text,
      },
      (ask, { files, dryRun, envFile, envExampleFile, prefix }) =>
        ask("secrets_replace", { files, dry_run: dryRun, env_file: envFile, env_example_file: envExampleFile, prefix }),
    ),
    effect: "changes",
  },
];
