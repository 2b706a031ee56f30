// Turns pairs into lines with right angles. A line leaves the bottom of its user, passes its label, runs along a track
// between two rows, and goes on down in its trunk.
import type { Point } from "@dagrejs/dagre";
import type { Slot } from "./arrange.ts";
import { LANE, lanesOf, type Trunk } from "./trunks.ts";

export const BOX_HEIGHT = 30;
/** From the bottom of a box. */
const LABEL_DEPTH = 18;
const FIRST_TRACK_DEPTH = 33;
const TRACK = 8;
const ARROW_ROOM = 10;

export interface Wire {
  upper: Slot;
  lower: Slot;
  labelWidth: number;
  /** It has a trunk of its own kind. */
  isUpward: boolean;
}

export interface Route {
  /** From the upper end to the lower. */
  points: Point[];
  label: Point;
}

/** A trunk in one gap between rows: where its lines come in from above, and where it goes on. */
interface Span {
  entries: number[];
  exit: number;
}

function trunksOf(wires: Wire[]): Map<Wire, Trunk> {
  const trunks = new Map<Wire, Trunk>();
  for (const wire of wires) {
    const { upper, lower, isUpward } = wire;
    const fellow = [...trunks].find(([other]) => other.lower === lower && other.isUpward === isUpward);
    const trunk = fellow?.[1] ?? { users: [], end: { row: lower.row, x: lower.x + (isUpward ? 2 * LANE : 0) } };
    trunk.users.push(upper);
    trunks.set(wire, trunk);
  }
  return trunks;
}

/** Where each wire leaves its box: side by side, in the order in which they go on. */
function portsOf(wires: Wire[], nextX: (wire: Wire) => number): Map<Wire, number> {
  const ports = new Map<Wire, number>();
  for (const slot of new Set(wires.map(({ upper }) => upper))) {
    const own = wires.filter(({ upper }) => upper === slot).sort((a, b) => nextX(a) - nextX(b));
    const room = own.reduce((sum, { labelWidth }) => sum + labelWidth, 0);
    let start = slot.x - slot.width / 2;
    let spare = slot.width - room;
    for (const [index, wire] of own.entries()) {
      // It goes straight down if it can, and else keeps its even share.
      const straight = nextX(wire) - wire.labelWidth / 2 - start;
      const margin = straight >= 0 && straight <= spare ? straight : spare / (own.length - index + 1);
      ports.set(wire, start + margin + wire.labelWidth / 2);
      start += margin + wire.labelWidth;
      spare -= margin;
    }
  }
  return ports;
}

/**
 * Trunks share a track only where they keep well apart. One that comes in right above another's exit turns off first,
 * or the two would seem to be one line.
 */
function tracksOf(spans: Span[]): Map<Span, number> {
  const tracks = new Map<Span, number>();
  const seen = new Set<Span>();
  const leftOf = ({ entries, exit }: Span): number => Math.min(exit, ...entries);
  const rightOf = ({ entries, exit }: Span): number => Math.max(exit, ...entries);
  const lay = (span: Span): void => {
    if (seen.has(span) || rightOf(span) - leftOf(span) < 1) return;
    seen.add(span);
    const above = spans.filter(
      (other) => other !== span && other.entries.some((x) => Math.abs(x - span.exit) < LANE / 2),
    );
    for (const other of above) lay(other);
    const isNear = (other: Span): boolean =>
      leftOf(other) < rightOf(span) + 2 * LANE && leftOf(span) < rightOf(other) + 2 * LANE;
    const taken = new Set(spans.filter(isNear).map((other) => tracks.get(other)));
    let track = Math.max(-1, ...above.map((other) => tracks.get(other) ?? -1)) + 1;
    while (taken.has(track)) track++;
    tracks.set(span, track);
  };
  for (const span of spans) lay(span);
  return tracks;
}

/** Also gives the top of each row. Unless those are `fixed`, a gap is as high as its tracks need. */
export function wire(slots: Slot[], wires: Wire[], fixed?: number[]): { routes: Map<Wire, Route>; tops: number[] } {
  const trunks = trunksOf(wires);
  const lanes = lanesOf(
    [...new Set(trunks.values())].sort((a, b) => b.users.length - a.users.length),
    slots,
  );
  const laneOf = (wire: Wire, row: number): number => lanes.get(trunks.get(wire) as Trunk)?.[row] ?? 0;
  const ports = portsOf(wires, (wire) => laneOf(wire, wire.upper.row + 1));
  const xOf = (wire: Wire, row: number): number =>
    row === wire.upper.row ? (ports.get(wire) ?? 0) : laneOf(wire, row);
  const routes = new Map<Wire, Route>();
  const tops = [0];
  for (let row = 0; row < Math.max(...slots.map(({ row }) => row)); row++) {
    const passing = wires.filter(({ upper, lower }) => upper.row <= row && row < lower.row);
    const spans = new Map<Trunk, Span>();
    for (const wire of passing) {
      const trunk = trunks.get(wire) as Trunk;
      const entries = [...(spans.get(trunk)?.entries ?? []), xOf(wire, row)];
      spans.set(trunk, { entries, exit: xOf(wire, row + 1) });
    }
    const tracks = tracksOf([...spans.values()]);
    const bottom = (tops[row] ?? 0) + BOX_HEIGHT;
    const top = fixed?.[row + 1] ?? bottom + FIRST_TRACK_DEPTH + new Set(tracks.values()).size * TRACK + ARROW_ROOM;
    tops.push(top);
    for (const wire of passing) {
      const from = xOf(wire, row);
      const to = xOf(wire, row + 1);
      const route = routes.get(wire) ?? {
        points: [{ x: from, y: bottom }],
        label: { x: from, y: bottom + LABEL_DEPTH },
      };
      const y = bottom + FIRST_TRACK_DEPTH + (tracks.get(spans.get(trunks.get(wire) as Trunk) as Span) ?? 0) * TRACK;
      if (Math.abs(from - to) >= 1) route.points.push({ x: from, y }, { x: to, y });
      if (wire.lower.row === row + 1) route.points.push({ x: to, y: top });
      routes.set(wire, route);
    }
  }
  return { routes, tops };
}

/** As `wire`, upside down: the lines from one box share a trunk, and each has its label where it arrives. */
export function wireOutwards(slots: Slot[], wires: Wire[], tops: number[]): Map<Wire, Route> {
  const height = (tops.at(-1) ?? 0) + BOX_HEIGHT;
  const turned = new Map(slots.map((slot) => [slot, { ...slot, row: tops.length - 1 - slot.row }]));
  const turn = (slot: Slot): Slot => turned.get(slot) as Slot;
  const turnBack = ({ x, y }: Point): Point => ({ x, y: height - y });
  const twins = wires.map((one) => ({ ...one, upper: turn(one.lower), lower: turn(one.upper) }));
  const { routes } = wire([...turned.values()], twins, tops.map((top) => height - top - BOX_HEIGHT).reverse());
  return new Map(
    wires.map((one, index) => {
      const { points, label } = routes.get(twins[index] as Wire) as Route;
      return [one, { points: points.map(turnBack).reverse(), label: turnBack(label) }];
    }),
  );
}
