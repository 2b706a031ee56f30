// Makes one answer of what several workspaces found: their hits are dealt out in turn, each with its workspace's name.
import type { Fields } from "../workspaces/live.ts";

export interface Part {
  workspace: string;
  fields: Fields;
}

interface Page {
  offset: number;
  limit?: number;
}

const LISTS = ["results", "symbols"];
const USUAL_LIMIT = 30;
const MOST_NEAR = 8;

/** Any one workspace may fill the whole page, so each is asked for all up to its end. */
export function pageOfPart({ offset, limit }: Page): Page {
  return { offset: 0, limit: offset === 0 ? limit : offset + (limit ?? USUAL_LIMIT) };
}

function itemsOf({ fields }: Part, name: string): unknown[] {
  return (fields[name] as unknown[] | undefined) ?? [];
}

function dealt(parts: Part[], name: string): unknown[] {
  const placed = parts.flatMap((part) => {
    const { workspace } = part;
    return itemsOf(part, name).map((item, place) => ({
      place,
      item: typeof item === "string" ? `${workspace}: ${item}` : { workspace, ...(item as Fields) },
    }));
  });
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}

/** The masked places in the files that are shown. */
function maskedIn(parts: Part[], shown: Fields[]): string[] {
  return parts.flatMap((part) => {
    const files = shown.filter(({ workspace }) => workspace === part.workspace).map(({ file }) => file);
    const places = (itemsOf(part, "masked") as string[]).filter((place) => files.includes(place.replace(/:\d+$/, "")));
    return places.map((place) => `${part.workspace}: ${place}`);
  });
}

function distinct(parts: Part[], name: string): unknown[] {
  return [...new Set(parts.flatMap(({ fields }) => fields[name] ?? []))];
}

/** `usualLengths` say how long a list is if the page has no limit. */
export function merged(parts: Part[], { offset, limit }: Page, usualLengths: Record<string, number> = {}): Fields {
  const answer: Fields = {};
  const shown: Fields[] = [];
  for (const name of LISTS.filter((name) => parts.some(({ fields }) => name in fields))) {
    const all = dealt(parts, name);
    const items = all.slice(offset, offset + (limit ?? usualLengths[name] ?? all.length));
    const total = parts.reduce(
      (sum, part) => sum + Number(part.fields[`${name}_total`] ?? itemsOf(part, name).length),
      0,
    );
    answer[name] = items;
    if (items.length < total) answer[`${name}_total`] = total;
    shown.push(...(items as Fields[]));
  }
  if (parts.some(({ fields }) => "reranked" in fields)) answer.reranked = parts.every(({ fields }) => fields.reranked);
  const types = distinct(parts, "type");
  if (types.length === 1 && shown.length === 1) answer.type = types[0];
  if (parts.every(({ fields }) => fields.status)) {
    answer.status = distinct(parts, "status").includes("indexing") ? "indexing" : "not_found";
    answer.near = distinct(parts, "near").slice(0, MOST_NEAR);
  }
  const masked = maskedIn(parts, shown);
  if (masked.length > 0) answer.masked = masked;
  const notes = distinct(parts, "note");
  if (notes.length > 0) answer.note = notes.join(" ");
  return answer;
}
