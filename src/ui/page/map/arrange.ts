// Places boxes from left to right. Dagre orders each row so that few lines cross. It would also keep long lines straight
// at any cost in width, so the rows are then drawn together here, as by springs.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

export interface Slot {
  /** From 0 at the top. */
  row: number;
  width: number;
  /** Of its middle. */
  x: number;
}

/** Lines pass between boxes. */
export const GAP = 56;
const ROUNDS = 50;
/** Keeps the whole from leaning. */
const PULL_TO_MIDDLE = 0.5;

function orderedRows(slots: Slot[], joins: [Slot, Slot][]): Slot[][] {
  const names = new Map(slots.map((slot, index) => [slot, String(index)]));
  // Dagre keeps every other rank for labels, and the first for a root of its own.
  const ranker = (ranked: Graph<GraphLabel, NodeLabel, EdgeLabel>): void => {
    for (const name of ranked.nodes()) ranked.node(name).rank = 2 * (slots[Number(name)]?.row ?? -1) + 2;
  };
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  // Its types leave out that a ranker may be a function.
  graph.setGraph({ ranker: ranker as unknown as GraphLabel["ranker"] });
  for (const [{ width }, name] of names) graph.setNode(name, { width, height: 1 });
  for (const [upper, lower] of joins) graph.setEdge(names.get(upper) ?? "", names.get(lower) ?? "", {});
  layout(graph);
  for (const [slot, name] of names) slot.x = graph.node(name).x ?? 0;
  const rows: Slot[][] = [];
  for (const slot of slots.toSorted((a, b) => a.x - b.x)) rows[slot.row] = [...(rows[slot.row] ?? []), slot];
  return rows;
}

/** Moves the slots as near to their wishes as their order and their widths allow: isotonic regression. */
function place(row: Slot[], wishOf: (slot: Slot) => number): void {
  const runs: { sum: number; slots: Slot[] }[] = [];
  const shiftOf = ({ sum, slots }: { sum: number; slots: Slot[] }): number => sum / slots.length;
  let end = 0;
  for (const slot of row) {
    slot.x = end + slot.width / 2;
    end += slot.width + GAP;
    let run = { sum: wishOf(slot) - slot.x, slots: [slot] };
    for (let last = runs.at(-1); last && shiftOf(last) > shiftOf(run); last = runs.at(-1)) {
      run = { sum: last.sum + run.sum, slots: [...last.slots, ...run.slots] };
      runs.pop();
    }
    runs.push(run);
  }
  for (const run of runs) for (const slot of run.slots) slot.x += shiftOf(run);
}

export function arrange(slots: Slot[], joins: [Slot, Slot][]): void {
  const rows = orderedRows(slots, joins);
  const neighbours = new Map(slots.map((slot): [Slot, Slot[]] => [slot, []]));
  for (const [upper, lower] of joins) {
    neighbours.get(upper)?.push(lower);
    neighbours.get(lower)?.push(upper);
  }
  const wishOf = (slot: Slot): number => {
    const others = neighbours.get(slot) ?? [];
    return others.reduce((sum, { x }) => sum + x, 0) / (others.length + PULL_TO_MIDDLE);
  };
  for (const row of rows) place(row, () => 0);
  for (let round = 0; round < ROUNDS; round++) for (const row of rows) place(row, wishOf);
}
