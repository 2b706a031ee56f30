// Says what an answer says besides its rows: errors, warnings, notes, and that it has not come yet.
import type { ComponentChildren, VNode } from "preact";
import { type Asked, isLoading } from "../state/answers.ts";
import { pulse } from "../state/pulse.ts";

type Remarks = { warning?: string | null; note?: string; masked?: string[] };

export function Notice({ tone = "doubt", children }: { tone?: "doubt" | "bad"; children: ComponentChildren }): VNode {
  return <p class={`notice ${tone}`}>{children}</p>;
}

export function Aside({ children }: { children: ComponentChildren }): VNode {
  return <p class="aside">{children}</p>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

function distinct(texts: (string | null | undefined)[]): string[] {
  return [...new Set(texts)].filter((text): text is string => Boolean(text));
}

/** What is said at the top of the page is not repeated. */
export function Remarks({ of }: { of: Asked<Remarks>[] }): VNode {
  const everywhere = pulse();
  const fields: Remarks[] = of.map(({ value, miss }) => value ?? miss ?? {});
  const errors = distinct(of.map(({ error }) => error)).filter((error) => error !== everywhere.error);
  const warnings = distinct(fields.map(({ warning }) => warning?.replace(everywhere.warning ?? "", "").trim()));
  const masked = distinct(fields.flatMap(({ masked }) => masked ?? []));
  return (
    <>
      {errors.map((error) => (
        <Notice key={error} tone="bad">
          {error}
        </Notice>
      ))}
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      {distinct(fields.map(({ note }) => note)).map((note) => (
        <Aside key={note}>{note}</Aside>
      ))}
      {masked.length > 0 && <Aside>Secrets are masked at {masked.join(", ")}.</Aside>}
      {of.some(isLoading) && <p class="loading">Loading…</p>}
    </>
  );
}
