// The flows and tests that a symbol or a change reaches.
import type { VNode } from "preact";
import type { ReachedTest, Risk } from "../../../generated/core.ts";
import { linkTo, linkToView, NO_MARK } from "../state/address.ts";
import { type Paged, Path, Row, Section } from "./rows.tsx";
import { count, nameInPath } from "./wording.ts";

const TONES: Partial<Record<Risk, string>> = { low: "good", medium: "doubt", high: "bad", critical: "bad" };

export function RiskBadge({ risk }: { risk: Risk }): VNode {
  return <span class={`badge ${TONES[risk] ?? ""}`}>Risk: {risk}</span>;
}

export function Flows(props: Paged<{ name: string; step_count: number }>): VNode {
  return (
    <Section title="Flows" {...props}>
      {({ name, step_count }) => (
        <Row
          link={linkToView({ view: "flows", flow: name })}
          label={name}
          title={name}
          detail={count(step_count, "step")}
        />
      )}
    </Section>
  );
}

export function Tests(props: Paged<ReachedTest>): VNode {
  return (
    <Section title="Tests to run" {...props}>
      {(test) => {
        const name = test.name === "*" ? undefined : [test.class, test.name].filter(Boolean).join(".");
        return (
          <Row
            link={linkTo({ ...NO_MARK, file: test.file, test: name })}
            label={name ?? <Path path={test.file} />}
            detail={name ? nameInPath(test.file) : "all"}
            below={test.possible && "only through a use that is not proven"}
            title={[test.file, ...test.via].join(" → ")}
          />
        );
      }}
    </Section>
  );
}
