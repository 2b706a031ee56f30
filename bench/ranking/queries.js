// Queries with their right answers: from a file, or from a project's own commits.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { scratch } from "../folders.js";
import { git } from "../shell.js";

/**
 * @typedef {object} Query
 * @property {string} query
 * @property {string[]} files
 * @property {string[]} [places] As `file:line`, where the change was made.
 */

/** The project is taken as it was this many commits ago, so that neither it nor its history holds the answers. */
const COMMITS_BACK = 400;
const MOST = 100;
const CODE = /\.(py|[jt]sx?|go|java|kt|php|rb|cs|cc?|cpp|h|rs|swift)$/;
const TEST = /(^|\/)(tests?|spec|__tests__|\w+Tests?)\/|[._-](test|spec)\.|Tests?\.|(^|\/)test_/;
const CHORE = /bump|typo|releas|version|lint|format|revert|upgrade|cs fix|phpstan|rubocop|warning|flake|merge/i;

/**
 * @param {string} path Each line is {"query": "…", "files": ["…"]}.
 * @returns {Query[]}
 */
export function queriesIn(path) {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * The lines of `text` at which a diff's hunks begin to differ, for those whose surroundings stand there once.
 * @param {string} diff With one line of context.
 * @param {string} text
 */
function linesChanged(diff, text) {
  const lines = [];
  for (const hunk of diff.split(/^@@.*\n/m).slice(1)) {
    const rows = hunk.split("\n");
    const before = rows
      .filter((row) => /^[ -]/.test(row))
      .map((row) => row.slice(1))
      .join("\n");
    const at = text.indexOf(before);
    if (at < 0 || at !== text.lastIndexOf(before)) continue;
    lines.push(text.slice(0, at).split("\n").length + (rows[0].startsWith(" ") && rows[1]?.startsWith("-") ? 1 : 0));
  }
  return lines;
}

/**
 * A copy of a repository at an earlier commit, and the later commits that changed one or two of its source files.
 * @param {string} repository
 * @returns {{folder: string, queries: Query[]}}
 */
export function commitsOf(repository) {
  const ids = git(repository, "rev-list", "--first-parent", `--max-count=${COMMITS_BACK}`, "HEAD").trim().split("\n");
  const base = ids[Math.min(ids.length - 1, COMMITS_BACK - 1, Math.floor(ids.length * 0.99))];
  const folder = join(scratch, basename(repository));
  git(scratch, "clone", "-q", "--shared", "--no-checkout", repository, folder);
  git(folder, "checkout", "-q", base);
  const present = new Set(git(folder, "ls-files").split("\n"));
  const log = git(
    repository,
    "log",
    "--no-merges",
    "--reverse",
    "--name-only",
    "--format=%x01%H%x02%B%x02",
    `${base}..`,
  );
  const queries = [];
  for (const entry of log.split("\x01").slice(1)) {
    const [id, message, listed] = entry.split("\x02");
    const query = message
      .replace(/^[\w-]+-(by|id|on):.*$/gim, "")
      .trim()
      .slice(0, 2000);
    const changed = listed.trim().split("\n");
    const files = changed.filter((path) => CODE.test(path) && !TEST.test(path));
    const isTelling = query.split(/\s+/).length >= 6 && !CHORE.test(query.split("\n")[0]);
    if (!isTelling || changed.length > 6 || ![1, 2].includes(files.length) || !files.every((path) => present.has(path)))
      continue;
    const places = files.flatMap((path) => {
      const diff = git(repository, "show", "--format=", "-U1", id, "--", path);
      return linesChanged(diff, readFileSync(join(folder, path), "utf8")).map((line) => `${path}:${line}`);
    });
    if (queries.push({ query, files, places }) === MOST) break;
  }
  return { folder, queries };
}
