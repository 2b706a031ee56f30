// What is asked about the change, against the base that the address names.
import type { Found } from "../../../answer.ts";
import type { Break, Changes } from "../../../generated/core.ts";
import type { Note } from "../code/notes.ts";
import { address } from "../state/address.ts";
import { ALL, type Asked, useAnswer } from "../state/answers.ts";

export function useDiff(): Asked<Found<"diff">> {
  return useAnswer("diff", { base_ref: address().base });
}

export function useVerdict(): Asked<Found<"detect_changes">> {
  return useAnswer("detect_changes", { scope: "all", base_ref: address().base, full_reasons: true, ...ALL });
}

export function notesIn(file: string, changes?: Changes): Note[] {
  const notes = (breaks: Break[] = [], tone: Note["tone"], label: string): Note[] =>
    breaks.filter((broken) => broken.file === file).map(({ line, reason }) => ({ line, tone, label, text: reason }));
  const untested = (changes?.untested ?? []).filter((symbol) => symbol.file === file);
  return [
    ...notes(changes?.breaks, "bad", "Breaks"),
    ...notes(changes?.possible_breaks, "doubt", "May break"),
    ...untested.map(
      ({ name, start_line }): Note => ({
        line: start_line,
        tone: "plain",
        label: "Untested",
        text: `no test reaches ${name}`,
      }),
    ),
  ];
}
