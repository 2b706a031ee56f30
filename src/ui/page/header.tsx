// The bar at the top: workspace, views, search and theme.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useDiff } from "./changes/answers.ts";
import { Icon } from "./parts/icon.tsx";
import { type Address, address, linkToView } from "./state/address.ts";
import { go } from "./state/history.ts";
import { pulse } from "./state/pulse.ts";
import { switchTheme } from "./theme.ts";

const VIEWS: [string, Address["view"]][] = [
  ["Map", undefined],
  ["Files", "files"],
  ["Flows", "flows"],
  ["Changes", "changes"],
  ["Statistics", "statistics"],
];

function SearchBox(): VNode {
  const input = useRef<HTMLInputElement>(null);
  const { query = "" } = address();
  // Only another search replaces what has been typed.
  useLayoutEffect(() => {
    if (input.current) input.current.value = query;
  }, [query]);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const query = input.current?.value.trim();
    if (query) go(linkToView({ view: "search", query }));
  };
  return (
    <form id="search" onSubmit={submit}>
      <Icon name="search" />
      <input ref={input} id="query" placeholder="Search names, text, files" aria-label="Search" autocomplete="off" />
      <kbd>/</kbd>
    </form>
  );
}

export function Header({ isAlone, setAlone }: { isAlone: boolean; setAlone: (isAlone: boolean) => void }): VNode {
  const { workspace, view } = address();
  const changed = useDiff().value?.files.length ?? 0;
  return (
    <header>
      <select
        id="workspace"
        aria-label="Workspace"
        value={workspace}
        onChange={({ currentTarget }) => go(`?workspace=${encodeURIComponent(currentTarget.value)}`)}
      >
        {pulse().workspaces?.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <nav class="tabs" aria-label="Views">
        {VIEWS.map(([label, own]) => (
          <a key={label} href={linkToView({ view: own })} aria-current={own === view ? "page" : undefined}>
            {label}
            {own === "changes" && changed > 0 && <span class="count">{changed}</span>}
          </a>
        ))}
      </nav>
      <SearchBox />
      <button
        type="button"
        class="tool"
        title="Hide the lists"
        aria-pressed={isAlone}
        onClick={() => setAlone(!isAlone)}
      >
        <Icon name="panes" />
      </button>
      <button type="button" class="tool" title="Light or dark" onClick={switchTheme}>
        <Icon name="theme" />
      </button>
    </header>
  );
}
