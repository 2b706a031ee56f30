// Turns the place that an address names into a line, and a line into a place that edits above it do not move.
import type { Source, SourceSymbol } from "../../../generated/core.ts";
import { type Address, labelOf, NO_MARK } from "../state/address.ts";
import { lineNow } from "./diff.ts";

export function pathOf({ id, file }: SourceSymbol): string {
  return id.slice(file.length + 1);
}

/** The innermost symbol around a line, else the last before it. */
function anchorOf({ symbols }: Source, line: number): SourceSymbol | undefined {
  const before = symbols.filter(({ start_line }) => start_line <= line).sort((a, b) => a.start_line - b.start_line);
  return before.findLast(({ end_line }) => line <= end_line) ?? before.at(-1);
}

/** A test that is no symbol is found by its title, which an answer may give after those of its groups. */
function lineOfTest({ symbols, text }: Source, name: string): number | undefined {
  const symbol = symbols.find((symbol) => `.${labelOf(symbol)}`.endsWith(`.${name}`));
  if (symbol) return symbol.name_line;
  const titles = text.split("\n").map((line) => /\(\s*(["'`])(.+?)\1/.exec(line)?.[2] ?? "");
  const [longest] = titles.filter((title) => title && name.endsWith(title)).sort((a, b) => b.length - a.length);
  return longest === undefined ? undefined : titles.indexOf(longest) + 1;
}

export function markedLine(source: Source, { at, offset, line, near, was, test }: Address): number | undefined {
  if (line) return Number(line) || undefined;
  if (was) return source.earlier && lineNow(source.earlier, Number(was) || 1);
  if (test) return lineOfTest(source, test);
  const symbol = namedSymbol(source, at, near);
  return symbol && symbol.name_line + (Number(offset) || 0);
}

function namedSymbol({ symbols }: Source, at?: string, near?: string): SourceSymbol | undefined {
  const namesake = near && symbols.find((symbol) => labelOf(symbol) === at && symbol.start_line === Number(near));
  return namesake || symbols.find((symbol) => pathOf(symbol) === at);
}

/** What to change in an address that gives a line. `undefined` if it is as lasting as it can be. */
export function lastingPlace(source: Source, address: Address): Address | undefined {
  if (address.near) {
    const symbol = namedSymbol(source, address.at, address.near);
    return { near: undefined, ...(symbol && { at: pathOf(symbol), symbol: symbol.id }) };
  }
  const line = address.at ? undefined : markedLine(source, address);
  const anchor = line && anchorOf(source, line);
  if (!anchor) return undefined;
  return {
    ...NO_MARK,
    at: pathOf(anchor),
    offset: line === anchor.name_line ? undefined : `${line - anchor.name_line}`,
  };
}
