// The side panel: a symbol, a blast radius, the uncommitted change, search results, or statistics.
import { ask, type Place } from "./api.ts";
import { make } from "./dom.ts";
import { go, NOWHERE, type View } from "./view.ts";

export interface Panel {
  content: (Node | false | undefined | "")[];
  /** What the graph should light up. */
  reached?: Place[];
}

export function nameOf({ container, name, file }: Place): string {
  return name ? [container, name].filter(Boolean).join(".") : file;
}

function open(place: Place): void {
  const isSymbol = place.kind !== "file" && (place.line ?? place.start_line) !== undefined;
  const symbol = isSymbol
    ? (place.id ?? `${place.file}:${place.name && place.kind ? nameOf(place) : (place.line ?? place.start_line)}`)
    : undefined;
  go({ ...NOWHERE, file: place.file, symbol, panel: undefined });
}

function list<T extends Place>(
  title: string,
  places: T[] = [],
  total?: unknown,
  detail?: (place: T) => string,
): (Node | false)[] {
  const item = (place: T): Node => {
    const where = `${place.file}:${place.line ?? place.start_line ?? 1}`;
    return make(
      "li",
      {},
      make(
        "button",
        { onclick: () => open(place) },
        place.name ? nameOf(place) : where,
        make("small", {}, detail?.(place) ?? where),
      ),
    );
  };
  const count = total ? `${places.length} of ${total}` : places.length;
  return places.length > 0 ? [make("h3", {}, `${title} (${count})`), make("ul", {}, ...places.map(item))] : [];
}

function heading(title: string, warning?: string): (Node | false)[] {
  return [make("h2", {}, title), Boolean(warning) && make("p", {}, make("small", {}, warning))];
}

function risk(level: string, text: string): Node {
  return make(
    "p",
    {},
    make("span", { className: ["high", "critical"].includes(level) ? "alarm" : "" }, `Risk: ${level}. `),
    text,
  );
}

type Links = Record<string, Place[] | number | undefined>;

async function symbol(id: string): Promise<Panel> {
  type Context = {
    symbol?: Place & { doc?: string };
    text?: string;
    incoming: Links;
    outgoing: Links;
    possible?: (Place & { text: string })[];
    possible_total?: number;
  };
  const { symbol, text, incoming, outgoing, possible, possible_total, warning } = await ask<Context>("context", {
    uid: id,
    include_content: true,
    limit: 100,
  });
  if (!symbol)
    return {
      content: heading("No symbol is there", "The place may be outside any definition, or the code has changed."),
    };
  const links = (title: string, links: Links, kind: string): (Node | false)[] =>
    list(title, links[kind] as Place[], links[`${kind}_total`]);
  const indent = /^[ \t]*/.exec(text ?? "")?.[0] ?? "";
  return {
    content: [
      ...heading(nameOf(symbol), warning),
      make("p", {}, make("small", {}, `${symbol.kind} in ${symbol.file}:${symbol.start_line}`)),
      make(
        "p",
        {},
        make("button", { onclick: () => go({ ...NOWHERE, symbol: symbol.id, panel: "impact" }) }, "Show blast radius"),
      ),
      make("pre", { tabIndex: 0 }, text?.replaceAll(`\n${indent}`, "\n").trimStart()),
      ...links("Callers", incoming, "calls"),
      ...links("Callees", outgoing, "calls"),
      ...links("Extended by", incoming, "extends"),
      ...links("Overridden by", incoming, "method_overrides"),
      ...links("Implemented by", incoming, "method_implements"),
      ...links("Used by", incoming, "uses"),
      ...links("Read or written by", incoming, "accesses"),
      ...list("Possible uses", possible, possible_total, ({ text }) => text),
    ],
  };
}

async function impact(target: string): Promise<Panel> {
  type Impact = { target?: Place; risk: string; impacted_count: number; epistemic: string; by_depth: Links };
  const answer = await ask<Impact>("impact", { target, limit: 300 });
  if (!answer.target) return { content: heading("That symbol is gone") };
  const levels = ["1", "2", "3"].map((depth) => (answer.by_depth[depth] ?? []) as Place[]);
  const titles = ["Breaks", "Likely affected", "Needs tests"];
  return {
    content: [
      ...heading(`Blast radius of ${nameOf(answer.target)}`, answer.warning),
      risk(
        answer.risk,
        `It reaches ${answer.epistemic === "exact" ? "" : "at least "}${answer.impacted_count} symbols.`,
      ),
      ...levels.flatMap((places, depth) => list(titles[depth] ?? "", places, answer.by_depth[`${depth + 1}_total`])),
    ],
    reached: [answer.target, ...levels.flat()],
  };
}

async function changes(): Promise<Panel> {
  type Changes = {
    summary: { changed_files: number };
    risk_level: string;
    breaks: (Place & { reason: string })[];
    changed_symbols: (Place & { change: string })[];
    changed_symbols_total?: number;
    breaks_total?: number;
    test_command?: string;
  };
  const answer = await ask<Changes>("detect_changes", { scope: "all", limit: 300 });
  if (answer.summary.changed_files === 0) return { content: heading("Nothing is uncommitted") };
  return {
    content: [
      ...heading("Uncommitted change", answer.warning),
      risk(answer.risk_level, `${answer.summary.changed_files} file(s) changed.`),
      ...list("Broken", answer.breaks, answer.breaks_total, ({ reason }) => reason),
      ...list(
        "Changed",
        answer.changed_symbols,
        answer.changed_symbols_total,
        ({ change, file }) => `${change} · ${file}`,
      ),
      ...(answer.test_command
        ? [make("h3", {}, "Tests to run"), make("pre", { tabIndex: 0 }, answer.test_command)]
        : []),
    ],
    reached: [...answer.changed_symbols, ...answer.breaks],
  };
}

async function search(query: string, rerank: boolean): Promise<Panel> {
  const [named, { results, symbols, reranked, warning }] = await Promise.all([
    ask<{ symbols: Place[] }>("find_symbol", { name: query, limit: 10 }),
    ask<{ results: (Place & { snippet: string })[]; symbols: Place[]; reranked: boolean }>("deep_context", {
      query,
      rerank,
      snippet_chars: 110,
    }),
  ]);
  return {
    content: [
      ...heading(
        results.length > 0 ? `“${query}”` : `Nothing matches “${query}”`,
        warning ?? (reranked ? "Reranked." : undefined),
      ),
      ...list("With this name", named.symbols),
      ...list("Files", results, undefined, ({ snippet }) => snippet),
      ...list("Symbols", symbols),
    ],
    reached: [
      ...named.symbols,
      ...results,
      ...symbols.filter(({ file }) => results.some((result) => result.file === file)),
    ],
  };
}

async function statistics(): Promise<Panel> {
  type Status = Record<
    "files" | "symbols" | "edges" | "calls" | "calls_resolved" | "files_with_syntax_errors",
    number
  > & { languages: Record<string, number>; skipped: unknown[]; skipped_total?: number };
  const status = await ask<Status>("status");
  const figures = (values: Record<string, number | string>): Node =>
    make(
      "dl",
      { className: "figures" },
      ...Object.entries(values).flatMap(([name, value]) => [
        make("dt", {}, name),
        make("dd", {}, value.toLocaleString("en")),
      ]),
    );
  const resolved = `${Math.floor(status.calls_resolved * 100)}%`;
  return {
    content: [
      ...heading("Statistics", status.warning),
      figures({
        Files: status.files,
        Symbols: status.symbols,
        Links: status.edges,
        "Proven calls": status.calls,
        "Share of calls proven": resolved,
      }),
      make("h3", {}, "Files by language"),
      figures(status.languages),
      make("h3", {}, "Not fully read"),
      figures({
        Skipped: status.skipped_total ?? status.skipped.length,
        "With syntax errors": status.files_with_syntax_errors,
      }),
    ],
  };
}

export async function panelFor(view: View): Promise<Panel | undefined> {
  if (view.panel === "search" && view.query) return search(view.query, view.rerank !== "off");
  if (view.panel === "impact" && view.symbol) return impact(view.symbol);
  if (view.panel === "changes") return changes();
  if (view.panel === "statistics") return statistics();
  return view.symbol ? symbol(view.symbol) : undefined;
}
