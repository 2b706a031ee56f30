// Puts nodes in layers, so that what is used lies below its users.
//
// Invariant: a use goes upwards only inside a cycle, and there as few do as sifting can find.
import { Graph, graphlib } from "@dagrejs/dagre";

/** From, to and the number of uses. */
export type Edge = [number, number, number];

/** Both directions between two nodes. */
export interface Pair {
  upper: number;
  lower: number;
  down: number;
  /** The uses that close a cycle. */
  up: number;
}

const SIFTING_ROUNDS = 20;

/** Moves each node to the place where it leaves the fewest uses going upwards, until none gains by moving. */
function sifted(nodes: number[], net: (from: number, to: number) => number): number[] {
  const balance = new Map(nodes.map((node) => [node, nodes.reduce((sum, other) => sum + net(node, other), 0)]));
  const order = nodes.toSorted((a, b) => (balance.get(b) ?? 0) - (balance.get(a) ?? 0) || a - b);
  for (let round = 0, hasMoved = true; hasMoved && round < SIFTING_ROUNDS; round++) {
    hasMoved = false;
    for (const node of [...order]) {
      const was = order.indexOf(node);
      order.splice(was, 1);
      const costs = [0];
      for (const other of order) costs.push((costs.at(-1) ?? 0) + net(node, other));
      const least = Math.min(...costs);
      const place = costs[was] === least ? was : costs.indexOf(least);
      order.splice(place, 0, node);
      hasMoved ||= place !== was;
    }
  }
  return order;
}

/** All nodes from the top down, and the pairs that they make. */
export function ordered(nodes: number[], edges: Edge[]): { order: number[]; pairs: Pair[] } {
  const graph = new Graph();
  const uses = new Map(edges.map(([from, to, count]) => [`${from} ${to}`, count]));
  const between = (from: number, to: number): number => uses.get(`${from} ${to}`) ?? 0;
  for (const node of nodes) graph.setNode(String(node));
  for (const [from, to] of edges) graph.setEdge(String(from), String(to));
  const cycles = graphlib.alg.tarjan(graph).reverse();
  const order = cycles.flatMap((cycle) => sifted(cycle.map(Number), (a, b) => between(a, b) - between(b, a)));
  const places = new Map(order.map((node, place) => [node, place]));
  const pairs = new Map<string, Pair>();
  for (const [from, to] of edges) {
    const [upper, lower] = (places.get(from) ?? 0) < (places.get(to) ?? 0) ? [from, to] : [to, from];
    pairs.set(`${upper} ${lower}`, { upper, lower, down: between(upper, lower), up: between(lower, upper) });
  }
  return { order, pairs: [...pairs.values()] };
}

/** Each node's layer, from 0 at the bottom. A layer that would be wider than `room` spills into the next. */
export function layersOf(order: number[], pairs: Pair[], widthOf: (node: number) => number, room: number): number[] {
  const layers: number[] = [];
  const filled: number[] = [];
  for (const node of order.toReversed()) {
    const below = pairs.filter(({ upper }) => upper === node).map(({ lower }) => layers[lower] ?? 0);
    let layer = Math.max(-1, ...below) + 1;
    while (filled[layer] && (filled[layer] ?? 0) + widthOf(node) > room) layer++;
    layers[node] = layer;
    filled[layer] = (filled[layer] ?? 0) + widthOf(node);
  }
  return layers;
}
