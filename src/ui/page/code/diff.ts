// Shows what a file was among what it is.
import { Change, diff, goToNextChunk, goToPreviousChunk, unifiedMergeView } from "@codemirror/merge";
import { type Extension, Text } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import type { Earlier } from "../../../generated/core.ts";

/** In a larger hunk, the words that happen to be the same are only noise. */
const MOST_REFINED_LINES = 8;

/** The lines are those that the engine counted. Only within a small hunk are the words compared. */
function changesOf({ hunks }: Earlier, was: Text, now: Text): Change[] {
  const startOf = (doc: Text, line: number): number => (line < doc.lines ? doc.line(line + 1).from : doc.length);
  return hunks.flatMap(([wasFirst, wasEnd, first, end]) => {
    const whole = new Change(startOf(was, wasFirst), startOf(was, wasEnd), startOf(now, first), startOf(now, end));
    const { fromA, toA, fromB, toB } = whole;
    const sizes = [wasEnd - wasFirst, end - first];
    if (sizes.some((size) => size === 0 || size > MOST_REFINED_LINES)) return [whole];
    const parts = diff(was.sliceString(fromA, toA), now.sliceString(fromB, toB), { scanLimit: 500 });
    return parts.map((part) => new Change(fromA + part.fromA, fromA + part.toA, fromB + part.fromB, fromB + part.toB));
  });
}

export function diffWith(earlier: Earlier, doc: Text): Extension {
  const original = Text.of(earlier.text.split("\n"));
  const changes = changesOf(earlier, original, doc);
  return [
    unifiedMergeView({ original, mergeControls: false, diffConfig: { override: () => changes } }),
    keymap.of([
      { key: "]", run: goToNextChunk },
      { key: "[", run: goToPreviousChunk },
    ]),
  ];
}

/** The line that stands where an earlier one did. */
export function lineNow({ hunks }: Earlier, was: number): number {
  const hunk = hunks.findLast(([wasFirst]) => wasFirst < was);
  if (!hunk) return was;
  const [, wasEnd, first, end] = hunk;
  return was <= wasEnd ? first + 1 : end + was - wasEnd;
}
