// An answer as a model reads it best: its fields as plain lines, with places grouped by file as ripgrep groups them.
// It knows no tool, and leaves nothing out but what it has just said.
import type { Fields } from "../workspaces/live.ts";

/** The fields whose values need no name before them. */
const SELF_EVIDENT = ["name", "reason", "why", "change", "symbol"];

const isRecord = (value: unknown): value is Fields => typeof value === "object" && !Array.isArray(value) && !!value;
const isPlain = (value: unknown): boolean => [value].flat().every((item) => typeof item !== "object" || !item);
const indent = (lines: string[]): string[] => lines.map((line) => ` ${line}`);
const given = (fields: Fields): [string, unknown][] =>
  Object.entries(fields).filter(([, value]) => value !== undefined);

/** Further lines are indented, so that a user's text never passes for a field. */
function headed(head: string, text: unknown): string[] {
  const lines = String(text).split("\n");
  return lines.length === 1 ? [`${head}: ${lines[0]}`] : [`${head}:`, ...indent(indent(lines))];
}

function word(value: unknown): string {
  const text = [value].flat().join(" ") || "none";
  return /[\n\r]/.test(text) ? JSON.stringify(text) : text;
}

function phrase(entries: [string, unknown][]): string {
  const say = ([name, value]: [string, unknown]): string => {
    if (value === true) return name;
    return SELF_EVIDENT.includes(name) ? word(value) : `${name} ${word(value)}`;
  };
  return entries.map(say).join(", ");
}

interface Row {
  file?: string;
  lines?: string;
  /** What a definition is. */
  title?: string;
  source?: unknown;
  label: string;
  nested: string[];
}

function rowOf(item: Fields): Row {
  const { file, line, start_line, end_line, text, snippet, ...rest } = item;
  const row: Row = { source: text ?? (snippet || undefined), label: "", nested: [] };
  if (file !== undefined) row.file = word(file);
  if (line !== undefined) row.lines = start_line === undefined ? `${line}` : `${line} (from ${start_line})`;
  else if (start_line !== undefined)
    row.lines = end_line === undefined || end_line === start_line ? `${start_line}` : `${start_line}-${end_line}`;
  let others: Fields = rest;
  if (rest.name !== undefined && rest.kind !== undefined) {
    const { name, kind, container, signature, ...more } = rest;
    const path = container ? `${container}.${name}` : `${name}`;
    const saysAll = !container && String(signature ?? "").includes(path);
    row.title = word(saysAll ? signature : `${kind} ${path}${signature ? `, ${signature}` : ""}`);
    others = { ...more, id: more.id === `${file}:${path}` ? undefined : more.id };
  }
  const entries = given(others);
  const isNested = ([name]: [string, unknown]): boolean =>
    !isPlain(others[name.replace(/_total$/, "")] ?? others[name]);
  row.label = phrase(entries.filter((entry) => !isNested(entry)));
  row.nested = fieldLines(Object.fromEntries(entries.filter(isNested)));
  return row;
}

function rowLines({ file, lines, title, source, label, nested }: Row): string[] {
  const place = [file, lines].filter(Boolean).join(":");
  const about = [title, label].filter(Boolean).join(", ");
  if (source === undefined) return [[place, about].filter(Boolean).join(" "), ...indent(nested)];
  return [...headed(about ? `${place} (${about})` : place, source), ...indent(nested)];
}

/** The rows of one file. A label that several share stands once, above them. */
function fileLines(rows: Run<Row>): string[] {
  const { file } = rows[0];
  if (rows.length === 1 || file === undefined) return rows.flatMap(rowLines);
  const lines: string[] = [];
  for (const alike of runsOf(rows, ({ label }) => label)) {
    const shared = alike.length > 1 ? alike[0].label : "";
    const own = alike.flatMap((row) => rowLines({ ...row, file: undefined, label: shared ? "" : row.label }));
    lines.push(...(shared ? [shared, ...indent(own)] : own));
  }
  return [file, ...indent(lines)];
}

type Run<T> = [T, ...T[]];

function runsOf<T>(items: T[], keyOf: (item: T) => unknown): Run<T>[] {
  const runs: Run<T>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

function listLines(name: string, items: unknown[], total: unknown): string[] {
  const head = total === undefined ? name : `${name} (${items.length} of ${total})`;
  if (items.length === 0) return [`${head}: none`];
  if (isPlain(items) && !items.some((item) => /[,\n]/.test(String(item)))) return [`${head}: ${items.join(", ")}`];
  if (!items.every(isRecord))
    return [`${head}:`, ...indent(items.map((item) => (isPlain(item) ? word(item) : JSON.stringify(item))))];
  const [first = {}] = items;
  // Every use of a function is a call, as a rule.
  const sharesKind = items.length > 1 && !first.name && first.kind && items.every(({ kind }) => kind === first.kind);
  const rows = items.map((item) => rowOf(sharesKind ? { ...item, kind: undefined } : item));
  const lines = runsOf(rows, ({ file }) => file).flatMap(fileLines);
  return [sharesKind ? `${head}, each of kind ${first.kind}:` : `${head}:`, ...indent(lines)];
}

function fieldLines(fields: Fields): string[] {
  return given(fields).flatMap(([name, value]) => {
    if (name.endsWith("_total") && Array.isArray(fields[name.replace(/_total$/, "")])) return [];
    if (Array.isArray(value)) return listLines(name, value, fields[`${name}_total`]);
    if (!isRecord(value)) return headed(name, value ?? "none");
    if (value.file === undefined && !Object.values(value).every((inner) => typeof inner !== "object"))
      return [`${name}:`, ...indent(fieldLines(value))];
    // A summary may repeat a field that stands beside it.
    const fresh = given(value).filter(([inner, said]) => inner === "file" || fields[inner] !== said);
    const [line, ...nested] = rowLines(rowOf(Object.fromEntries(fresh)));
    return [`${name}: ${line || "none"}`, ...nested];
  });
}

export function asLines(fields: Fields): string {
  return fieldLines(fields).join("\n");
}
