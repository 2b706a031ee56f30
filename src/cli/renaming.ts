// Commands that rename a symbol or move a file. They only plan unless told to apply.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Command, Option } from "clipanion";
import { isMiss } from "../answer.ts";
import type { FileEdits, Obstacle, PlannedRename, RefusedRename } from "../generated/core.ts";
import type { Fields } from "../workspaces/live.ts";
import { workspaceHere } from "../workspaces/locate.ts";
import { projectAround, register } from "../workspaces/registry.ts";
import { ListingCommand } from "./asking.ts";
import { count } from "./base.ts";
import { section } from "./changing.ts";

function obstacleLine({ file, line, text, why }: Obstacle): string {
  return `${file}:${line}  ${why}\n      ${text}`;
}

function fileLines({ file, moved_to, edits = [] }: FileEdits): string {
  const lines = edits.map(({ line, new_text }) => `    ${line}  ${new_text || "(removed)"}`);
  return [moved_to ? `${file} -> ${moved_to}` : file, ...lines].join("\n");
}

function answerLines(answer: PlannedRename | RefusedRename): string[] {
  const refusal = `Refused. ${answer.reason}`;
  if (!("changes" in answer)) {
    return [refusal, ...section("In the way", answer.conflicts, answer.conflicts_total, obstacleLine)];
  }
  const size = `${count(answer.total_edits, "edit")} in ${count(answer.files_affected, "file")}`;
  const heads = { refused: refusal, planned: `Planned ${size}. Add --apply to make them.`, applied: `Made ${size}.` };
  return [
    heads[answer.status],
    ...section("Undecided", answer.possible, answer.possible_total, obstacleLine),
    ...section("Changes", answer.changes, answer.changes_total, fileLines),
    ...section("Still named in", answer.mentions, answer.mentions_total, obstacleLine),
  ];
}

abstract class PlanningCommand extends ListingCommand {
  apply = Option.Boolean("--apply", false, { description: "Change the files" });
  possible = Option.String("--possible", { description: "What to do with undecided uses: include or skip" });
  includeText = Option.Boolean("--include-text", false, { description: "Edit comments and prose too" });

  /** Exits with 1 if it is refused. */
  protected async plan(args: Fields): Promise<number> {
    // Else the only workspace would stand in for this project, and have its files changed.
    const project = this.workspace || workspaceHere() ? undefined : projectAround(".");
    if (project) register(project);
    const options = { dry_run: !this.apply, possible: this.possible, include_text: this.includeText };
    const answer = await this.ask("rename", { ...args, ...options });
    this.present(answer, answerLines);
    return Number(isMiss(answer) || answer.status === "refused");
  }
}

export class RenameCommand extends PlanningCommand {
  static paths = [["rename"]];
  static usage = Command.Usage({
    category: "Changes",
    description: "Rename a symbol everywhere",
    examples: [["Plan it", "$0 rename Cart.total sum"]],
  });
  symbol = Option.String({ name: "symbol" });
  newName = Option.String({ name: "new name" });

  run(): Promise<number> {
    return this.plan({ symbol_name: this.symbol, new_name: this.newName });
  }
}

export class MoveCommand extends PlanningCommand {
  static paths = [["move"]];
  static usage = Command.Usage({
    category: "Changes",
    description: "Move a file, and mend imports and package lines",
    examples: [["Do it", "$0 move src/lib/date.ts src/time/dates.ts --apply"]],
  });
  file = Option.String({ name: "file" });
  newPath = Option.String({ name: "new path" });

  run(): Promise<number> {
    // As for `mv`, paths start from here if the file is found so, and else from the workspace's root.
    if (this.workspace || !existsSync(this.file)) return this.plan({ file_path: this.file, new_path: this.newPath });
    const ending = /[\\/]$/.test(this.newPath) ? "/" : "";
    return this.plan({ file_path: resolve(this.file), new_path: resolve(this.newPath) + ending });
  }
}
