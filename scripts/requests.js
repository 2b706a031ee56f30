// Writes the engine's `Request` from the tool table. With --check it fails if that is out of date.
import { emit, load } from "./declarations.js";

/** @typedef {import("../src/tools/tool.ts").Parameter} Parameter */
/** @typedef {import("../src/tools/questions.ts").Question} Question */

const { toolsOf, QUESTIONS, SHELL_PARAMETERS, PAGING } = await load(
  ["table", "questions", "tool"].map((name) => `export * from "./src/tools/${name}.ts";`).join(""),
);
const TYPES = { string: "String", integer: "usize", number: "f64", boolean: "bool", array: "Vec<String>" };
const TRAITS = ["searches", "surveys", "restsOnLinks"];

const snake = (/** @type {string} */ name) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
const pascal = (/** @type {string} */ name) => name.replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase());
const indented = (/** @type {string[]} */ lines) => lines.map((line) => `    ${line}`);
const block = (/** @type {string} */ head, /** @type {string[]} */ lines) =>
  lines.length > 0 ? [`${head} {`, ...indented(lines), "}"] : [`${head} {}`];

/**
 * Those that reach the question's own struct. The page is read apart, unless it has a default.
 * @param {string} name
 * @param {Question} question
 * @returns {[string, Parameter][]}
 */
function parametersOf(name, question) {
  const tool = toolsOf("mikk").find((tool) => tool.name === name);
  return Object.entries({ ...tool?.parameters, ...question.parameters }).filter(
    ([key, parameter]) => !SHELL_PARAMETERS.includes(key) && !(key in PAGING && parameter.default === undefined),
  );
}

/**
 * A struct's field, and the items that it needs.
 * @param {string} question
 * @param {string} key
 * @param {Parameter} parameter
 */
function field(question, key, parameter) {
  const items = [];
  const attributes = snake(key) === key ? [] : [`rename = "${key}"`];
  let type = TYPES[parameter.type];
  let fallback = JSON.stringify(parameter.default);
  if (parameter.enum) {
    type = pascal(question) + pascal(key);
    fallback = `${type}::${pascal(String(parameter.default))}`;
    items.push([
      "#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]",
      '#[serde(rename_all = "snake_case")]',
      ...block(
        `pub enum ${type}`,
        parameter.enum.map((option) => `${pascal(option)},`),
      ),
    ]);
  } else if (parameter.type === "string") {
    fallback += ".to_owned()";
  }
  if (parameter.default) {
    const name = `${question}_${snake(key)}`;
    attributes.push(`default = "${name}"`);
    items.push(block(`fn ${name}() -> ${type}`, [fallback]));
  } else if (!parameter.required) {
    const isEmptyByDefault = parameter.default !== undefined || ["boolean", "array"].includes(parameter.type);
    if (isEmptyByDefault && !parameter.isFilter) attributes.push("default");
    else type = `Option<${type}>`;
  }
  const lines = [
    ...(parameter.description ? [`/// ${parameter.description}`] : []),
    ...(attributes.length > 0 ? [`#[serde(${attributes.join(", ")})]`] : []),
    `pub ${snake(key)}: ${type},`,
  ];
  return { lines, items };
}

const names = Object.keys(QUESTIONS);
const predicate = (/** @type {string} */ trait) => {
  const variants = names.filter((name) => QUESTIONS[name][trait]).map((name) => `Request::${pascal(name)}(_)`);
  return block(`pub fn ${snake(trait)}(&self) -> bool`, [`matches!(self, ${variants.join(" | ")})`]);
};
const items = [
  ["//! Written by `npm run generate` from `src/tools/`. Change the declarations there, not this file."],
  ["use serde::{Deserialize, Serialize};"],
  [
    "#[derive(Clone, Deserialize)]",
    '#[serde(tag = "question", content = "arguments", rename_all = "snake_case")]',
    ...block(
      "pub enum Request",
      names.map((name) => `${pascal(name)}(${pascal(name)}),`),
    ),
  ],
  block("impl Request", TRAITS.flatMap(predicate)),
];
for (const name of names) {
  const fields = parametersOf(name, QUESTIONS[name]).map(([key, parameter]) => field(name, key, parameter));
  const lines = fields.flatMap(({ lines }) => lines);
  items.push(["#[derive(Clone, Deserialize)]", ...block(`pub struct ${pascal(name)}`, lines)]);
  items.push(...fields.flatMap(({ items }) => items));
}
emit("crates/api/src/requests.rs", `${items.map((lines) => lines.join("\n")).join("\n\n")}\n`, "npm run generate");
