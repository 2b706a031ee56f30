// Chooses how a file is highlighted: by its extension, else by the language that the engine reads it as.
import { cppLanguage } from "@codemirror/lang-cpp";
import { cssLanguage } from "@codemirror/lang-css";
import { goLanguage } from "@codemirror/lang-go";
import { html } from "@codemirror/lang-html";
import { javaLanguage } from "@codemirror/lang-java";
import { jsxLanguage, tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { markdownLanguage } from "@codemirror/lang-markdown";
import { php } from "@codemirror/lang-php";
import { pythonLanguage } from "@codemirror/lang-python";
import { rustLanguage } from "@codemirror/lang-rust";
import { type Language, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { csharp, dart, kotlin, scala } from "@codemirror/legacy-modes/mode/clike";
import { dockerFile } from "@codemirror/legacy-modes/mode/dockerfile";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { protobuf } from "@codemirror/legacy-modes/mode/protobuf";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { standardSQL } from "@codemirror/legacy-modes/mode/sql";
import { swift } from "@codemirror/legacy-modes/mode/swift";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import { elixirLanguage } from "codemirror-lang-elixir";
import { hclLanguage } from "codemirror-lang-hcl";

const streamed = (parser: StreamParser<unknown>): Language => StreamLanguage.define(parser);

const MODES: [string, Language][] = [
  ["javascript js jsx mjs cjs", jsxLanguage],
  ["typescript ts mts cts", typescriptLanguage],
  ["tsx", tsxLanguage],
  ["python py pyi", pythonLanguage],
  ["go", goLanguage],
  ["rust rs", rustLanguage],
  ["java", javaLanguage],
  ["c cpp h", cppLanguage],
  ["php", php().language],
  ["html htm vue svelte erb jinja twig angular gotemplate razor thymeleaf", html().language],
  ["css scss less", cssLanguage],
  ["md markdown mdx", markdownLanguage],
  ["elixir ex exs", elixirLanguage],
  ["terraform hcl tf tfvars", hclLanguage],
  ["csharp cs", streamed(csharp)],
  ["kotlin kt kts", streamed(kotlin)],
  ["scala sbt", streamed(scala)],
  ["dart", streamed(dart)],
  ["swift", streamed(swift)],
  ["ruby rb", streamed(ruby)],
  ["lua", streamed(lua)],
  ["bash sh zsh bats", streamed(shell)],
  ["sql", streamed(standardSQL)],
  ["protobuf proto", streamed(protobuf)],
  ["json jsonc ipynb", streamed(json)],
  ["yaml yml", streamed(yaml)],
  ["toml", streamed(toml)],
  ["xml svg csproj", streamed(xml)],
  ["dockerfile", streamed(dockerFile)],
];

/** The colours are in `styles/code.css`. */
const CLASSES = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: "keyword" },
  { tag: [tags.string, tags.regexp, tags.url, tags.monospace], class: "string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape, tags.attributeName], class: "literal" },
  { tag: [tags.comment, tags.meta], class: "comment" },
  { tag: [tags.typeName, tags.className, tags.namespace], class: "type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.macroName], class: "function" },
  { tag: [tags.function(tags.definition(tags.variableName))], class: "function" },
  { tag: [tags.heading, tags.strong], class: "strong" },
]);

export function highlighting(path: string, language?: string): Extension {
  const named = (name = ""): Language | undefined => MODES.find(([names]) => names.split(" ").includes(name))?.[1];
  const mode = named(path.toLowerCase().split(/[./]/).at(-1)) ?? named(language);
  return mode ? [mode, syntaxHighlighting(CLASSES)] : [];
}
