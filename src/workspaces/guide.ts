// The block in a workspace's AGENTS.md that tells agents about the tools.
import { constants, copyFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { writeAtomically } from "../config/home.ts";
import { Failure } from "../failure.ts";
import { realPath } from "./registry.ts";

const [START, END] = ["<!-- nakshastramcp:start -->", "<!-- nakshastramcp:end -->"];

const GUIDE = `${START}
## Finding your way in this code

The \`nakshastramcp\` MCP server keeps a live map of this project. Prefer its tools to grep and to reading whole files:

- \`deep_context\` first, for a question, task or bug report.
- \`find_symbol\` for a definition, then \`read_file\` with \`symbols\` for just its body.
- \`search_codebase\` for exact text or a pattern.
- \`find_references\` before you change a symbol. \`references\` are proven; check those under \`possible\` yourself.
- \`impact\` for what a change would reach, \`rename\` to rename, and \`detect_changes\` afterwards for what broke and which tests to run.
${END}`;

/** Adds or renews the block, and leaves every other byte of the file as it is. */
export function writeGuide(root: string): void {
  const path = realPath(join(root, "AGENTS.md"));
  if (!path.startsWith(root + sep))
    throw new Failure("AGENTS.md is a link that leads outside the workspace.", "It was left alone.");
  const exists = existsSync(path);
  const bytes = exists ? readFileSync(path) : Buffer.alloc(0);
  if (bytes.includes(0))
    throw new Failure("AGENTS.md is not UTF-8 text.", "It was left alone. Save it as UTF-8 to get the guide.");
  // One character for each byte, so that the user's text comes back unchanged.
  const before = bytes.toString("latin1");
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  const block = GUIDE.replaceAll("\n", newline);
  const end = before.indexOf(END);
  const start = end < 0 ? -1 : before.lastIndexOf(START, end);
  const gap = before === "" ? "" : newline.repeat(before.endsWith("\n") ? 1 : 2);
  const after =
    start < 0 ? before + gap + block + newline : before.slice(0, start) + block + before.slice(end + END.length);
  if (after === before) return;
  const backup = join(root, "AGENTS_Backup.md");
  if (exists && start < 0 && !existsSync(backup)) copyFileSync(path, backup, constants.COPYFILE_EXCL);
  writeAtomically(path, Buffer.from(after, "latin1"), exists ? statSync(path).mode : 0o644);
}
