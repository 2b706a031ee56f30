import { currentView } from "./view.ts";

export interface Place {
  file: string;
  name?: string;
  container?: string;
  kind?: string;
  id?: string;
  line?: number;
  start_line?: number;
  end_line?: number;
}

if (location.hash) {
  sessionStorage.setItem("token", decodeURIComponent(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname + location.search);
}

export async function ask<T>(
  name: string,
  args: Record<string, unknown> = {},
): Promise<T & { status?: string; warning?: string }> {
  const given = Object.entries({ repo: currentView().workspace, ...args }).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
  const headers = { authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` };
  const response = await fetch(`api/${name}?${new URLSearchParams(given)}`, { headers }).catch(() => {
    throw new Error("The server has stopped. Start it again with `nakshastramcp ui`.");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(`${body.error} ${body.cure ?? ""}`);
  return body;
}
