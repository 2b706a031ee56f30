// Lists the routes and the flows. The chosen flow shows its steps.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { FlowSummary, Route } from "../../../generated/core.ts";
import { Aside, Remarks } from "../parts/notices.tsx";
import { Row, Scroller, Section, SymbolRow } from "../parts/rows.tsx";
import { number } from "../parts/wording.ts";
import { address, linkToView } from "../state/address.ts";
import { routeLabel, useFlow, useFlows, useRoutes } from "./answers.ts";

function Steps({ name }: { name?: string }): VNode | null {
  const steps = useFlow(name).value?.steps;
  if (!steps) return null;
  return (
    <div class="nested">
      {steps.map((step) => (
        <SymbolRow key={step.step} symbol={step} detail="" />
      ))}
    </div>
  );
}

function RouteRow({ route, flows }: { route: Route; flows: FlowSummary[] }): VNode {
  const label = routeLabel(route);
  const isCurrent = address().route === label;
  // A long path wraps before a slash.
  const path = route.path.split(/(?=\/)/).flatMap((part) => [<wbr key={part} />, part]);
  return (
    <>
      <Row
        link={linkToView({ view: "flows", route: label })}
        lead={<span class="method">{route.method}</span>}
        label={<span class="wrapping">{path}</span>}
        title={route.unsure ? `${label}: ${route.unsure}` : label}
        detail={route.unsure && "unsure"}
        isCurrent={isCurrent}
      />
      {isCurrent && <Steps name={address().flow ?? flows.find((flow) => flow.route === label)?.name} />}
    </>
  );
}

function FlowRow({ flow: { name, step_count } }: { flow: FlowSummary }): VNode {
  const isCurrent = address().flow === name && !address().route;
  const link = linkToView({ view: "flows", flow: name });
  return (
    <>
      <Row link={link} label={name} title={name} detail={number(step_count)} isCurrent={isCurrent} />
      {isCurrent && <Steps name={name} />}
    </>
  );
}

export function FlowList(): VNode {
  const [filter, setFilter] = useState("");
  const routes = useRoutes();
  const flows = useFlows();
  const fits = (label: string): boolean => label.toLowerCase().includes(filter.trim().toLowerCase());
  const fittingRoutes = routes.value?.routes.filter((route) => fits(routeLabel(route)));
  const fittingFlows = flows.value?.processes.filter(({ name }) => fits(name));
  return (
    <>
      <div class="bar">
        <input
          id="filter"
          placeholder="Filter routes and flows"
          aria-label="Filter routes and flows"
          autocomplete="off"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      </div>
      <Scroller name={`flows ${filter}`}>
        <Remarks of={[routes, flows]} />
        <Section title="Routes" items={fittingRoutes} total={routes.value?.routes_total}>
          {(route) => <RouteRow route={route} flows={flows.value?.processes ?? []} />}
        </Section>
        <Section title="Flows" items={fittingFlows} total={flows.value?.processes_total}>
          {(flow) => <FlowRow key={flow.name} flow={flow} />}
        </Section>
        {filter && fittingRoutes?.length === 0 && fittingFlows?.length === 0 && (
          <Aside>None has that in its name.</Aside>
        )}
      </Scroller>
    </>
  );
}
