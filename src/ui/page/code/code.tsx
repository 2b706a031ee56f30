// Puts an editor on the page, and keeps it showing what it is given.
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor, type Shown } from "./editor.ts";

export function Code({ handle, ...shown }: Shown & { handle?: RefObject<Editor | null> }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const own = useRef<Editor | null>(null);
  const editor = handle ?? own;
  const { source, ...trimmings } = shown;
  // Its links are made from the address.
  const key = JSON.stringify([trimmings, location.search]);
  useLayoutEffect(() => {
    if (editor.current) editor.current.show(shown);
    else if (box.current) editor.current = new Editor(box.current, shown);
  }, [source, key]);
  useLayoutEffect(
    () => () => {
      editor.current?.view.destroy();
      editor.current = null;
    },
    [],
  );
  return <div ref={box} class={shown.only ? "code" : "code whole"} />;
}
