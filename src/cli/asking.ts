// The tools, for people and scripts.
import { Command, Option } from "clipanion";
import { type FieldsOf, isMiss, type Missed, type QuestionName } from "../answer.ts";
import { Failure, messageOf } from "../failure.ts";
import type { Definition, Footnotes, SearchHit, Site } from "../generated/core.ts";
import { callTool } from "../tools/call.ts";
import { toolNamed } from "../tools/table.ts";
import type { Answer, Fields } from "../workspaces/live.ts";
import { DataCommand } from "./base.ts";

/** An answer that spans workspaces names the one that each item is from. */
type Placed<T> = T & { workspace?: string };

/** What such an answer has besides. */
export interface Spanning {
  not_read?: { workspace: string; reason: string }[];
  test_commands?: { workspace: string; folder: string; command: string }[];
}

/** What an answer has if no workspace was named or is around here, and the only one stood in. */
interface Guessed {
  workspace?: string;
  workspace_path?: string;
}

/** A page that begins beyond a list's end has no items, though the list has. */
export function isEmpty(items: unknown[], total: number | undefined): boolean {
  return items.length === 0 && !total;
}

/** A list's lines, and how many more there are. */
export function listed<T>(items: T[], total: number | undefined, line: (item: T) => string): string[] {
  const lines = items.map(line);
  if (total) lines.push(`(${items.length} of ${total}; use --limit and --offset for more)`);
  return lines;
}

export function place({ workspace, file }: Placed<{ file: string }>, line?: number): string {
  return `${workspace ? `${workspace}: ` : ""}${file}${line === undefined ? "" : `:${line}`}`;
}

export function symbolLine(symbol: Placed<Definition>): string {
  const container = symbol.container ? `${symbol.container}.` : "";
  return `${place(symbol, symbol.start_line)}  ${symbol.kind} ${container}${symbol.name}`;
}

function missLines(miss: Missed): string[] {
  if (miss.status === "ambiguous") {
    const candidates = listed(miss.candidates, miss.candidates_total, ({ id, kind }) => `  ${id}  (${kind})`);
    return ["Several symbols have that name. Give one of these:", ...candidates];
  }
  return [miss.near.length > 0 ? `Not found. Did you mean: ${miss.near.join(", ")}?` : "Not found."];
}

export abstract class ToolCommand extends DataCommand {
  workspace = Option.String("-w,--workspace", {
    description: "A workspace's name or path; default: the one around here",
  });

  protected async call(tool: string, args: Fields): Promise<Answer> {
    return callTool(
      toolNamed(tool),
      { ...(this.workspace && { workspace_path: this.workspace }), ...args },
      this.caller(await this.openPool()),
    );
  }

  /** Exits with 1 where there is no such symbol, or more than one. */
  protected present<F extends Footnotes>(fields: F | Missed, lines: (fields: F) => string[]): number {
    this.show(fields, () => (isMiss(fields) ? missLines(fields) : lines(fields)));
    if (!this.json) this.noteDoubts(fields);
    return isMiss(fields) ? 1 : 0;
  }

  private noteDoubts({ warning, not_read = [], workspace, workspace_path }: Footnotes & Spanning & Guessed): void {
    if (warning) this.note(`Warning: ${warning}`);
    for (const unread of not_read) this.note(`  ${unread.workspace}: ${unread.reason}`);
    if (workspace_path) {
      this.note(
        `This folder is in no workspace, so the answer is from ${workspace}, in ${workspace_path}. \`nakshastramcp analyze\` adds one.`,
      );
    }
  }
}

export abstract class ListingCommand extends ToolCommand {
  limit = Option.String("--limit", { description: "How many to show" });
  offset = Option.String("--offset", { description: "How many to pass over" });

  /** Calls the tool of a question's name. */
  protected async ask<Q extends QuestionName>(tool: Q, args: Fields): Promise<FieldsOf<Q>> {
    const { fields } = await this.call(tool, { ...args, limit: this.limit, offset: this.offset });
    return fields as FieldsOf<Q>;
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
    const line = (hit: SearchHit): string => `${place(hit, hit.line)}  ${hit.snippet.split("\n")[0]}`;
    return this.present(answer, ({ results, results_total }) =>
      isEmpty(results, results_total) ? ["Nothing matches."] : listed(results, results_total, line),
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
      listed(fields.symbols, fields.symbols_total, (symbol) => `${symbolLine(symbol)}\n    ${symbol.signature}`),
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
      ["In every repository that uses it", "$0 refs Cart.total -w '*'"],
    ],
  });
  symbol = Option.String();

  async run(): Promise<number> {
    const site = (use: Site): string => {
      const doubt = use.why ?? (use.guess && "a guess");
      return `  ${place(use, use.line)}  ${use.kind}  ${use.text ?? ""}${doubt ? `  (${doubt})` : ""}`;
    };
    const group = (title: string, uses: Site[], total?: number): string[] | undefined =>
      isEmpty(uses, total) ? undefined : [`${title}:`, ...listed(uses, total, site)];
    return this.present(await this.ask("find_references", { symbol_name: this.symbol }), (fields) => [
      symbolLine(fields.symbol),
      ...(group("Proven", fields.references, fields.references_total) ?? ["No proven uses."]),
      ...(group("Possible", fields.possible, fields.possible_total) ?? []),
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
    const { fields, text } = await this.call(this.tool, parseObject(this.written ?? "{}"));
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
