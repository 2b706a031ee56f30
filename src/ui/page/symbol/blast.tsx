// What a change to a symbol would reach. What is proven, what is likely and what is possible stay apart.
import type { VNode } from "preact";
import { listIn } from "../../../answer.ts";
import type { Impact, Impacted, Site } from "../../../generated/core.ts";
import { Aside, Remarks } from "../parts/notices.tsx";
import { Flows, RiskBadge, Tests } from "../parts/reached.tsx";
import { LineRow, Lines, Section, SymbolRow } from "../parts/rows.tsx";
import { count, nameInPath, number } from "../parts/wording.ts";
import { linkToLine } from "../state/address.ts";
import { ALL, useAnswer, useLimit } from "../state/answers.ts";
import { isMarked } from "../state/marked.ts";

/** It opens at the line of the use. */
export function StepRow({ step, uses }: { step: Impacted; uses?: string }): VNode {
  const { file, line, confidence, via } = step;
  const doubt = confidence < 1 && `${via ? `through ${via}` : "not proven"}, confidence ${confidence}`;
  return (
    <SymbolRow
      symbol={step}
      link={linkToLine(file, line)}
      detail={`${nameInPath(file)}:${line}`}
      below={[uses && `uses ${uses}`, doubt].filter(Boolean).join(" · ")}
      isCurrent={isMarked(file, line)}
    />
  );
}

function Caller({ step, sites, name }: { step: Impacted; sites: Site[]; name: string }): VNode {
  const within = step.kind === "file" ? step.name : step.id.slice(step.file.length + 1);
  const lines = sites.filter((site) => site.file === step.file && site.in === within);
  if (lines.length === 0) return <StepRow step={step} />;
  return (
    <>
      <SymbolRow symbol={step} link={linkToLine(step.file, step.line)} />
      {lines.map((site, place) => (
        <LineRow key={place} site={site} previous={lines[place - 1] ?? { file: step.file }} match={name} />
      ))}
    </>
  );
}

function summaryOf({ impacted_count, epistemic, summary }: Impact): string {
  const reach = `It reaches ${epistemic === "exact" ? "" : "at least "}${count(impacted_count, "symbol")}`;
  const proven = impacted_count > 0 ? reach : "No use of it is proven";
  return summary.possible > 0 ? `${proven}, and it has ${count(summary.possible, "possible use")}.` : `${proven}.`;
}

export function Blast({ id }: { id: string }): VNode {
  const [limit, more] = useLimit(300);
  const asked = useAnswer("impact", { target_uid: id, includeTests: true, limit });
  const uses = useAnswer("uses", { to: id, ...ALL });
  const impact = asked.value;
  if (asked.miss) return <Aside>It is not in the index, so what it reaches is not known.</Aside>;
  if (!impact) return <Remarks of={[asked]} />;
  const [direct, directTotal] = listIn(impact.by_depth, "1");
  const further = (depth: string, title: string): VNode => {
    const [items, total] = listIn(impact.by_depth, depth);
    return (
      <Section title={title} items={items} total={total} more={more}>
        {(step) => <StepRow step={step} />}
      </Section>
    );
  };
  const modules = impact.affected_modules.map(({ name, hits }) => `${name} (${number(hits)})`);
  const likely = direct.filter(({ confidence }) => confidence < 1);
  return (
    <>
      <p class="doc">
        <RiskBadge risk={impact.risk} /> {summaryOf(impact)}
      </p>
      <Remarks of={[asked, uses]} />
      <Section
        title="Would break"
        tone="bad"
        items={direct.filter(({ confidence }) => confidence >= 1)}
        total={directTotal && directTotal - likely.length}
        more={more}
      >
        {(step) => <Caller step={step} name={impact.target.name} sites={uses.value?.uses ?? []} />}
      </Section>
      {uses.value?.uses_total && (
        <Aside>Only the first {count(uses.value.uses.length, "line")} of use are shown.</Aside>
      )}
      <Section title="May break" tone="doubt" items={likely}>
        {(step) => <StepRow step={step} />}
      </Section>
      <Lines
        title="Possible uses"
        match={impact.target.name}
        tone="doubt"
        items={impact.possible}
        total={impact.possible_total}
        more={more}
      />
      {further("2", "Two steps away")}
      {further("3", "Three steps away")}
      <Tests items={impact.tests} total={impact.tests_total} more={more} />
      <Flows items={impact.affected_processes} total={impact.affected_processes_total} more={more} />
      {modules.length > 0 && <Aside>Modules: {modules.join(", ")}.</Aside>}
    </>
  );
}
