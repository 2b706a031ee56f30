// Draws a level. Pointing at a node shows all its edges, and only those.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MapNode } from "../../../generated/core.ts";
import { count, number } from "../parts/wording.ts";
import { address, linkTo, NO_FILE } from "../state/address.ts";
import { type Arrow, type Box, countWidths, type Drawing } from "./layout.ts";
import { BOX_HEIGHT } from "./wiring.ts";

const LOOKS = ["usual", "upward", "lit", "hue-0", "hue-1", "hue-2", "hue-3", "hue-4"];
const NO_EDGE = { from: undefined, to: undefined };

export function linkToNode({ id, files }: MapNode): string {
  return linkTo(files ? { ...NO_FILE, ...NO_EDGE, module: id } : { ...NO_FILE, file: id });
}

function Line({ arrow, most, look }: { arrow: Arrow; most: number; look: string }): VNode {
  return (
    <path
      class={`line ${arrow.down > 0 ? look : "upward"}`}
      d={arrow.path}
      stroke-width={1 + 1.5 * Math.sqrt((arrow.down + arrow.up) / most)}
      marker-end={arrow.down > 0 ? `url(#${look})` : undefined}
      marker-start={arrow.up > 0 ? "url(#upward)" : undefined}
    />
  );
}

/** An arrow's counts, side by side. Each leads to the uses that it counts. */
function Counts({ arrow, nodes, look }: { arrow: Arrow; nodes: MapNode[]; look: string }): VNode {
  const { label, down, up } = arrow;
  const upper = nodes[arrow.upper] as MapNode;
  const lower = nodes[arrow.lower] as MapNode;
  const [downWidth, upWidth] = countWidths(arrow);
  const parts = [
    { from: upper, to: lower, uses: down, x: label.x - upWidth / 2, width: downWidth, isUp: false },
    { from: lower, to: upper, uses: up, x: label.x + downWidth / 2, width: upWidth, isUp: true },
  ];
  return (
    <g class={`uses ${look}`}>
      {parts
        .filter(({ uses }) => uses > 0)
        .map(({ from, to, uses, x, width, isUp }) => (
          <a key={from.id} class={isUp ? "upward" : ""} href={linkTo({ from: from.id, to: to.id })} tabindex={-1}>
            <title>{`${from.label} uses ${to.label} ${count(uses, "time")}`}</title>
            <rect x={x - width / 2} y={label.y - 6} width={width} height={12} />
            <text x={x} y={label.y}>{`${isUp ? "↑" : ""}${number(uses)}`}</text>
          </a>
        ))}
    </g>
  );
}

function NodeBox({ box, changed, state }: { box: Box; changed: number; state: string }): VNode {
  const { node, label, x, y, width } = box;
  const facts = [node.files && count(node.files.length, "file"), count(node.symbols, "symbol")];
  const title = [node.id, node.description, facts.filter(Boolean).join(", "), changed > 0 && `${changed} changed`];
  return (
    <a
      class={`node ${state} ${box.hue === undefined ? "" : `hub hue-${box.hue}`}`}
      href={linkToNode(node)}
      tabindex={-1}
      data-id={node.id}
      data-place={box.place}
    >
      <title>{title.filter(Boolean).join("\n")}</title>
      <rect x={x - width / 2} y={y - BOX_HEIGHT / 2} width={width} height={BOX_HEIGHT} rx={6} />
      <text x={x} y={y}>
        {label}
        {node.files && <tspan dx={7}>{number(node.files.length)}</tspan>}
      </text>
      {changed > 0 && <circle cx={x + width / 2 - 1} cy={y - BOX_HEIGHT / 2 + 1} r={4.5} />}
    </a>
  );
}

interface Props {
  drawing: Drawing;
  nodes: MapNode[];
  changedFiles: Set<string>;
  scale: number;
}

export function Graph({ drawing, nodes, changedFiles, scale }: Props): VNode {
  const { left, width, height, boxes, arrows } = drawing;
  const [pointed, point] = useState<number>();
  const { from, to } = address();
  const node = (place: number): MapNode => nodes[place] as MapNode;
  const isChosen = (place: number): boolean => [from, to].includes(node(place).id);
  const isLit = ({ upper, lower }: Arrow): boolean => pointed !== undefined || (isChosen(upper) && isChosen(lower));
  const shown =
    pointed === undefined ? arrows.toSorted((a, b) => Number(isLit(a)) - Number(isLit(b))) : drawing.around(pointed);
  const near = new Set([pointed, ...shown.flatMap(({ upper, lower }) => [upper, lower])]);
  const stateOf = (place: number): string => {
    if (pointed !== undefined) return near.has(place) ? "" : "dimmed";
    return isChosen(place) ? "chosen" : "";
  };
  const hues = new Map(boxes.map(({ place, hue }) => [place, hue === undefined ? "usual" : `hue-${hue}`]));
  const lookOf = (arrow: Arrow): string => (isLit(arrow) ? "lit" : (hues.get(arrow.lower) ?? ""));
  const most = Math.max(...[...arrows, ...shown].map(({ down, up }) => down + up));
  const onPointerOver = ({ target }: PointerEvent): void => {
    const place = (target as Element).closest<SVGElement>(".node")?.dataset.place;
    point(place === undefined ? undefined : Number(place));
  };
  return (
    <svg
      class="graph"
      viewBox={`${left} 0 ${width} ${height}`}
      width={width * scale}
      height={height * scale}
      aria-label="What is used lies below its users"
      onPointerOver={onPointerOver}
      onPointerLeave={() => point(undefined)}
    >
      {LOOKS.map((id) => (
        <marker
          key={id}
          id={id}
          class={id}
          refX={7}
          refY={4}
          markerWidth={8}
          markerHeight={8}
          markerUnits="userSpaceOnUse"
          orient="auto-start-reverse"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
      ))}
      {shown.map((arrow) => (
        <Line key={`line ${arrow.upper} ${arrow.lower}`} arrow={arrow} most={most} look={lookOf(arrow)} />
      ))}
      {boxes.map((box) => {
        const changed = (box.node.files ?? [box.node.id]).filter((file) => changedFiles.has(file)).length;
        return <NodeBox key={box.node.id} box={box} changed={changed} state={stateOf(box.place)} />;
      })}
      {shown.map((arrow) => (
        <Counts key={`uses ${arrow.upper} ${arrow.lower}`} arrow={arrow} nodes={nodes} look={lookOf(arrow)} />
      ))}
    </svg>
  );
}
