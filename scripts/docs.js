// Writes docs/tools.md and docs/commands.md from the declarations. With --check it fails if they are out of date.
import { emit, load } from "./declarations.js";

const { toolsOf, COMMANDS, Cli } = await load(
  'export { toolsOf } from "./src/tools/table.ts"; export { COMMANDS } from "./src/cli/commands.ts"; export { Cli } from "clipanion";',
);

/**
 * No block at all, if there are no rows.
 * @param {string[]} head
 * @param {string[][]} rows
 */
function table(head, rows) {
  if (rows.length === 0) return [];
  const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [[line(head), `${"|-".repeat(head.length)}|`, ...rows.map(line)].join("\n")];
}

function describeTool({ name, description, parameters }) {
  const own = Object.entries(parameters).filter(
    ([key, { unlisted }]) => !unlisted && !["workspace_path", "repo", "limit", "offset"].includes(key),
  );
  const rows = own.map(
    ([key, { type, enum: options, required, default: fallback, minimum, maximum, description, aliases }]) => [
      `\`${key}\``,
      options?.join(", ") ?? `${type}${maximum < 1e6 ? `, ${minimum ?? 0} to ${maximum}` : ""}`,
      required ? "required" : String(fallback ?? ""),
      [description, aliases && `Also \`${aliases.join("`, `")}\``].filter(Boolean).join(". "),
    ],
  );
  return [`## ${name}`, description, ...table(["Parameter", "Type", "Default", "Note"], rows)];
}

function describeCommand(command) {
  const { path, description, details, examples, options } = Cli.from([command], {
    binaryName: "nakshastramcp",
  }).definitions()[0];
  const others = command.paths
    .slice(1)
    .map((words) => ` Also \`${words.join(" ")}\`.`)
    .join("");
  const shown = examples.map(([title, line]) => `# ${title.trim()}\n${line}`).join("\n");
  const flags = options.map(({ definition, description }) => [
    `\`${definition.replaceAll(" #0", " VALUE")}\``,
    description,
  ]);
  return [
    `## ${path.replace("nakshastramcp ", "")}`,
    `${description.trim()}.${others} ${details ?? ""}`.replace(/\s+/g, " ").trim(),
    `\`\`\`sh\n${shown}\n\`\`\``,
    ...table(["Flag", "Meaning"], flags),
  ];
}

const note = "<!-- Written by `npm run docs`. Change the declarations under src/, not this file. -->";
const pages = {
  "docs/tools.md": [
    note,
    "# Tools",
    "Every tool but `server_status`, `list_repos`, `mikk_token_stats` and `mikk_reset_session` takes `workspace_path` or `repo`, a workspace's name or path. Every tool that lists takes `limit` (up to 10,000) and `offset`. [Answers](answers.md) describes what they give. The `mikk_` tools are listed only with `--tools mikk`, and `--tools core` lists the first seven.",
    ...toolsOf("mikk").flatMap(describeTool),
  ],
  "docs/commands.md": [
    note,
    "# Commands",
    "`naksh` is short for `nakshastramcp`. A failure prints one line with its cause and cure, and exits non-zero. `--version --json` also gives the build's profile.",
    ...COMMANDS.filter(({ usage }) => usage).flatMap(describeCommand),
  ],
};
for (const [path, blocks] of Object.entries(pages)) emit(path, `${blocks.join("\n\n")}\n`, "npm run docs");
