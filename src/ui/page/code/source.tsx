// A whole file in the main pane, open at the line that the address names.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Source } from "../../../generated/core.ts";
import { Icon } from "../parts/icon.tsx";
import { Empty, Notice, Remarks } from "../parts/notices.tsx";
import { count, folderOf, nameInPath } from "../parts/wording.ts";
import { address, linkTo, linkToSymbol, NO_FILE } from "../state/address.ts";
import { type Asked, useAnswer } from "../state/answers.ts";
import { go, isReturning, jumpCount, memory } from "../state/history.ts";
import { setMarkedLine } from "../state/marked.ts";
import { Code } from "./code.tsx";
import type { Editor } from "./editor.ts";
import type { Note } from "./notes.ts";
import { lastingPlace, markedLine, pathOf } from "./place.ts";

/** With `compares`, it comes with what the file was at the base of the change. */
export function useSource(path: string | undefined, compares = false): Asked<Source & { warning?: string }> {
  const base_ref = compares ? address().base : undefined;
  return useAnswer("source", path === undefined ? undefined : { path, compares: compares || undefined, base_ref });
}

function WholeFile({ source, notes }: { source: Source; notes?: Note[] }): VNode {
  const editor = useRef<Editor | null>(null);
  const now = address();
  const line = markedLine(source, now);
  const lasting = lastingPlace(source, now);
  useLayoutEffect(() => {
    setMarkedLine(line);
    if (lasting) go(linkTo(lasting), "replace");
  });
  useLayoutEffect(() => {
    const view = editor.current?.view;
    if (!view) return;
    view.scrollDOM.dataset.scroll = `source ${source.file}`;
    const noteCursor = (): void => {
      memory().cursor = view.state.selection.main.head;
    };
    for (const type of ["keyup", "pointerup"]) view.dom.addEventListener(type, noteCursor);
  }, []);
  // An edit may move the line, but only a step of the reader's scrolls to it.
  useLayoutEffect(() => {
    const view = editor.current?.view;
    const firstChanged = source.earlier?.hunks[0]?.[2];
    const wanted = line ?? (firstChanged === undefined ? undefined : firstChanged + 1);
    if (view && isReturning()) {
      view.dispatch({ selection: { anchor: Math.min(memory().cursor ?? 0, view.state.doc.length) } });
    } else if (wanted !== undefined) {
      editor.current?.reveal(wanted);
      memory().cursor = view?.state.selection.main.head;
    }
  }, [now.at, now.offset, now.line, now.was, now.test, jumpCount()]);
  return (
    <>
      {now.at && line === undefined && <Notice>{now.at} is no longer in this file.</Notice>}
      <Code handle={editor} source={source} notes={notes} marked={line === undefined ? [] : [line]} />
    </>
  );
}

function Outline({ source: { symbols } }: { source: Source }): VNode {
  const open = (path: string): void => {
    const symbol = symbols.find((symbol) => pathOf(symbol) === path);
    if (symbol) go(linkToSymbol(symbol));
  };
  return (
    <select
      aria-label="Go to a symbol"
      value={symbols.map(pathOf).find((path) => path === address().at) ?? ""}
      onChange={(event) => open(event.currentTarget.value)}
    >
      <option value="">{count(symbols.length, "symbol")}</option>
      {symbols.map((symbol) => (
        <option key={symbol.id}>{pathOf(symbol)}</option>
      ))}
    </select>
  );
}

export function SourcePane({ file, compares, notes }: { file: string; compares?: boolean; notes?: Note[] }): VNode {
  const asked = useSource(file, compares);
  const { value, miss } = asked;
  const near = miss && "near" in miss && miss.near.length > 0 ? `Near it: ${miss.near.join(", ")}.` : undefined;
  const masked = value?.masked_lines.length ?? 0;
  return (
    <>
      <div class="bar">
        <h2 class="path" title={file}>
          {folderOf(file) && <span class="folder">{folderOf(file)}/</span>}
          <a href={linkTo({ symbol: file, panel: undefined })} title="Show what uses this file">
            {nameInPath(file)}
          </a>
        </h2>
        {value && value.symbols.length > 0 && <Outline source={value} />}
        <span class="spacer" />
        {masked > 0 && <span class="badge">{count(masked, "secret")} masked</span>}
        {address().file && (
          <a class="tool" href={linkTo(NO_FILE)} title="Close the file">
            <Icon name="close" />
          </a>
        )}
      </div>
      <Remarks of={[asked]} />
      {miss && <Empty title="There is no such file">{near}</Empty>}
      {value && <WholeFile source={value} notes={notes} />}
    </>
  );
}
