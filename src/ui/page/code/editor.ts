// A read-only CodeMirror that can be given a newer text without losing the reader's place.
import { standardKeymap } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import { search, searchKeymap } from "@codemirror/search";
import { ChangeSet, Compartment, EditorState, type Extension, Text } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Source } from "../../../generated/core.ts";
import { diffWith } from "./diff.ts";
import { folds, type LineRange } from "./folds.ts";
import { highlighting } from "./languages.ts";
import { links } from "./links.ts";
import { lineClasses, type Note, notes } from "./notes.ts";

export interface Shown {
  source: Source;
  notes?: Note[];
  marked?: number[];
  /** The lines that are not folded away. All, if it is left out. */
  only?: LineRange[];
  /** With `only`: what lies outside this is left out, and has no fold. */
  within?: LineRange;
}

const READER: Extension = [
  EditorState.readOnly.of(true),
  EditorView.editable.of(false),
  EditorView.cspNonce.of(document.querySelector<HTMLElement>("[nonce]")?.nonce ?? ""),
  lineNumbers(),
];
const WHOLE_FILE: Extension = [
  EditorView.contentAttributes.of({ tabindex: "0", "aria-label": "Source" }),
  drawSelection(),
  search({ top: true }),
  keymap.of([...searchKeymap, ...standardKeymap]),
];

function changesBetween(was: Text, now: Text): ChangeSet {
  const parts = diff(was.toString(), now.toString(), { scanLimit: 500 });
  const specs = parts.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: now.slice(fromB, toB) }));
  return ChangeSet.of(specs, was.length);
}

export class Editor {
  readonly view: EditorView;
  private readonly trimmings = new Compartment();
  /** The folds that the reader has opened. */
  private opened: LineRange[] = [];

  constructor(
    parent: HTMLElement,
    private shown: Shown,
  ) {
    this.view = new EditorView({ parent, state: this.stateOf(Text.of(shown.source.text.split("\n"))) });
  }

  show(shown: Shown): void {
    const { view } = this;
    const isSameText = shown.source === this.shown.source;
    this.shown = shown;
    if (isSameText) {
      view.dispatch({ effects: this.trimmings.reconfigure(this.trimmingsOf(view.state.doc)) });
      return;
    }
    const was = view.state.doc;
    const doc = Text.of(shown.source.text.split("\n"));
    const changes = changesBetween(was, doc);
    const moved = (line: number): number => doc.lineAt(changes.mapPos(was.line(line).from)).number;
    const selection = view.state.selection.map(changes);
    const effects = view.scrollSnapshot().map(changes);
    this.opened = this.opened.map(([first, last]) => [moved(first), moved(last)]);
    view.setState(this.stateOf(doc));
    view.dispatch({ selection, effects: shown.only ? undefined : effects });
  }

  /** Puts the cursor on a line, and scrolls only if that is not well in view. */
  reveal(number: number): void {
    const { state, scrollDOM } = this.view;
    const line = state.doc.line(Math.max(1, Math.min(number, state.doc.lines)));
    const anchor = line.from + Math.max(0, line.text.search(/\S/));
    const below = this.view.lineBlockAt(anchor).top - scrollDOM.scrollTop;
    const isInView = below >= 0 && below < scrollDOM.clientHeight * 0.7;
    const effects = EditorView.scrollIntoView(line.from, { y: "start", yMargin: scrollDOM.clientHeight / 4 });
    this.view.dispatch({ selection: { anchor }, effects: isInView ? undefined : effects });
  }

  private stateOf(doc: Text): EditorState {
    const { source, only } = this.shown;
    const extensions = [
      READER,
      this.trimmings.of(this.trimmingsOf(doc)),
      only ? [] : WHOLE_FILE,
      highlighting(source.file, source.language),
      source.earlier ? diffWith(source.earlier, doc) : [],
    ];
    return EditorState.create({ doc, extensions });
  }

  private trimmingsOf(doc: Text): Extension {
    const { source, marked = [], only, within } = this.shown;
    const open = (lines: LineRange): void => {
      this.opened.push(lines);
      this.show(this.shown);
    };
    return [
      links(source, doc),
      notes(doc, this.shown.notes ?? []),
      lineClasses(
        doc,
        marked.map((line) => [line, "marked"]),
      ),
      only ? folds(doc, [...only, ...this.opened], within ?? [1, doc.lines], open) : [],
    ];
  }
}
