// A flow as a chain: each step's code, folded to the lines on which it calls the next.
import type { VNode } from "preact";
import type { Definition, Source } from "../../../generated/core.ts";
import { Card } from "../code/card.tsx";
import type { Shown } from "../code/editor.ts";
import type { LineRange } from "../code/folds.ts";
import { Aside, Remarks } from "../parts/notices.tsx";
import { labelOf, linkToSymbol } from "../state/address.ts";
import { useFlow } from "./answers.ts";

/** How much of the last step is shown at first. */
const OPENING_LINES = 14;

function linesCalling({ text, links, targets }: Source, step: Definition, next: Definition): number[] {
  const isNext = (target?: Definition): boolean =>
    target?.file === next.file && target.start_line === next.start_line && target.name === next.name;
  const lines = links
    .filter(([, , place]) => isNext(targets[place]))
    .map(([at]) => text.slice(0, at).split("\n").length);
  return lines.filter((line) => line >= step.start_line && line <= step.end_line);
}

function excerptOf(source: Source, step: Definition, next?: Definition): Omit<Shown, "source"> {
  const { start_line, end_line, name } = step;
  const marked = next ? linesCalling(source, step, next) : [];
  const within: LineRange = [start_line, end_line];
  const named = source.symbols.find((symbol) => symbol.start_line === start_line && symbol.name === name);
  const head = named?.name_line ?? start_line;
  if (marked.length === 0) return { within, only: [[head, head + OPENING_LINES]] };
  return { within, marked, only: [[head, head], ...marked.map((line): LineRange => [line - 2, line + 2])] };
}

export function Step({ step, next }: { step: Definition; next?: Definition }): VNode {
  const head = (
    <>
      <h3>
        <a href={linkToSymbol(step)}>{labelOf(step)}</a>
      </h3>
      <span class="spacer" />
      <span class="detail">{step.file}</span>
    </>
  );
  const name = `step ${step.file} ${step.start_line} ${next?.name}`;
  return (
    <li>
      <Card name={name} file={step.file} head={head} excerpt={(source) => excerptOf(source, step, next)} />
    </li>
  );
}

export function Chain({ name }: { name: string }): VNode {
  const asked = useFlow(name);
  const steps = asked.value?.steps ?? [];
  return (
    <>
      <Remarks of={[asked]} />
      {asked.miss && <Aside>There is no such flow now. Flows are worked out anew as the code changes.</Aside>}
      <ol class="chain">
        {steps.map((step, place) => (
          <Step key={`${step.file} ${labelOf(step)}`} step={step} next={steps[place + 1]} />
        ))}
      </ol>
    </>
  );
}
