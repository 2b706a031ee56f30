// The map in the main pane, with its legend and a word on whatever is not drawn.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Found } from "../../../answer.ts";
import type { Level } from "../../../generated/core.ts";
import { useDiff } from "../changes/answers.ts";
import { Icon } from "../parts/icon.tsx";
import { Empty, Remarks } from "../parts/notices.tsx";
import { Scroller } from "../parts/rows.tsx";
import { count, number } from "../parts/wording.ts";
import { address, linkToView } from "../state/address.ts";
import { type Asked, useAnswer } from "../state/answers.ts";
import { Graph } from "./graph.tsx";
import { type Drawing, draw } from "./layout.ts";

/** Below this the labels cannot be read, so a larger map scrolls. */
const SMALLEST_FIT = 0.85;
const LARGEST_FIT = 1.2;
const MARGINS = 44;
const NARROW_PANE = 820;
const NARROW_ROW = 600;
const WIDE_ROW = 900;
const ZOOM_STEP = 1.25;

export const UNPLACED = "In no module";

export function useLevel(): Asked<Found<"map">> {
  const { module, unplaced } = address();
  return useAnswer("map", { module, unplaced: unplaced && true });
}

/** The whole, if that can be read. Else it scrolls. */
function fittingScale({ width, height }: Drawing, room: { width: number; height: number }): number {
  const whole = Math.min((room.width - MARGINS) / width, (room.height - MARGINS) / height);
  return Math.max(SMALLEST_FIT, Math.min(whole, LARGEST_FIT));
}

/** Says where each coloured trunk ends, which may be out of view. */
function ColourKey({ boxes }: Drawing): VNode | null {
  const hubs = boxes.filter(({ hue }) => hue !== undefined).sort((a, b) => (a.hue ?? 0) - (b.hue ?? 0));
  if (hubs.length === 0) return null;
  return (
    <ul class="key" aria-label="The most used">
      {hubs.map(({ hue, label }) => (
        <li key={hue} class={`hue-${hue}`}>
          → {label}
        </li>
      ))}
    </ul>
  );
}

/** For each dependency that is drawn. */
function drawnUses({ arrows }: Drawing): number[] {
  return arrows.flatMap(({ down, up }) => [down, up].filter(Boolean));
}

function Coverage({ level, drawing }: { level: Level; drawing: Drawing }): VNode {
  const counts = drawnUses(drawing);
  const drawn = counts.reduce((sum, uses) => sum + uses, 0);
  const all = level.edges.reduce((sum, [, , uses]) => sum + uses, 0);
  const nodes = count(level.nodes.length, level.of === "files" ? "file" : "module");
  const edges = count(level.edges.length, "dependency", "dependencies");
  return (
    <span id="coverage">
      {drawing.boxes.length < level.nodes.length ? `The ${drawing.boxes.length} busiest of ${nodes}` : nodes}
      {counts.length < level.edges.length
        ? ` · ${number(counts.length)} of ${edges} drawn, with ${Math.floor((100 * drawn) / all)}% of the uses`
        : ` · ${edges}`}
    </span>
  );
}

function Drawn({ level, name }: { level: Level; name: string }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const [zoom, setZoom] = useState(1);
  const [room, setRoom] = useState<{ width: number; height: number }>();
  const frame = useRef<HTMLDivElement>(null);
  const rowWidth = (room?.width ?? innerWidth) < NARROW_PANE ? NARROW_ROW : WIDE_ROW;
  const drawing = useMemo(() => draw(level, showsAll, rowWidth), [level, showsAll, rowWidth]);
  const changedFiles = new Set(useDiff().value?.files.map(({ file }) => file));
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const scale = zoom * (room ? fittingScale(drawing, room) : 1);
  const isCut = drawing.boxes.length < level.nodes.length || drawnUses(drawing).length < level.edges.length;
  return (
    <>
      <div class="map" ref={frame}>
        <Scroller name={`map ${name}`}>
          {room && <Graph drawing={drawing} nodes={level.nodes} changedFiles={changedFiles} scale={scale} />}
        </Scroller>
        <span class="zoom">
          <button type="button" class="tool" title="Zoom out" onClick={() => setZoom(zoom / ZOOM_STEP)}>
            <Icon name="minus" />
          </button>
          <button type="button" class="tool" title="Zoom in" onClick={() => setZoom(zoom * ZOOM_STEP)}>
            <Icon name="plus" />
          </button>
        </span>
      </div>
      <ColourKey {...drawing} />
      <div class="bar legend">
        <Coverage level={level} drawing={drawing} />
        {(isCut || showsAll) && (
          <button type="button" class="action" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Draw the strongest" : "Draw all"}
          </button>
        )}
        <span class="spacer" />
        <span class="wide-only">↓ uses</span>
        <span class="upward">↑ closes a cycle</span>
        {changedFiles.size > 0 && <span class="changed wide-only">changed</span>}
      </div>
    </>
  );
}

export function MapPane(): VNode {
  const asked = useLevel();
  const { value, miss } = asked;
  const { module, unplaced } = address();
  const name = module ?? (unplaced && UNPLACED) ?? "";
  const origin = { declared_modules: "as mikk.json declares them", clusters: "found from uses and folders", files: "" };
  return (
    <>
      <div class="bar">
        <h2 class="path">
          <a class={name && "folder"} href={linkToView({})}>
            {value?.of === "files" && !name ? "Files" : "Modules"}
          </a>
          {name && ` / ${name}`}
        </h2>
        <span class="detail">{value && origin[value.of]}</span>
        <span class="spacer" />
        <span class="detail wide-only">
          What is used lies below its users. Point at a box for all its dependencies.
        </span>
      </div>
      <Remarks of={[asked]} />
      {miss && <Empty title="There is no such module">The modules may have changed with the code.</Empty>}
      {value?.nodes.length === 0 && (
        <Empty title="There is no source code here">Files lists all that is indexed.</Empty>
      )}
      {value && value.nodes.length > 0 && <Drawn key={name} level={value} name={name} />}
    </>
  );
}
