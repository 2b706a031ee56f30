// A project in a string. `=== path` starts a file, and a comment `<- KIND` marks each line that input must reach.
import { expect } from "vitest";
import { project } from "./harness.js";

export function filesOf(text) {
  const parts = text.split(/^=== (.*)\n/m).slice(1);
  return Object.fromEntries(parts.flatMap((part, place) => (place % 2 ? [] : [[part, parts[place + 1]]])));
}

/** Fails on a path to any line that is not marked, too. */
export async function expectMarkedSinks(text) {
  const files = filesOf(text);
  const marked = Object.entries(files).flatMap(([file, code]) =>
    code.split("\n").flatMap((line, place) => {
      const kind = /<- (\w+)$/.exec(line)?.[1];
      return kind ? [`${kind} ${file}:${place + 1} ${line.trim()}`] : [];
    }),
  );
  const { call, close } = await project(files);
  const paths = [];
  for (let total = 1; paths.length < total; ) {
    const page = await call("inspect", { what: "taint", limit: 10, offset: paths.length });
    expect(page.isError, page.raw).toBeUndefined();
    paths.push(...page.paths);
    total = page.paths_total ?? 0;
  }
  await close();
  const lineAt = ({ file, line }) => files[file].split("\n")[line - 1].trim();
  const found = new Set(paths.map(({ sink }) => `${sink.kind} ${sink.file}:${sink.line} ${lineAt(sink)}`));
  expect([...found].sort()).toEqual(marked.sort());
}
