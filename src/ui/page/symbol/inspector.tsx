// The pane about one symbol or file.
import type { VNode } from "preact";
import { Icon } from "../parts/icon.tsx";
import { Aside, Remarks } from "../parts/notices.tsx";
import { Kind, Scroller, Symbols } from "../parts/rows.tsx";
import { address, labelOf, linkTo, linkToSymbol, NO_SYMBOL } from "../state/address.ts";
import { useAnswer, useLimit } from "../state/answers.ts";
import { Blast } from "./blast.tsx";
import { Links } from "./links.tsx";

export function Inspector({ id }: { id: string }): VNode {
  const [limit, more] = useLimit(200);
  const asked = useAnswer("context", { uid: id, limit });
  const { value, miss } = asked;
  const { panel } = address();
  return (
    <>
      <div class="bar">
        {value && <Kind kind={value.symbol.kind} />}
        <h2 title={id}>{value && <a href={linkToSymbol(value.symbol, { panel })}>{labelOf(value.symbol)}</a>}</h2>
        <span class="spacer" />
        <a class="tool" href={linkTo(NO_SYMBOL)} title="Close the symbol">
          <Icon name="close" />
        </a>
      </div>
      <nav class="tabs" aria-label="About the symbol">
        <a href={linkTo({ panel: undefined })} aria-current={panel ? undefined : "page"}>
          Uses
        </a>
        <a href={linkTo({ panel: "blast" })} aria-current={panel ? "page" : undefined}>
          Blast radius
        </a>
      </nav>
      <Scroller name={`${panel} ${id}`}>
        {!value && <Remarks of={[asked]} />}
        {miss && "near" in miss && <Aside>{id} is not in the index. It may have been renamed or removed.</Aside>}
        {miss && "candidates" in miss && (
          <Symbols title="It may be" items={miss.candidates} total={miss.candidates_total} />
        )}
        {value && (panel ? <Blast id={id} /> : <Links context={value} limit={limit} more={more} />)}
      </Scroller>
    </>
  );
}
