// Makes each resolved name a link to its definition, and each definition a link to its uses.
import { type Extension, type Range, RangeSet, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { Identified, Source } from "../../../generated/core.ts";
import { linkToSymbol } from "../state/address.ts";
import { go } from "../state/history.ts";

function link(target: Identified, kind: string, title: string): Decoration {
  const attributes = { href: linkToSymbol(target), title, tabindex: "-1", draggable: "false" };
  return Decoration.mark({ tagName: "a", class: `name ${kind}`, attributes });
}

/** Where `name` stands in `text` as a word of its own. */
function placeOf(name: string, text: string): number | undefined {
  const isInWord = (at: number): boolean => /[\p{L}\p{N}_$]/u.test(text.charAt(at));
  for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + 1)) {
    if (!isInWord(at - 1) && !isInWord(at + name.length)) return at;
  }
  return undefined;
}

function marksOf({ targets, links, symbols, undecided }: Source, doc: Text): Range<Decoration>[] {
  const made = new Map<string, Decoration>();
  const marks = links.map(([start, end, place, isGuess]) => {
    const target = targets[place] as Identified;
    const key = `${place} ${isGuess}`;
    const doubt = isGuess ? "\nA guess: only the build can tell." : "";
    const title = `${target.signature ?? target.name}\n${target.file}:${target.start_line}${doubt}`;
    if (!made.has(key)) made.set(key, link(target, isGuess ? "guess" : "", title));
    return (made.get(key) as Decoration).range(start, end);
  });
  const taken = new Set(links.map(([start]) => start));
  for (const symbol of symbols.filter(({ name_line }) => name_line <= doc.lines)) {
    const line = doc.line(symbol.name_line);
    const column = placeOf(symbol.name, line.text);
    if (column === undefined || taken.has(line.from + column)) continue;
    const start = line.from + column;
    taken.add(start);
    marks.push(link(symbol, "defined", `Show the uses of ${symbol.name}`).range(start, start + symbol.name.length));
  }
  for (const [start, end, why] of undecided.filter(([start]) => !taken.has(start))) {
    marks.push(Decoration.mark({ class: "undecided", attributes: { title: `Undecided: ${why}.` } }).range(start, end));
  }
  return marks;
}

export function links(source: Source, doc: Text): Extension {
  const marks = RangeSet.of(marksOf(source, doc), true);
  const follow = ({ state }: EditorView): boolean => {
    const { head } = state.selection.main;
    let href: string | undefined;
    marks.between(head, head, (_from, _to, { spec }) => {
      href ??= spec.attributes.href;
    });
    if (href) go(href, "push", "main");
    return href !== undefined;
  };
  return [EditorView.outerDecorations.of(marks), keymap.of(["Enter", "F12"].map((key) => ({ key, run: follow })))];
}
