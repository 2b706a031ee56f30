// The chosen route or flow in the main pane. With none chosen, the first.
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { FlowSummary, Route } from "../../../generated/core.ts";
import { Card } from "../code/card.tsx";
import { Empty, Notice } from "../parts/notices.tsx";
import { Lines, Scroller } from "../parts/rows.tsx";
import { address, linkTo, linkToLine } from "../state/address.ts";
import { go } from "../state/history.ts";
import { routeLabel, useFlows, useRoute, useRoutes } from "./answers.ts";
import { Chain, Step } from "./chain.tsx";

/** A handler that is written in place follows its route's line. */
const HANDLER_LINES = 12;

function Declaration({ route: { file, line, framework, handler } }: { route: Route }): VNode | null {
  if (!file) return null;
  const head = (
    <>
      <h3>
        <a href={linkToLine(file, line)}>The route</a>
      </h3>
      <span class="detail">{framework}</span>
      <span class="spacer" />
      <span class="detail">{file}</span>
    </>
  );
  const lines: [number, number] = [line, handler ? line : line + HANDLER_LINES];
  return (
    <Card
      name={`route ${file} ${line}`}
      file={file}
      head={head}
      excerpt={() => ({ marked: [line], only: [lines], within: lines })}
    />
  );
}

function Requests({ label }: { label: string }): VNode {
  const asked = useRoute(label);
  const own = asked.value?.routes.filter((route) => routeLabel(route) === label) ?? [];
  const sites = own.flatMap(({ requests }) => requests ?? []);
  return (
    <div class="requests">
      <Lines title="Requested by" items={sites.filter(({ why }) => !why)} />
      <Lines title="Possibly requested by" tone="doubt" items={sites.filter(({ why }) => why)} />
      {asked.error && <Notice tone="bad">{asked.error}</Notice>}
    </div>
  );
}

function RouteChain({ label, routes, flows }: { label: string; routes: Route[]; flows: FlowSummary[] }): VNode {
  const chosen = flows.find(({ name }) => name === address().flow) ?? flows[0];
  const handlers = routes.flatMap(({ handler }) => handler ?? []);
  return (
    <>
      {[...new Set(routes.flatMap(({ unsure }) => unsure ?? []))].map((why) => (
        <Notice key={why}>This route is unsure: {why}.</Notice>
      ))}
      <Requests label={label} />
      {routes.map((route) => (
        <Declaration key={`${route.file} ${route.line}`} route={route} />
      ))}
      {flows.length > 1 && (
        <nav class="tabs" aria-label="Its flows">
          {flows.map(({ name, route }) => (
            <a key={name} href={linkTo({ flow: name })} aria-current={name === chosen?.name ? "page" : undefined}>
              {name.slice(route?.length)}
            </a>
          ))}
        </nav>
      )}
      {chosen && <Chain name={chosen.name} />}
      {!chosen &&
        handlers.map((handler) => (
          <ol key={`${handler.file} ${handler.name}`} class="chain">
            <Step step={handler} />
          </ol>
        ))}
    </>
  );
}

export function FlowPane(): VNode | null {
  const { route, flow } = address();
  const routes = useRoutes().value?.routes;
  const flows = useFlows().value?.processes;
  const title = route ?? flow;
  useLayoutEffect(() => {
    if (title || !routes || !flows) return;
    const first = flows[0]
      ? { route: flows[0].route, flow: flows[0].name }
      : routes[0] && { route: routeLabel(routes[0]) };
    if (first) go(linkTo(first), "replace");
  });
  if (!routes || !flows) return null;
  if (!title)
    return <Empty title="There are no routes or flows">A flow is a chain of three or more proven calls.</Empty>;
  const declared = routes.filter((other) => routeLabel(other) === route);
  if (route && declared.length === 0) return <Empty title="There is no such route now" />;
  return (
    <>
      <div class="bar">
        <h2 title={title}>{title}</h2>
        <span class="spacer" />
        <span class="detail wide-only">One way through proven calls. Each marked line calls the next step.</span>
      </div>
      <Scroller name={`chain ${title}`}>
        {route ? (
          <RouteChain label={route} routes={declared} flows={flows.filter((other) => other.route === route)} />
        ) : (
          <Chain name={title} />
        )}
      </Scroller>
    </>
  );
}
