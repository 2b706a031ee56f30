// Asks the page's server.
import type { FieldsOf, QuestionName } from "../../../answer.ts";
import { token } from "./token.ts";

/** The server answers the engine's questions, and two of its own. */
export type Replies = { [Q in QuestionName]: FieldsOf<Q> } & {
  workspaces: { workspaces: string[] };
  pulse: { stamp: string; branch?: string; warning?: string };
};
export type Arguments = Record<string, string | number | boolean | undefined>;

export class Unauthorised extends Error {}

let underWay = 0;

export function isAsking(): boolean {
  return underWay > 0;
}

export function urlOf(name: keyof Replies, args: Arguments): string {
  const given = Object.entries(args).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return `api/${name}?${new URLSearchParams(given)}`;
}

/** The answer's JSON. */
export async function fetchAnswer(url: string): Promise<string> {
  underWay++;
  try {
    const response = await fetch(url, { headers: { authorization: `Bearer ${token()}` } }).catch(() => {
      throw new Error("The server has stopped. Start it again with `nakshastramcp ui`.");
    });
    if (response.ok) return await response.text();
    const { error, cure = "" } = await response.json();
    throw new (response.status === 401 ? Unauthorised : Error)(`${error} ${cure}`.trim());
  } finally {
    underWay--;
  }
}

export async function ask<Name extends keyof Replies>(name: Name, args: Arguments = {}): Promise<Replies[Name]> {
  return JSON.parse(await fetchAnswer(urlOf(name, args)));
}
