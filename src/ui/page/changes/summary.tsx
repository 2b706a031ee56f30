// The verdict on a change, and the command that tests it.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Found } from "../../../answer.ts";
import type { Changes, DiffFile } from "../../../generated/core.ts";
import { RiskBadge } from "../parts/reached.tsx";
import { count } from "../parts/wording.ts";
import { Size } from "./list.tsx";

const COPIED_MS = 1500;

function Command({ text }: { text: string }): VNode {
  const [label, setLabel] = useState("Copy");
  const copy = async (): Promise<void> => {
    const outcome = navigator.clipboard.writeText(text).then(() => "Copied");
    setLabel(await outcome.catch(() => "Not allowed"));
    setTimeout(setLabel, COPIED_MS, "Copy");
  };
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" onClick={copy}>
        {label}
      </button>
    </div>
  );
}

/** It gives no all-clear while a changed file has not been compared. */
function headline(changes: Found<"detect_changes">, hidden: number): { text: string; tone: string } {
  const breaks = changes.breaks_total ?? changes.breaks.length;
  const possible = changes.possible_breaks_total ?? changes.possible_breaks?.length ?? 0;
  const doubts = possible > 0 ? count(possible, "possible break") : "";
  if (breaks > 0) return { text: [count(breaks, "break"), doubts].filter(Boolean).join(", "), tone: "bad" };
  if (possible > 0) return { text: doubts, tone: "doubt" };
  if (hidden > 0) return { text: `No break found, but ${count(hidden, "file")} could not be compared`, tone: "doubt" };
  return { text: "No break found", tone: changes.warning ? "doubt" : "good" };
}

function testing({
  tests,
  tests_total = tests.length,
  untested,
  untested_total = untested?.length ?? 0,
}: Changes): string {
  if (tests_total === 0) return "No test is known to reach this change.";
  const reaching = `${count(tests_total, "test reaches", "tests reach")} this change.`;
  if (!untested) return `${reaching} What no test reaches is not known.`;
  return untested_total > 0 ? `${reaching} None reaches ${count(untested_total, "function")} of it.` : reaching;
}

export function Summary({ changes, files }: { changes: Found<"detect_changes">; files: DiffFile[] }): VNode {
  const { text, tone } = headline(changes, files.filter(({ hidden }) => hidden).length);
  const sum = (field: "added" | "removed"): number => files.reduce((total, file) => total + file[field], 0);
  return (
    <section id="summary">
      <div class="verdict">
        <h2 class={tone}>{text}</h2>
        <RiskBadge risk={changes.risk_level} />
        <span class="spacer" />
        <span class="detail">
          {count(files.length, "file")}, {count(changes.summary.changed_count, "symbol")}
        </span>
        <Size added={sum("added")} removed={sum("removed")} />
      </div>
      <p>{testing(changes)}</p>
      {changes.test_command && <Command text={changes.test_command} />}
    </section>
  );
}
