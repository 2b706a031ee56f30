// The command that writes the index in a format that other programs read.
import { resolve } from "node:path";
import { Command, Option } from "clipanion";
import { found } from "../answer.ts";
import { Failure } from "../failure.ts";
import { askQuestion } from "../tools/call.ts";
import { version } from "../version.ts";
import { registerGivenOrHere } from "../workspaces/registry.ts";
import { count, DataCommand } from "./base.ts";

export class ExportCommand extends DataCommand {
  static paths = [["export"]];
  static usage = Command.Usage({
    category: "Workspaces",
    description: "Write a SCIP index, for Sourcegraph and its like",
    examples: [
      ["The project around here, as index.scip", "$0 export"],
      ["A folder", "$0 export ~/code/shop --format scip --out /tmp/shop.scip"],
    ],
  });
  folder = Option.String({ name: "path", required: false });
  format = Option.String("--format", "scip", { description: "scip (the default)" });
  out = Option.String("--out", "index.scip", { description: "The file to write; default index.scip" });

  async run(): Promise<undefined> {
    if (this.format.toLowerCase() !== "scip")
      throw new Failure(
        `--format is "${this.format}".`,
        "It must be scip. For the graph as JSON, use `nakshastramcp report`.",
      );
    if (this.out === "" || this.out === "-") throw new Failure("--out names no file.", "Give one, such as index.scip.");
    const caller = this.caller(await this.openPool());
    const entry = registerGivenOrHere(this.folder);
    const fields = found((await askQuestion("export_scip", entry, { out: resolve(this.out), version }, caller)).fields);
    if (fields.warning) this.note(`Warning: ${fields.warning}`);
    const { file, documents, symbols, occurrences } = fields;
    return this.show(fields, () => [
      `Wrote ${file}: ${count(documents, "document")}, ${count(symbols, "symbol")}, ${count(occurrences, "occurrence")}.`,
    ]);
  }
}
