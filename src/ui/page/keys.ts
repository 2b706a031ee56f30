// The keyboard. Rows are reached with the arrows, so that Tab goes from one pane to the next.
import { focusPane, go, goBack } from "./state/history.ts";

const PANES = ["side", "inspector", "main"];

function rowsIn(pane: Element | null): HTMLElement[] {
  return [...(pane?.querySelectorAll<HTMLElement>(".row") ?? [])].filter((row) => row.checkVisibility());
}

function moveInList(target: HTMLElement, key: string): boolean {
  const own = rowsIn(target.closest("[data-pane]"));
  const isOutside = !target.closest("[data-pane]");
  const rows = isOutside ? rowsIn(document.getElementById("side") ?? document.getElementById("main")) : own;
  const place = rows.indexOf(target);
  const ends: Record<string, number> = place < 0 ? {} : { Home: 0, End: rows.length - 1 };
  const places: Record<string, number> = { ArrowDown: place + 1, ArrowUp: place - 1, ...ends };
  const next = rows[places[key] ?? -1];
  next?.focus();
  return next !== undefined;
}

function nextPane(target: HTMLElement, step: number): void {
  const panes = PANES.filter((id) => document.getElementById(id)?.checkVisibility());
  const place = panes.indexOf(target.closest("[data-pane]")?.id ?? "");
  focusPane(panes.at((place + step) % panes.length) ?? "main");
}

/** Says whether the key was taken. */
function onKey({ key, shiftKey }: KeyboardEvent, target: HTMLElement): boolean {
  const isTyping = target.matches("input:not([type=checkbox])");
  const link = target.getAttribute("href");
  if (key === "F6") nextPane(target, shiftKey ? -1 : 1);
  else if (key === "Escape" && isTyping) focusPane(target.closest("[data-pane]")?.id ?? "main");
  else if (key === "Escape") goBack();
  else if (key === "/" && !isTyping) document.querySelector<HTMLInputElement>("#query")?.select();
  else if (key === " " && link) go(link);
  else return !target.closest("select, .cm-editor") && moveInList(target, key);
  return true;
}

export function listenToKeys(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (onKey(event, event.target as HTMLElement)) event.preventDefault();
  });
}
