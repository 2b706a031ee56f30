// What the page shows. It lives in the address, so a view can be reloaded, shared, and gone back to.
import type { Definition } from "../../../generated/core.ts";

export interface Address {
  workspace?: string;
  /** The map, if it is left out. */
  view?: "files" | "flows" | "changes" | "search" | "statistics";
  module?: string;
  /** The map is of the files that are in no module. */
  unplaced?: "yes";
  /** The ends of the edge whose uses are listed. */
  from?: string;
  to?: string;
  flow?: string;
  route?: string;
  base?: string;
  query?: string;
  rerank?: "off";
  /** The file whose source is open. */
  file?: string;
  /** The marked line is `offset` lines below the name of this symbol. */
  at?: string;
  offset?: string;
  /** The id of the symbol that the inspector is about. */
  symbol?: string;
  panel?: "blast";
  /** This and the next three come from answers, and give way to `at` once the file is read. */
  line?: string;
  /** The first line of `at`, which tells namesakes apart. */
  near?: string;
  /** A line of the file before its change. */
  was?: string;
  /** A test, which may be a function or only a title. */
  test?: string;
}

export const NO_MARK: Address = {
  at: undefined,
  offset: undefined,
  line: undefined,
  near: undefined,
  was: undefined,
  test: undefined,
};
export const NO_SYMBOL: Address = { symbol: undefined, panel: undefined };
export const NO_FILE: Address = { ...NO_MARK, ...NO_SYMBOL, file: undefined };

export function address(): Address {
  return Object.fromEntries(new URLSearchParams(location.search));
}

function written(parts: Address): string {
  const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
  return `?${String(query).replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

/** The present address with some changes. A key that is set to `undefined` leaves it. */
export function linkTo(changes: Address): string {
  return written({ ...address(), ...changes });
}

/** Keeps only what holds for every view. */
export function linkToView(parts: Address): string {
  const { workspace, base, rerank } = address();
  return written({ workspace, base, rerank, ...parts });
}

/** The inspector stays, so that its rows can be gone through one by one. */
export function linkToLine(file: string, line?: number): string {
  return linkTo({ ...NO_MARK, file, line: line?.toString() });
}

export function labelOf({ container, name }: Pick<Definition, "container" | "name">): string {
  return container ? `${container}.${name}` : name;
}

export function linkToSymbol(symbol: Definition & { id?: string }, more: Address = {}): string {
  const { id, file, kind, start_line } = symbol;
  if (kind === "file") return linkTo({ ...NO_FILE, file, symbol: file, ...more });
  const at = id ? id.slice(file.length + 1) : labelOf(symbol);
  return linkTo({ ...NO_FILE, file, at, symbol: `${file}:${at}`, near: id ? undefined : String(start_line), ...more });
}
