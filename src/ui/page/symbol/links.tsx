// Who uses a symbol, line by line, and what it uses.
import type { VNode } from "preact";
import { type Found, listIn, listNames } from "../../../answer.ts";
import type { Linked, Lists, References } from "../../../generated/core.ts";
import { Aside, Remarks } from "../parts/notices.tsx";
import { Flows } from "../parts/reached.tsx";
import { Lines, Symbols } from "../parts/rows.tsx";
import { count, titleOf } from "../parts/wording.ts";
import { useAnswer } from "../state/answers.ts";

const INCOMING: Record<string, string> = {
  extends: "Extended by",
  implements: "Implemented by",
  method_overrides: "Overridden by",
  method_implements: "Implemented by",
};
/** The list of uses has these, with their lines. */
const LISTED_AS_USES = ["calls", "uses", "accesses", "imports", "fetches"];
const OUTGOING: Record<string, string> = {
  uses: "Types that it uses",
  accesses: "Reads or writes",
  method_overrides: "Overrides",
  method_implements: "Implements",
  fetches: "Requests over HTTP",
  has_method: "Methods",
  has_property: "Fields",
};

function Certainty({ references }: { references: References }): VNode {
  const { complete, ruled_out, references: proven } = references;
  const verdict = proven.length > 0 ? "These are all its uses." : "Nothing in this workspace uses it.";
  return (
    <Aside>
      {complete ? verdict : "It may have more uses than are proven."}
      {ruled_out > 0 &&
        ` ${count(ruled_out, "other use")} of the name ${ruled_out === 1 ? "means" : "mean"} something else.`}
    </Aside>
  );
}

export function Links({
  context,
  limit,
  more,
}: {
  context: Found<"context">;
  limit: number;
  more?: () => void;
}): VNode {
  const { symbol, incoming, outgoing, processes, processes_total } = context;
  const isFile = symbol.kind === "file";
  const references = useAnswer(
    "find_references",
    isFile || symbol.package ? undefined : { symbol_name: symbol.id, limit },
  );
  const ofFile = useAnswer("uses", isFile ? { to: symbol.id, limit } : undefined);
  const found = references.value;
  const linked = (lists: Lists<Linked>, name: string, title: string): VNode => {
    const [items, total] = listIn(lists, name);
    return <Symbols key={name} title={title} items={items} total={total} more={more} />;
  };
  return (
    <>
      {symbol.doc && (
        <p class="doc brief" title={symbol.doc}>
          {symbol.doc}
        </p>
      )}
      {symbol.package && <Aside>The library {symbol.package} declares it.</Aside>}
      <Remarks of={symbol.package ? [{ value: context }] : [{ value: context }, isFile ? ofFile : references]} />
      {listNames(incoming)
        .filter((name) => !LISTED_AS_USES.includes(name))
        .map((name) => linked(incoming, name, INCOMING[name] ?? `${titleOf(name)} from`))}
      <Lines
        title="Uses"
        match={symbol.name}
        items={found?.references ?? ofFile.value?.uses}
        total={found?.references_total ?? ofFile.value?.uses_total}
        more={more}
      />
      <Lines
        title="Possible uses"
        match={symbol.name}
        tone="doubt"
        items={found?.possible}
        total={found?.possible_total}
        more={more}
      />
      {found && <Certainty references={found} />}
      {listNames(outgoing)
        .sort((a, b) => Number(b === "calls") - Number(a === "calls"))
        .map((name) => (
          <div key={name}>{linked(outgoing, name, OUTGOING[name] ?? titleOf(name))}</div>
        ))}
      <Flows items={processes} total={processes_total} more={more} />
    </>
  );
}
