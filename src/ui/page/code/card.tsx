// A file's part in a long column of them. It is read and drawn only once it comes near the view.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Source } from "../../../generated/core.ts";
import { Aside, Remarks } from "../parts/notices.tsx";
import { Code } from "./code.tsx";
import type { Shown } from "./editor.ts";
import { useSource } from "./source.tsx";

const USUAL_HEIGHT = 240;
/** So that the column is as long when it is come back to. */
const heights = new Map<string, number>();

interface Props {
  name: string;
  file: string;
  compares?: boolean;
  head: ComponentChildren;
  /** Why there is nothing to show. */
  instead?: string;
  excerpt: (source: Source) => Omit<Shown, "source">;
}

export function Card({ name, file, compares, head, instead, excerpt }: Props): VNode {
  const card = useRef<HTMLElement>(null);
  const [isNear, setNear] = useState(false);
  const asked = useSource(isNear && !instead ? file : undefined, compares);
  const isWaiting = !instead && !asked.value && !asked.miss && !asked.error;
  useLayoutEffect(() => {
    const element = card.current as HTMLElement;
    const options = { root: element.closest(".scroller"), rootMargin: "600px" };
    const watcher = new IntersectionObserver(
      (seen) => seen.some((one) => one.isIntersecting) && setNear(true),
      options,
    );
    const ruler = new ResizeObserver(() => heights.set(name, element.offsetHeight));
    watcher.observe(element);
    ruler.observe(element);
    return () => {
      watcher.disconnect();
      ruler.disconnect();
    };
  }, [name]);
  return (
    <article
      ref={card}
      class="card"
      data-file={file}
      style={{ height: isWaiting ? `${heights.get(name) ?? USUAL_HEIGHT}px` : "" }}
    >
      <div class="bar">{head}</div>
      {instead ? <Aside>{instead}</Aside> : isNear && <Remarks of={[asked]} />}
      {asked.value && <Code source={asked.value} {...excerpt(asked.value)} />}
    </article>
  );
}
