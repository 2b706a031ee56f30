// Lays the page out: the list that is being gone through, the inspector of one symbol, and the main pane.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ChangeList } from "./changes/list.tsx";
import { ChangedSource, Review } from "./changes/review.tsx";
import { SourcePane } from "./code/source.tsx";
import { FileTree, FrontPage } from "./files.tsx";
import { FlowList } from "./flows/list.tsx";
import { FlowPane } from "./flows/pane.tsx";
import { Header } from "./header.tsx";
import { MapList } from "./map/list.tsx";
import { MapPane } from "./map/pane.tsx";
import { Notice } from "./parts/notices.tsx";
import { SearchResults } from "./search.tsx";
import { type Address, address } from "./state/address.ts";
import { pulse, takePulse } from "./state/pulse.ts";
import { onRedraw } from "./state/redraw.ts";
import { setToken } from "./state/token.ts";
import { Statistics } from "./statistics.tsx";
import { Inspector } from "./symbol/inspector.tsx";

function panesOf({ view, file, query = "", base }: Address): { side?: VNode; main: VNode } {
  const source = file ? <SourcePane key={file} file={file} /> : undefined;
  switch (view) {
    case "files":
      return { side: <FileTree />, main: source ?? <FrontPage /> };
    case "flows":
      return { side: <FlowList />, main: source ?? <FlowPane /> };
    case "changes":
      return { side: <ChangeList key={base} />, main: file ? <ChangedSource key={file} file={file} /> : <Review /> };
    case "search":
    case "statistics": {
      const list = view === "search" ? <SearchResults key={query} query={query} /> : <Statistics />;
      return source ? { side: list, main: source } : { main: list };
    }
    default:
      return { side: <MapList />, main: source ?? <MapPane /> };
  }
}

function TokenForm(): VNode {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    setToken(String(new FormData(event.target as HTMLFormElement).get("token")));
    takePulse();
  };
  return (
    <form class="empty" onSubmit={submit}>
      <h2>This server needs its auth_token</h2>
      <p>Enter it, or open the address that the command printed.</p>
      <input name="token" type="password" aria-label="Token" autocomplete="off" />
    </form>
  );
}

export function App(): VNode | null {
  const [, setDrawn] = useState(0);
  const [isAlone, setAlone] = useState(false);
  useLayoutEffect(() => onRedraw(() => setDrawn((count) => count + 1)), []);
  const { workspaces, needsToken, error, warning } = pulse();
  const now = address();
  const subject = now.symbol ?? now.file ?? now.module ?? now.query ?? now.view ?? "map";
  useLayoutEffect(() => {
    document.title = `${subject} · ${now.workspace ?? "NakshAstraMCP"}`;
  });
  if (needsToken) return <TokenForm />;
  if (!workspaces) return error ? <Notice tone="bad">{error}</Notice> : null;
  const { side, main } = panesOf(now);
  const symbol = isAlone || now.near ? undefined : now.symbol;
  const hasSide = side !== undefined && !isAlone;
  const hasInspector = !isAlone && now.symbol !== undefined;
  return (
    <>
      <Header isAlone={isAlone} setAlone={setAlone} />
      <div id="notices" role="status">
        {error && <Notice tone="bad">{error}</Notice>}
        {warning && <Notice>{warning}</Notice>}
      </div>
      <div id="panes" key={now.workspace} data-side={hasSide || undefined} data-inspector={hasInspector || undefined}>
        {hasSide && (
          <nav id="side" data-pane aria-label="List">
            {side}
          </nav>
        )}
        {hasInspector && (
          <aside id="inspector" data-pane aria-label="Symbol">
            {symbol && <Inspector key={symbol} id={symbol} />}
          </aside>
        )}
        <main id="main" class={side ? "" : "narrow"} data-pane>
          {main}
        </main>
      </div>
    </>
  );
}
