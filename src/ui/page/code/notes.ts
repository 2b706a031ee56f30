// Marks lines, and writes breaks below the lines that they are on.
import { type Extension, RangeSet, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass, WidgetType } from "@codemirror/view";

export interface Note {
  line: number;
  tone: "bad" | "doubt" | "plain";
  label: string;
  text: string;
}

class NoteWidget extends WidgetType {
  constructor(private readonly note: Note) {
    super();
  }

  eq({ note }: NoteWidget): boolean {
    return note.label === this.note.label && note.text === this.note.text;
  }

  get estimatedHeight(): number {
    return 32;
  }

  toDOM(): HTMLElement {
    const box = Object.assign(document.createElement("div"), { className: `note ${this.note.tone}` });
    const words = box.appendChild(document.createElement("p"));
    words.append(Object.assign(document.createElement("b"), { textContent: this.note.label }), " ", this.note.text);
    return box;
  }
}

class GutterClass extends GutterMarker {
  constructor(readonly elementClass: string) {
    super();
  }
}

/** Gives some lines and their numbers a class. */
export function lineClasses(doc: Text, lines: [number, string][]): Extension {
  const starts = lines
    .filter(([line]) => line >= 1 && line <= doc.lines)
    .map(([line, name]) => ({ start: doc.line(line).from, name }));
  const inText = starts.map(({ start, name }) => Decoration.line({ class: name }).range(start));
  const inGutter = starts.map(({ start, name }) => new GutterClass(name).range(start));
  return [EditorView.decorations.of(RangeSet.of(inText, true)), gutterLineClass.of(RangeSet.of(inGutter, true))];
}

export function notes(doc: Text, all: Note[]): Extension {
  const widgets = all.map((note) => {
    const { to } = doc.line(Math.max(1, Math.min(note.line, doc.lines)));
    return Decoration.widget({ widget: new NoteWidget(note), block: true, side: 1 }).range(to);
  });
  const lines = all.map(({ line, tone }): [number, string] => [line, `noted-${tone}`]);
  return [EditorView.decorations.of(RangeSet.of(widgets, true)), lineClasses(doc, lines)];
}
