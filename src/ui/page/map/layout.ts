// Decides what of a level is drawn, and where.
import type { Point } from "@dagrejs/dagre";
import type { Level, MapNode } from "../../../generated/core.ts";
import { number } from "../parts/wording.ts";
import { arrange, GAP, type Slot } from "./arrange.ts";
import { layersOf, ordered, type Pair } from "./layers.ts";
import { BOX_HEIGHT, type Route, type Wire, wire, wireOutwards } from "./wiring.ts";

const MOST_NODES = { modules: 80, files: 24, all: 150 };
/** So many pairs are always drawn. Beyond it, their number grows with that of the nodes. */
const FEW_PAIRS = 30;
const PAIRS_PER_NODE = 1.3;
const LONGEST_LABEL = 34;
const MARGIN = 16;
const DIGIT = 7;
const CORNER = 7;
/** As many as `styles/map.css` has. */
const HUES = 5;

export interface Box extends Slot {
  /** Of its middle. */
  y: number;
  place: number;
  node: MapNode;
  label: string;
  /** For one of the most used, whose trunk has the same colour. */
  hue?: number;
}

export interface Arrow extends Pair {
  /** In SVG's notation, from the upper end to the lower. */
  path: string;
  label: Point;
}

export interface Drawing {
  left: number;
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
  /** All the pairs of one box, drawn or not. */
  around: (place: number) => Arrow[];
}

type PairWire = Wire & { pair: Pair };

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text: string, font: string): number {
  if (ruler) ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler?.measureText(text).width ?? text.length * 8;
}

/** Of the counts downwards and upwards. They are estimates, since they are asked for often. */
export function countWidths({ down, up }: Pair): [number, number] {
  return [down && number(down).length * DIGIT + 3, up && (number(up).length + 1) * DIGIT + 4];
}

function labelWidth(pair: Pair): number {
  const [down, up] = countWidths(pair);
  return down + up + DIGIT;
}

function boxOf(node: MapNode, place: number): Box {
  const label = node.label.length > LONGEST_LABEL ? `${node.label.slice(0, LONGEST_LABEL - 1)}…` : node.label;
  const size = node.files ? textWidth(number(node.files.length), "11px") + 7 : 0;
  return { place, node, label, row: 0, x: 0, y: 0, width: textWidth(label, "500 13px") + size + 24 };
}

function busiest({ nodes, edges }: Level, most: number): number[] {
  const uses = nodes.map(() => 0);
  for (const [from, to, count] of edges) for (const end of [from, to]) uses[end] = (uses[end] ?? 0) + count;
  return [...nodes.keys()].sort((a, b) => (uses[b] ?? 0) - (uses[a] ?? 0)).slice(0, most);
}

/** Each node's strongest, and then the strongest of all. */
function strongest(pairs: Pair[], nodes: number[], most: number): Pair[] {
  const byStrength = pairs.toSorted((a, b) => b.down + b.up - a.down - a.up);
  const own = nodes.flatMap((node) => byStrength.find(({ upper, lower }) => upper === node || lower === node) ?? []);
  const chosen = new Set(own);
  for (const pair of byStrength) if (chosen.size < most) chosen.add(pair);
  return [...chosen];
}

function withRoundCorners(points: Point[]): string {
  const towards = (from: Point, to: Point): string => {
    const share = Math.min(0.5, CORNER / Math.hypot(to.x - from.x, to.y - from.y));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const steps = points.map((point, index) => {
    const before = points[index - 1];
    const after = points[index + 1];
    if (!before || !after) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    return `L${towards(point, before)}Q${point.x} ${point.y} ${towards(point, after)}`;
  });
  return steps.join("");
}

function arrowsOf(wires: PairWire[], routes: Map<Wire, Route>): Arrow[] {
  return wires.map((one) => {
    const { points, label } = routes.get(one) as Route;
    return { ...one.pair, path: withRoundCorners(points), label };
  });
}

function colourMostUsed(boxes: Box[], wires: Wire[]): void {
  const users = (box: Box): number => wires.filter(({ lower, isUpward }) => lower === box && !isUpward).length;
  const used = boxes.filter((box) => users(box) > 1).sort((a, b) => users(b) - users(a));
  for (const [hue, box] of used.slice(0, HUES).entries()) box.hue = hue;
}

export function draw(level: Level, showsAll: boolean, rowWidth: number): Drawing {
  const places = busiest(level, MOST_NODES[showsAll ? "all" : level.of === "files" ? "files" : "modules"]);
  const byPlace = new Map(places.map((place) => [place, boxOf(level.nodes[place] as MapNode, place)]));
  const box = (place: number): Box => byPlace.get(place) as Box;
  const edges = level.edges.filter(([from, to]) => byPlace.has(from) && byPlace.has(to));
  const { order, pairs } = ordered(places, edges);
  const boxes = order.map(box);
  const wireOf = (pair: Pair): PairWire => {
    return { pair, upper: box(pair.upper), lower: box(pair.lower), labelWidth: labelWidth(pair), isUpward: !pair.down };
  };
  const strong = strongest(pairs, places, Math.max(FEW_PAIRS, places.length * PAIRS_PER_NODE));
  const wires = (showsAll ? pairs : strong).map(wireOf);
  colourMostUsed(boxes, wires);
  for (const box of boxes) {
    const labels = wires.filter(({ upper }) => upper === box).reduce((sum, wire) => sum + wire.labelWidth, 0);
    box.width = Math.max(box.width, labels);
  }

  const layers = layersOf(order, pairs, (place) => box(place).width + GAP, rowWidth);
  const top = Math.max(...places.map((place) => layers[place] ?? 0));
  for (const box of boxes) box.row = top - (layers[box.place] ?? 0);
  arrange(
    boxes,
    strong.map(({ upper, lower }) => [box(upper), box(lower)]),
  );
  const { routes, tops } = wire(boxes, wires);
  for (const box of boxes) box.y = (tops[box.row] ?? 0) + BOX_HEIGHT / 2;

  const around = (place: number): Arrow[] => {
    const inwards = pairs.filter(({ lower }) => lower === place).map(wireOf);
    const outwards = pairs.filter(({ upper }) => upper === place).map(wireOf);
    return [
      ...arrowsOf(inwards, wire(boxes, inwards, tops).routes),
      ...arrowsOf(outwards, wireOutwards(boxes, outwards, tops)),
    ];
  };
  const corners = [...routes.values()].flatMap(({ points }) => points.map(({ x }) => x));
  const xs = [...corners, ...boxes.flatMap(({ x, width }) => [x - width / 2, x + width / 2])];
  const left = Math.min(...xs) - MARGIN;
  const height = (tops.at(-1) ?? 0) + BOX_HEIGHT;
  return { left, width: Math.max(...xs) + MARGIN - left, height, boxes, arrows: arrowsOf(wires, routes), around };
}
