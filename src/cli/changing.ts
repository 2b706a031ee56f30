// Commands about a change: what it would reach, and what it has broken.
import { Command, Option } from "clipanion";
import { type Found, found, listIn, listNames } from "../answer.ts";
import { Failure } from "../failure.ts";
import type { Break, Impacted, ReachedTest, Risk } from "../generated/core.ts";
import { choose } from "../tools/choose.ts";
import { PAGING } from "../tools/tool.ts";
import { projectAround, register } from "../workspaces/registry.ts";
import { type Annotation, githubLines, pathPrefix, sarifLog } from "./annotations.ts";
import { isEmpty, ListingCommand, listed, place, type Spanning, symbolLine } from "./asking.ts";
import { count } from "./base.ts";

const RISKS = ["low", "medium", "high", "critical"];
const FORMATS = ["text", "github", "sarif"];

export function section<T>(
  title: string,
  items: T[] | undefined,
  total: number | undefined,
  line: (item: T) => string,
): string[] {
  if (!items || isEmpty(items, total)) return [];
  return ["", `${title}:`, ...listed(items, total, line).map((text) => `  ${text}`)];
}

function testLine(test: ReachedTest): string {
  return `${place(test)}  ${test.name === "*" ? "(all)" : test.name}  via ${test.via.join(" > ")}`;
}

function stepLine(step: Impacted): string {
  const at = step.line_in ? `${step.line_in}:${step.line}` : `line ${step.line}`;
  return `${symbolLine(step)}  ${step.relation_type.toLowerCase()} at ${at}${step.via ? `, through ${step.via}` : ""}`;
}

/** A risk that is unknown, since a workspace could not be read, counts as medium, as any other doubt does. */
function isAtLeast(risk: Risk, least: string): boolean {
  return RISKS.indexOf(risk === "unknown" ? "medium" : risk) >= RISKS.indexOf(least);
}

export class ImpactCommand extends ListingCommand {
  static paths = [["impact"]];
  static usage = Command.Usage({
    category: "Questions",
    description: "Show what depends on a symbol or a file",
    examples: [
      ["A method", "$0 impact Cart.total"],
      ["What a file depends on", "$0 impact src/cart.ts --direction downstream"],
    ],
  });
  target = Option.String();
  direction = Option.String("--direction", { description: "upstream (the default) or downstream" });
  depth = Option.String("--depth", { description: "How many steps to follow; default 3" });
  includeTests = Option.Boolean("--include-tests", { description: "Count tests as dependents" });

  async run(): Promise<number> {
    const answer = await this.ask("impact", {
      target: this.target,
      direction: this.direction,
      maxDepth: this.depth,
      includeTests: this.includeTests,
    });
    return this.present(answer, (fields) => [
      symbolLine(fields.target),
      `Risk: ${fields.risk}. Reaches ${fields.epistemic === "exact" ? "" : "at least "}${count(fields.impacted_count, "symbol")}.`,
      ...listNames(fields.by_depth).flatMap((depth) =>
        section(`Depth ${depth}`, ...listIn(fields.by_depth, depth), stepLine),
      ),
      ...section(
        "Possible",
        fields.possible,
        fields.possible_total,
        (site) => `${place(site, site.line)}  ${site.text ?? ""}`,
      ),
      ...section("Tests", fields.tests, fields.tests_total, testLine),
    ]);
  }
}

export class ChangesCommand extends ListingCommand {
  static paths = [["changes"]];
  static usage = Command.Usage({
    category: "Questions",
    description: "Show what the uncommitted change breaks, and which tests reach it",
    details: "Exits with 1 if --fail-on is met. An unknown risk counts as medium.",
    examples: [
      ["In a pre-commit hook", "$0 changes --scope staged --fail-on breaks"],
      ["In CI", "$0 changes --base origin/main --fail-on high"],
      ["Annotate a pull request", "$0 changes --base origin/main --format github"],
    ],
  });
  base = Option.String("--base", { description: "Compare with where this branch or commit and HEAD parted" });
  scope = Option.String("--scope", { description: "all (the default), staged or unstaged" });
  failOn = Option.String("--fail-on", { description: `breaks, or the least risk that fails: ${RISKS.join(", ")}` });
  format = Option.String("--format", { description: "text (the default), github or sarif" });

  async run(): Promise<number> {
    const format = this.format?.toLowerCase() ?? "text";
    if (!FORMATS.includes(format))
      throw new Failure(`--format is "${this.format}".`, `It must be one of ${FORMATS.join(", ")}.`);
    if (format !== "text" && this.json) throw new Failure("--json and --format ask for two outputs.", "Give one.");
    if (format !== "text" && this.workspace === "*")
      throw new Failure(
        `--format ${format} annotates the files of one repository.`,
        "Name one workspace, or use --json.",
      );
    if (format !== "text") this.limit ??= String(PAGING.limit.maximum);
    const failOn = this.failOn?.toLowerCase();
    if (failOn !== undefined && ![...RISKS, "breaks"].includes(failOn))
      throw new Failure(`--fail-on is "${this.failOn}".`, `It must be one of breaks, ${RISKS.join(", ")}.`);
    // A hook or a CI job starts with nothing registered.
    const project = this.workspace ? undefined : projectAround(".");
    if (project) register(project);
    const answer = await this.ask("detect_changes", {
      scope: this.scope ?? (this.base === undefined ? "all" : "compare"),
      base_ref: this.base,
      full_reasons: format !== "text",
    });
    const fields = found(answer);
    const { changed_files, changed_count, risk_level } = fields.summary;
    const breaks = fields.breaks_total ?? fields.breaks.length;
    const breakLine = (broken: Break): string =>
      `${place(broken, broken.line)}  ${broken.reason}${broken.text ? `\n      ${broken.text}` : ""}`;
    const lines = (): string[] => [
      changed_files === 0 && risk_level !== "unknown"
        ? "Nothing has changed."
        : `${count(changed_count, "symbol")} changed in ${count(changed_files, "file")}. ${count(breaks, "break")}. Risk: ${risk_level}.`,
      ...section("Broken", fields.breaks, fields.breaks_total, breakLine),
      ...section("Possibly broken", fields.possible_breaks, fields.possible_breaks_total, breakLine),
      ...section(
        "Not compared",
        fields.not_compared,
        fields.not_compared_total,
        (skipped) => `${place(skipped)}  ${skipped.reason}`,
      ),
      ...(fields.conflicts ? ["", "In conflict:", ...fields.conflicts.map((file) => `  ${file}`)] : []),
      ...section(
        "Changed",
        fields.changed_symbols,
        fields.changed_symbols_total,
        (symbol) => `${symbolLine(symbol)}  (${symbol.change})`,
      ),
      ...section("Tests", fields.tests, fields.tests_total, testLine),
      ...(fields.test_command ? ["", "Run them with:", `  ${fields.test_command}`] : []),
      ...section(
        "Run them with",
        (fields as Spanning).test_commands,
        undefined,
        ({ folder, command }) => `in ${folder}: ${command}`,
      ),
      ...section("No command is known for", fields.tests_without_command, fields.tests_without_command_total, String),
      ...section("No test reaches", fields.untested, fields.untested_total, symbolLine),
    ];
    if (format === "text") this.present(answer, lines);
    else await this.annotate(format, fields);
    if (failOn === undefined) return 0;
    return Number(failOn === "breaks" ? breaks > 0 : isAtLeast(risk_level, failOn));
  }

  private async annotate(format: string, fields: Found<"detect_changes">): Promise<void> {
    const { entries } = await choose({ workspace_path: this.workspace }, false, this.caller(await this.openPool()));
    const prefix = pathPrefix(entries[0].path);
    const annotate = (breaks: Break[], isCertain: boolean): Annotation[] =>
      breaks.map((broken) => ({ ...broken, file: prefix + broken.file, isCertain }));
    const annotations = [...annotate(fields.breaks, true), ...annotate(fields.possible_breaks ?? [], false)];
    const { warning } = fields;
    if (format === "github") this.print(...githubLines(annotations, warning));
    else this.print(JSON.stringify(sarifLog(annotations, warning)));
  }
}
