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

/** What a trunk spans in one gap between rows. */
type Span = [number, number];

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

/** Trunks share a track only where they keep well apart. */
function tracksOf(spans: Map<Trunk, Span>): Map<Trunk, number> {
  const tracks = new Map<Trunk, number>();
  const ends: number[] = [];
  for (const [trunk, [left, right]] of [...spans].sort(([, a], [, b]) => a[0] - b[0])) {
    if (right - left < 1) continue;
    const free = ends.findIndex((end) => end + 2 * LANE < left);
    tracks.set(trunk, free < 0 ? ends.length : free);
    ends[free < 0 ? ends.length : free] = right;
  }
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
      const all = [xOf(wire, row), xOf(wire, row + 1), ...(spans.get(trunk) ?? [])];
      spans.set(trunk, [Math.min(...all), Math.max(...all)]);
    }
    const tracks = tracksOf(spans);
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
      const y = bottom + FIRST_TRACK_DEPTH + (tracks.get(trunks.get(wire) as Trunk) ?? 0) * TRACK;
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
