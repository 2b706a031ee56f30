// Beside the review: all that the change breaks, touches and reaches.
import type { VNode } from "preact";
import type { Break, ChangedSymbol, DiffFile } from "../../../generated/core.ts";
import { Aside, Remarks } from "../parts/notices.tsx";
import { Flows, Tests } from "../parts/reached.tsx";
import { FileRow, type Line, Lines, Row, Scroller, Section, SymbolRow, Symbols } from "../parts/rows.tsx";
import { number } from "../parts/wording.ts";
import { address, linkTo, NO_FILE } from "../state/address.ts";
import { useAnswer, useLimit } from "../state/answers.ts";
import { StepRow } from "../symbol/blast.tsx";
import { useDiff, useVerdict } from "./answers.ts";

export function Size({ added, removed }: Pick<DiffFile, "added" | "removed">): VNode {
  return (
    <span class="size">
      {added > 0 && <ins>+{number(added)}</ins>} {removed > 0 && <del>−{number(removed)}</del>}
    </span>
  );
}

/** A reason is given once for each run of lines that share it. The diff has it on every line. */
function linesOf(breaks: Break[] = []): Line[] {
  return breaks.map((broken, place) => ({
    ...broken,
    why: breaks[place - 1]?.reason === broken.reason ? undefined : broken.reason,
  }));
}

function ChangedRow({ symbol }: { symbol: ChangedSymbol }): VNode {
  const { file, start_line, change } = symbol;
  if (change !== "removed") return <SymbolRow symbol={symbol} detail={change} />;
  return <SymbolRow symbol={symbol} detail={change} link={linkTo({ ...NO_FILE, file, was: String(start_line) })} />;
}

function ChangedFileRow({ file }: { file: DiffFile }): VNode {
  return (
    <FileRow
      file={file.file}
      link={linkTo({ ...NO_FILE, file: file.file })}
      lead={<span class="kind" data-kind={file.change} data-letter={file.change.charAt(0)} title={file.change} />}
      detail={<Size {...file} />}
      below={file.hidden}
    />
  );
}

export function ChangeList(): VNode {
  const { base, file } = address();
  const [limit, more] = useLimit(100);
  const files = useDiff().value?.files;
  const changes = useVerdict().value;
  const asked = useAnswer("reach", changes && { base_ref: base, limit });
  const reach = asked.value;
  return (
    <Scroller name={`changes ${base}`}>
      <Row link={linkTo(NO_FILE)} label="The whole change" isCurrent={!file} />
      <Lines title="Breaks" tone="bad" items={linesOf(changes?.breaks)} total={changes?.breaks_total} />
      <Lines
        title="Possible breaks"
        tone="doubt"
        items={linesOf(changes?.possible_breaks)}
        total={changes?.possible_breaks_total}
      />
      <Section title="Conflicts" tone="bad" items={changes?.conflicts} total={changes?.conflicts_total}>
        {(path) => <FileRow file={path} />}
      </Section>
      <Section title="Changed files" items={files}>
        {(file) => <ChangedFileRow key={file.file} file={file} />}
      </Section>
      <Section title="Changed symbols" items={changes?.changed_symbols} total={changes?.changed_symbols_total}>
        {(symbol) => <ChangedRow symbol={symbol} />}
      </Section>
      <Symbols title="No test reaches" tone="doubt" items={changes?.untested} total={changes?.untested_total} />
      <Tests items={changes?.tests} total={changes?.tests_total} />
      <Section
        title="Not in the command"
        tone="doubt"
        hint="No runner is known for these tests."
        items={changes?.tests_without_command}
        total={changes?.tests_without_command_total}
      >
        {(path) => <FileRow file={path} />}
      </Section>
      <Section title="It reaches" items={reach?.symbols} total={reach?.symbols_total} more={more}>
        {(step) => <StepRow step={step} uses={step.uses} />}
      </Section>
      {reach?.is_lower_bound && <Aside>It may reach more, through uses that are not proven.</Aside>}
      <Flows items={reach?.flows} total={reach?.flows_total} more={more} />
      {changes && <Remarks of={[asked]} />}
    </Scroller>
  );
}
