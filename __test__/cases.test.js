// Tiny projects, model-written, each a kind of fault that tools of this kind are known for.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT, read, repository, User } from "./harness.js";

test.each(readdirSync(`${ROOT}/__test__/cases`))("%s", (name) => {
  const {
    files,
    symbols = [],
    calls = [],
    not_calls = [],
    not_indexed = [],
  } = JSON.parse(read(ROOT, "__test__/cases", name));
  const { nodes, edges } = new User().graph(repository(files));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const defines = (node, name, place) => {
    const [, file, line] = /(.*):(\d+)$/.exec(place);
    return node.name === name && node.file === file && node.start_line <= line && line <= node.end_line;
  };
  const isLinked = ({ from, to, name }) =>
    edges.some(
      ({ type, source, target, lines }) =>
        type === "CALLS" &&
        defines(byId.get(target), name, to) &&
        lines.some((line) => `${byId.get(source).file}:${line}` === from),
    );
  expect(
    symbols.filter(({ name, file, line }) => !nodes.some((node) => defines(node, name, `${file}:${line}`))),
  ).toEqual([]);
  expect(calls.filter((call) => !isLinked(call))).toEqual([]);
  expect(not_calls.filter(isLinked)).toEqual([]);
  expect(not_indexed.filter((file) => nodes.some((node) => node.file === file))).toEqual([]);
});
