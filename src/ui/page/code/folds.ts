// Folds away all but some lines. A fold says how many it holds, and opens at a click.
import { type Extension, type Range, RangeSet, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { count } from "../parts/wording.ts";

/** The first and the last, from 1. */
export type LineRange = [number, number];

const FEWEST_FOLDED = 3;

class FoldWidget extends WidgetType {
  constructor(
    private readonly lines: LineRange,
    private readonly open: (lines: LineRange) => void,
  ) {
    super();
  }

  eq({ lines }: FoldWidget): boolean {
    return String(lines) === String(this.lines);
  }

  get estimatedHeight(): number {
    return 22;
  }

  toDOM(): HTMLElement {
    const [first, last] = this.lines;
    const button = Object.assign(document.createElement("button"), { type: "button", className: "fold", tabIndex: -1 });
    button.textContent = `⋯ ${count(last - first + 1, "line")}`;
    button.onclick = () => this.open(this.lines);
    return button;
  }
}

export function folds(doc: Text, shown: LineRange[], within: LineRange, open: (lines: LineRange) => void): Extension {
  const start = Math.min(within[0], doc.lines);
  const end = Math.min(within[1], doc.lines);
  const folded: Range<Decoration>[] = [];
  const fold = (first: number, last: number, widget?: FoldWidget): void => {
    if (first <= last)
      folded.push(Decoration.replace({ widget, block: true }).range(doc.line(first).from, doc.line(last).to));
  };
  fold(1, start - 1);
  let next = start;
  for (const [first, last] of [...shown, [end + 1, end + 1] as LineRange].sort(([one], [other]) => one - other)) {
    const until = Math.min(first - 1, end);
    if (until - next + 1 >= FEWEST_FOLDED) fold(next, until, new FoldWidget([next, until], open));
    next = Math.max(next, last + 1);
  }
  fold(end + 1, doc.lines);
  return EditorView.decorations.of(RangeSet.of(folded));
}
