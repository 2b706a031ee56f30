// The tools, for people and scripts.
import { Command, Option } from "clipanion";
import { Failure, messageOf } from "../failure.ts";
import { callTool } from "../tools/call.ts";
import { toolNamed } from "../tools/table.ts";
import type { Answer, Fields } from "../workspaces/live.ts";
import { DataCommand } from "./base.ts";

export function rows(fields: Fields, name: string): Fields[] {
  return (fields[name] as Fields[] | undefined) ?? [];
}

/** A list's lines, and how many more there are. */
export function listed(fields: Fields, name: string, line: (row: Fields) => string): string[] {
  const total = fields[`${name}_total`];
  return [
    ...rows(fields, name).map(line),
    ...(total ? [`(${rows(fields, name).length} of ${total}; use --limit and --offset for more)`] : []),
  ];
}

function place({ workspace, file, line, start_line }: Fields): string {
  return `${workspace ? `${workspace}: ` : ""}${file}:${line ?? start_line}`;
}

export function symbolLine(symbol: Fields): string {
  return `${place(symbol)}  ${symbol.kind} ${symbol.container ? `${symbol.container}.` : ""}${symbol.name}`;
}

export abstract class ToolCommand extends DataCommand {
  workspace = Option.String("-w,--workspace", {
    description: "A workspace's name or path; default: the one around here",
  });

  protected async ask(tool: string, args: Fields): Promise<Answer> {
    return callTool(
      toolNamed(tool),
      { ...(this.workspace && { workspace_path: this.workspace }), ...args },
      this.caller(await this.openPool()),
    );
  }

  /** Exits with 1 where there is no such symbol, or more than one. */
  protected present({ fields }: Answer, lines: (fields: Fields) => string[]): number {
    const near = (fields.near as string[] | undefined)?.join(", ");
    const instead = {
      not_found: () => [`Not found.${near ? ` Did you mean: ${near}?` : ""}`],
      ambiguous: () => [
        "Several symbols have that name. Give one of these:",
        ...listed(fields, "candidates", ({ id, kind }) => `  ${id}  (${kind})`),
      ],
    }[String(fields.status)];
    this.show(fields, instead ?? (() => lines(fields)));
    if (fields.warning && !this.json) this.note(`Warning: ${fields.warning}`);
    return instead ? 1 : 0;
  }
}

export abstract class ListingCommand extends ToolCommand {
  limit = Option.String("--limit", { description: "How many to show" });
  offset = Option.String("--offset", { description: "How many to pass over" });

  protected override ask(tool: string, args: Fields): Promise<Answer> {
    return super.ask(tool, { ...args, limit: this.limit, offset: this.offset });
  }
}

export class SearchCommand extends ListingCommand {
  static paths = [["search"]];
  static usage = Command.Usage({
    category: "Questions",
    description: "Search for words, exact text or a pattern",
    examples: [
      ["By meaning and by text", "$0 search retry after timeout"],
      ["By pattern", "$0 search --mode regex --glob '*.py' 'def \\w+_view'"],
    ],
  });
  words = Option.Rest({ name: "query", required: 1 });
  mode = Option.String("--mode", { description: "auto, literal, regex or ranked" });
  glob = Option.String("--glob,--path-glob", { description: "Only these paths" });

  async run(): Promise<number> {
    const answer = await this.ask("search_codebase", {
      query: this.words.join(" "),
      mode: this.mode,
      path_glob: this.glob,
    });
    const line = (hit: Fields): string => `${place(hit)}  ${String(hit.snippet).split("\n")[0]}`;
    return this.present(answer, (fields) =>
      rows(fields, "results").length > 0 ? listed(fields, "results", line) : ["Nothing matches."],
    );
  }
}

export class SymbolCommand extends ListingCommand {
  static paths = [["symbol"]];
  static usage = Command.Usage({
    category: "Questions",
    description: "Find where a symbol is defined",
    examples: [
      ["A method", "$0 symbol Cart.total"],
      ["From part of its name", "$0 symbol --fuzzy checkout"],
    ],
  });
  name = Option.String();
  kind = Option.String("--kind", { description: "Only this kind, such as class or function" });
  fuzzy = Option.Boolean("--fuzzy", { description: "Similar names too" });

  async run(): Promise<number> {
    const answer = await this.ask("find_symbol", { name: this.name, kind: this.kind, fuzzy: this.fuzzy });
    return this.present(answer, (fields) =>
      listed(fields, "symbols", (symbol) => `${symbolLine(symbol)}\n    ${symbol.signature}`),
    );
  }
}

export class RefsCommand extends ListingCommand {
  static paths = [["refs"]];
  static usage = Command.Usage({
    category: "Questions",
    description: "List a symbol's uses, proven and possible",
    examples: [
      ["By name", "$0 refs Cart.total"],
      ["By place", "$0 refs src/cart.ts:42"],
    ],
  });
  symbol = Option.String();

  async run(): Promise<number> {
    const site = (use: Fields): string => `  ${place(use)}  ${use.kind}  ${use.text}${use.why ? `  (${use.why})` : ""}`;
    return this.present(await this.ask("find_references", { symbol_name: this.symbol }), (fields) => [
      symbolLine(fields.symbol as Fields),
      ...(rows(fields, "references").length > 0
        ? ["Proven:", ...listed(fields, "references", site)]
        : ["No proven uses."]),
      ...(rows(fields, "possible").length > 0 ? ["Possible:", ...listed(fields, "possible", site)] : []),
      `Ruled out: ${fields.ruled_out}. ${fields.complete ? "The list is complete." : "Some uses could not be decided."}`,
    ]);
  }
}

export class CallCommand extends ToolCommand {
  static paths = [["call"]];
  static usage = Command.Usage({
    category: "Questions",
    description: "Call any tool, and print what an agent would get",
    examples: [["Ask a question", `$0 call deep_context '{"query": "how are sessions expired?"}'`]],
  });
  tool = Option.String();
  written = Option.String({ name: "json", required: false });

  async run(): Promise<undefined> {
    const { fields, text } = await this.ask(this.tool, parseObject(this.written ?? "{}"));
    if (this.json) this.print(JSON.stringify({ ...fields, ...(text && { text }) }));
    else this.print(JSON.stringify(fields, null, process.stdout.isTTY ? 2 : 0), ...(text ? [text] : []));
    return undefined;
  }
}

function parseObject(written: string): Fields {
  try {
    const parsed = JSON.parse(written);
    if (parsed?.constructor === Object) return parsed;
    throw new Error("it is another kind of value");
  } catch (thrown) {
    throw new Failure(
      `The arguments are not a JSON object: ${messageOf(thrown)}.`,
      `Write them as '{"name": "value"}'.`,
    );
  }
}
