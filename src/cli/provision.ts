import { text } from "node:stream/consumers";
import { Command, Option } from "clipanion";
import { provision, tryGrammar } from "../config/grammars.ts";
import { home } from "../config/home.ts";
import { BaseCommand, DataCommand } from "./base.ts";

export class ProvisionCommand extends DataCommand {
  static paths = [["provision"]];
  static usage = Command.Usage({
    category: "Set-up",
    description: "Add a language from a compiled tree-sitter grammar",
    examples: [["With its own query for symbols", "$0 provision --lang zig --lib zig.so --query tags.scm --ext .zig"]],
  });
  lang = Option.String("--lang", { required: true, description: "The grammar's name" });
  lib = Option.String("--lib", { required: true, description: "Its .so, .dylib or .dll" });
  query = Option.String("--query", { description: "A query in tree-sitter's tags convention" });
  ext = Option.Array("--ext", [], { description: "An extension of its files; may be repeated" });

  async run(): Promise<undefined> {
    const name = this.lang.toLowerCase().replaceAll("-", "_");
    const extensions = this.ext
      .flatMap((list) => list.split(","))
      .filter(Boolean)
      .map((ext) => ext.trim().replace(/^\*?\.?/, "."));
    const source = await provision(name, this.lib, this.query, extensions);
    const mapping = [
      `To choose its files, add this to ${home("config.toml")}, with their extension:`,
      "",
      "[custom_languages]",
      `".${name}" = "${name}"`,
      "",
    ];
    return this.show({ name, extensions, symbols_from: source }, () => [
      `Added ${name}${extensions.length > 0 ? ` for ${extensions.join(", ")}` : ""}, with symbols from ${source}.`,
      ...(extensions.length > 0 ? [] : mapping),
      "Running servers use it once they are restarted.",
    ]);
  }
}

/** Run by `provision` in a process of its own, which a bad library may crash. */
export class TryGrammarCommand extends BaseCommand {
  static paths = [["try-grammar"]];

  async run(): Promise<undefined> {
    this.print(JSON.stringify(await tryGrammar(JSON.parse(await text(process.stdin)))));
  }
}
