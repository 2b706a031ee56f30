// Lists and their rows. A list that is cut says so, and offers the rest.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Definition } from "../../../generated/core.ts";
import { address, labelOf, linkToLine, linkToSymbol } from "../state/address.ts";
import { isReturning } from "../state/history.ts";
import { isMarked } from "../state/marked.ts";
import { Icon } from "./icon.tsx";
import { Aside } from "./notices.tsx";
import { folderOf, nameInPath, number } from "./wording.ts";

const FIRST_ROWS = 200;

export type Tone = "bad" | "doubt" | "good";

/** A pane's scrolling part. Its position is remembered under `name`, and starts anew when that changes. */
export function Scroller({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it is the one stop of Tab for all its rows.
    <div key={name} class="scroller" data-scroll={name} tabIndex={0}>
      {children}
    </div>
  );
}

export interface Paged<T> {
  items?: T[];
  /** If the answer has more than it gave. */
  total?: number;
  /** Asks for a longer answer. */
  more?: () => void;
}

type RowsProps<T> = Paged<T> & { children: (item: T, previous?: T) => ComponentChildren };

export function Rows<T>({ items = [], total = items.length, more, children }: RowsProps<T>): VNode {
  const [most, setMost] = useState(FIRST_ROWS);
  const shown = items.slice(0, most);
  const showMore = (): void => {
    if (items.length <= most) more?.();
    setMost(Math.max(most, shown.length * 5));
  };
  const cut = `${number(shown.length)} of ${number(total)}`;
  const hasMore = items.length > most || more !== undefined;
  return (
    <>
      {shown.map((item, place) => children(item, shown[place - 1]))}
      {shown.length < total && !hasMore && <Aside>These are the first {cut}.</Aside>}
      {shown.length < total && hasMore && (
        <button type="button" class="row more" tabIndex={-1} onClick={showMore}>
          Show more <span class="detail">{cut}</span>
        </button>
      )}
    </>
  );
}

export interface Titled {
  title: string;
  tone?: Tone;
  /** What its rows have in common. */
  hint?: string;
  isClosed?: boolean;
}

/** Nothing, if it has no rows. */
export function Section<T>({ title, tone, hint, isClosed, ...rows }: Titled & RowsProps<T>): VNode | null {
  const total = rows.total ?? rows.items?.length ?? 0;
  if (total === 0) return null;
  return (
    <details class="section" open={!isClosed} data-title={title}>
      <summary class="row" tabIndex={-1}>
        <Icon name="chevron" />
        <h3>{title}</h3>
        <span class={`count ${tone ?? ""}`}>{number(total)}</span>
      </summary>
      {hint && <Aside>{hint}</Aside>}
      <Rows {...rows} />
    </details>
  );
}

interface RowProps {
  link: string;
  lead?: ComponentChildren;
  label: ComponentChildren;
  detail?: ComponentChildren;
  /** A second line, which wraps. */
  below?: ComponentChildren;
  title?: string;
  isCurrent?: boolean;
}

export function Row({ link, lead, label, detail, below, title, isCurrent }: RowProps): VNode {
  const row = useRef<HTMLAnchorElement>(null);
  // In the list at the side, what is opened from elsewhere comes into view.
  useEffect(() => {
    if (isCurrent && !isReturning() && row.current?.closest("#side")) row.current.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <a ref={row} class="row" href={link} title={title} tabIndex={-1} aria-current={isCurrent || undefined}>
      {lead}
      <span class="label">{label}</span>
      <span class="detail">{detail}</span>
      {below && <span class="below">{below}</span>}
    </a>
  );
}

export function Kind({ kind }: { kind: string }): VNode {
  return <span class="kind" data-kind={kind} data-letter={kind.charAt(0)} title={kind} />;
}

type SymbolRowProps = { symbol: Definition & { id?: string } } & Partial<RowProps>;

export function SymbolRow({ symbol, ...rest }: SymbolRowProps): VNode {
  const { id, kind, file, start_line } = symbol;
  return (
    <Row
      link={linkToSymbol(symbol)}
      lead={<Kind kind={kind} />}
      label={
        <span class="qualified">
          {symbol.container && <span class="outer">{symbol.container}.</span>}
          <span>{symbol.name}</span>
        </span>
      }
      detail={nameInPath(file)}
      title={`${labelOf(symbol)} · ${file}:${start_line}`}
      isCurrent={id !== undefined && id === address().symbol}
      {...rest}
    />
  );
}

export function Path({ path }: { path: string }): VNode {
  return (
    <>
      {nameInPath(path)} <span class="folder">{folderOf(path)}</span>
    </>
  );
}

export function FileRow({ file, ...rest }: { file: string } & Partial<RowProps>): VNode {
  const isCurrent = address().file === file;
  return <Row link={linkToLine(file)} label={<Path path={file} />} title={file} isCurrent={isCurrent} {...rest} />;
}

/** A use, a break or a hit. */
export interface Line {
  file: string;
  line: number;
  text?: string;
  in?: string;
  why?: string;
  guess?: boolean;
}

/** Where there is little room, what comes before the match gives way first. */
function withMatch(text: string, match: string): ComponentChildren {
  const at = text.includes(match) ? text.indexOf(match) : text.toLowerCase().indexOf(match.toLowerCase());
  if (at < 0 || !match) return <span>{text}</span>;
  return (
    <>
      <span class="before">{text.slice(0, at).trimStart()}</span>
      <mark>{text.slice(at, at + match.length)}</mark>
      <span class="after">{text.slice(at + match.length)}</span>
    </>
  );
}

interface LineRowProps {
  site: Line;
  previous?: Pick<Line, "file"> & Partial<Line>;
  /** The name or text for which it is listed. */
  match?: string;
}

export function LineRow({ site, previous, match = "" }: LineRowProps): VNode | null {
  const { file, line, text, why, guess } = site;
  // A line with several uses is listed once.
  if (previous?.file === file && previous.line === line && previous.why === why && previous.guess === guess)
    return null;
  return (
    <>
      {previous?.file !== file && (
        <div class="group" title={file}>
          <Path path={file} />
        </div>
      )}
      <a
        class="row line"
        href={linkToLine(file, line)}
        title={`${file}:${line}${site.in ? ` in ${site.in}` : ""}`}
        tabIndex={-1}
        aria-current={isMarked(file, line) || undefined}
      >
        <span class="number">{line}</span>
        <code class="label">{withMatch(text?.trim() ?? site.in ?? "", match)}</code>
        {(why || guess) && <span class="below">{why ?? "a guess: only the build can tell"}</span>}
      </a>
    </>
  );
}

export function Lines({ match, ...props }: Titled & Paged<Line> & { match?: string }): VNode {
  return <Section {...props}>{(site, previous) => <LineRow site={site} previous={previous} match={match} />}</Section>;
}

export function Symbols(props: Titled & Paged<Definition>): VNode {
  return <Section {...props}>{(symbol) => <SymbolRow symbol={symbol} />}</Section>;
}
