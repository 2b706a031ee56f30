import type { VNode } from "preact";

const PATHS = {
  search: "M11 11l3.5 3.5M12 7A5 5 0 1 1 2 7a5 5 0 0 1 10 0",
  panes: "M2 3h12v10H2zM6 3v10",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  close: "M4 4l8 8M12 4l-8 8",
  chevron: "M6 4l4 4-4 4",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
