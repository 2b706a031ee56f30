// Moves between addresses. Going back brings back the scroll positions, the cursor and the focus.
import { isAsking } from "./api.ts";
import { redraw } from "./redraw.ts";

const FOCUSABLE = "a, button, input, select, summary, .cm-content";
/** The frames without a request after which the page counts as drawn. */
const QUIET_FRAMES = 10;

interface Entry {
  id: number;
  /** How many of our entries are before it. */
  depth: number;
}

export interface Memory {
  scrolls?: Map<string, [number, number]>;
  focus?: { pane: string; name: string };
  cursor?: number;
}

const memories = new Map<number, Memory>();
let entry: Entry;
let moves = 0;
let jumps = 0;
let hasReturned = false;

/** What is remembered of the present entry. */
export function memory(): Memory {
  if (!memories.has(entry.id)) memories.set(entry.id, {});
  return memories.get(entry.id) as Memory;
}

/** Whether this entry was come back to, and its positions are still being restored. */
export function isReturning(): boolean {
  return hasReturned;
}

/** Grows when a link to the present address is followed, which should show its line again. */
export function jumpCount(): number {
  return jumps;
}

function scrollers(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("[data-scroll]")];
}

function nameOf(element: Element): string {
  if (element.matches(".cm-content")) return "code";
  return element.id || (element.getAttribute("href") ?? element.textContent);
}

function remember(): void {
  const focused = document.activeElement;
  const pane = focused?.closest("[data-pane]")?.id;
  memory().focus = focused && pane ? { pane, name: nameOf(focused) } : undefined;
  memory().scrolls = new Map(scrollers().map((box) => [box.dataset.scroll ?? "", [box.scrollLeft, box.scrollTop]]));
}

export function focusPane(id: string): void {
  const pane = document.getElementById(id);
  const best = [".whole .cm-content", "[aria-current].row", "[data-scroll]"].map((part) => pane?.querySelector(part));
  (best.find(Boolean) as HTMLElement | undefined)?.focus({ preventScroll: true });
}

function restore(): void {
  const { scrolls, focus } = memory();
  for (const box of scrollers()) {
    const position = scrolls?.get(box.dataset.scroll ?? "");
    if (position) box.scrollTo(...position);
  }
  if (!focus) return;
  const candidates = document.getElementById(focus.pane)?.querySelectorAll<HTMLElement>(FOCUSABLE) ?? [];
  [...candidates].find((element) => nameOf(element) === focus.name)?.focus({ preventScroll: true });
}

/** Runs `step` in each frame until the answers have come and are drawn, or the user does something. */
function settle(step?: () => void): void {
  const move = ++moves;
  let quiet = 0;
  const frame = (): void => {
    if (move !== moves) return;
    step?.();
    if (document.activeElement === document.body) focusPane("main");
    quiet = isAsking() ? 0 : quiet + 1;
    if (quiet < QUIET_FRAMES) requestAnimationFrame(frame);
    else hasReturned = false;
  };
  requestAnimationFrame(frame);
}

/** With `focused`, the keyboard goes to that pane. */
export function go(link: string, how: "push" | "replace" = "push", focused?: string): void {
  if (how === "replace") {
    history.replaceState(entry, "", link);
  } else {
    if (new URL(link, location.href).search === location.search) {
      jumps++;
    } else {
      remember();
      entry = { id: Math.random(), depth: entry.depth + 1 };
      history.pushState(entry, "", link);
    }
    hasReturned = false;
    settle(focused ? () => focusPane(focused) : undefined);
  }
  redraw();
}

/** It never leaves the page. */
export function goBack(): void {
  if (entry.depth > 0) history.back();
}

function onClick(event: MouseEvent): void {
  const anchor = (event.target as Element).closest("a");
  const link = anchor?.getAttribute("href");
  if (!link?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // A drag that selects code ends in a click too.
  if (anchor?.closest(".cm-content") && getSelection()?.isCollapsed === false) return;
  const isByKeyboard = event.detail === 0;
  go(link, "push", isByKeyboard && new URLSearchParams(link).has("file") ? "main" : undefined);
}

export function startHistory(): void {
  entry = history.state ?? { id: Math.random(), depth: 0 };
  history.replaceState(entry, "");
  addEventListener("click", onClick);
  addEventListener("popstate", ({ state }) => {
    remember();
    entry = state ?? { id: Math.random(), depth: entry.depth + 1 };
    hasReturned = memory().scrolls !== undefined;
    redraw();
    settle(restore);
  });
  const stopSettling = (): void => {
    moves++;
    hasReturned = false;
  };
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stopSettling, { capture: true });
}
