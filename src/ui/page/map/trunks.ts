// Finds the way down for lines. All those to one box join in one trunk, so that what everything uses makes no tangle.
import type { Slot } from "./arrange.ts";

/** The distance between lanes. */
export const LANE = 10;
/** What a step to the side costs, besides its length. */
const BEND = 500;

export interface Trunk {
  users: Slot[];
  /** Where it ends. */
  end: Pick<Slot, "row" | "x">;
}

interface Way {
  x: number;
  cost: number;
  before?: Way;
}

/** The cheapest way on from `ways` to each of `lanes`. Both are in order from left to right. */
function onward(ways: Way[], lanes: number[]): Way[] {
  if (ways.length === 0) return lanes.map((x) => ({ x, cost: 0 }));
  const straight = new Map(ways.map((way) => [way.x, way]));
  const costOf = (way: Way, x: number): number => way.cost + (way.x === x ? 0 : BEND + Math.abs(way.x - x));
  // A step to the side is worth taking only from a way that is no dearer than its neighbours.
  const dips = ways.filter(({ cost }, at) => [ways[at - 1], ways[at + 1]].every((way) => !way || cost <= way.cost));
  return lanes.map((x) => {
    let before = straight.get(x) ?? (dips[0] as Way);
    for (const way of dips) if (costOf(way, x) < costOf(before, x)) before = way;
    return { x, cost: costOf(before, x), before };
  });
}

/** For each trunk, its place in each row from below its highest user to its end. The first get the best lanes. */
export function lanesOf(trunks: Trunk[], slots: Slot[]): Map<Trunk, number[]> {
  // Beside the boxes there is a lane for each, so that none is left without.
  const spare = trunks.length + 1;
  const first = Math.floor(Math.min(...slots.map(({ x, width }) => x - width / 2)) / LANE) - spare;
  const last = Math.ceil(Math.max(...slots.map(({ x, width }) => x + width / 2)) / LANE) + spare;
  const all = Array.from({ length: last - first + 1 }, (_, lane) => (first + lane) * LANE);
  const free: Set<number>[] = [];
  for (const { row, x, width } of slots) {
    free[row] = new Set([...(free[row] ?? all)].filter((lane) => Math.abs(lane - x) >= width / 2 + LANE));
  }
  const route = ({ users, end }: Trunk): number[] => {
    let ways: Way[] = [];
    for (let row = Math.min(...users.map(({ row }) => row)) + 1; row < end.row; row++) {
      const joining = users.filter((user) => user.row === row - 1);
      ways = onward(ways, [...(free[row] ?? all)]);
      for (const way of ways) way.cost += joining.reduce((sum, { x }) => sum + Math.abs(x - way.x), 0);
    }
    const lanes: number[] = [];
    let row = end.row;
    for (let [way] = onward(ways, [end.x]); way; way = way.before) {
      lanes[row] = way.x;
      free[row--]?.delete(way.x);
    }
    return lanes;
  };
  return new Map(trunks.map((trunk) => [trunk, route(trunk)]));
}
