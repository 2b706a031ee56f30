// What the page shows. It lives in the address, so a view can be reloaded, shared, and gone back to.
export type View = Partial<
  Record<"workspace" | "module" | "file" | "symbol" | "panel" | "query" | "rerank" | "theme", string>
>;

export function currentView(): View {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** A key that is set to `undefined` leaves the view. */
export function go(changes: View, replaces = false): void {
  const entries = Object.entries({ ...currentView(), ...changes }).filter((entry): entry is [string, string] =>
    Boolean(entry[1]),
  );
  history[replaces ? "replaceState" : "pushState"](null, "", `?${new URLSearchParams(entries)}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const NOWHERE: View = { module: undefined, file: undefined, symbol: undefined };
