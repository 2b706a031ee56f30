// Draws one level of the graph.
import Graph from "graphology";
import forceAtlas2 from "graphology-layout-forceatlas2";
import Sigma from "sigma";
import type { Settings } from "sigma/settings";

export interface MapNode {
  id: string;
  label: string;
  kind: string;
  weight: number;
  group: string;
  files?: string[];
}

export interface Level {
  nodes: MapNode[];
  nodes_total?: number;
  edges: [number, number, number][];
  module?: string | null;
}

const COLOURS = ["#6c8cff", "#f2994a", "#35b98c", "#d873d6", "#e0b92f", "#3fb6e0", "#ef6b73", "#9b7bf0", "#8fbf45", "#b98a63"];
const THEMES = {
  light: { text: "#1b2133", card: "#ffffff", edge: "#d3d8e6", near: "#5a637a", dim: "#dfe3ec" },
  dark: { text: "#e4e8f5", card: "#272e4a", edge: "#283052", near: "#96a0bf", dim: "#1f2540" },
};
/** Until a node is pointed at, only this many of its strongest edges are drawn. */
const STRONG_EDGES = 2;

export function coloursOf({ nodes }: Level): string[] {
  const groups = [...new Set(nodes.map(({ group }) => group))];
  return nodes.map(({ group }) => COLOURS[groups.indexOf(group) % COLOURS.length] ?? "");
}

function laidOut(level: Level): Graph {
  const [graph, colours] = [new Graph({ type: "directed" }), coloursOf(level)];
  const heaviest = Math.max(1, ...level.nodes.map(({ weight }) => weight));
  const largest = Math.max(11, 30 - level.nodes.length / 8);
  level.nodes.forEach(({ label, weight }, place) => {
    // A sunflower spiral: even, and the same each time.
    const [angle, radius] = [place * 2.39996, 10 * Math.sqrt(place + 1)];
    graph.addNode(place, { label, x: radius * Math.cos(angle), y: radius * Math.sin(angle), size: 3 + largest * Math.sqrt(weight / heaviest), color: colours[place] });
  });
  const drawn = new Map<number, number>();
  const edges = level.edges.toSorted((a, b) => b[2] - a[2]).map(([from, to, count]) => {
    drawn.set(from, (drawn.get(from) ?? 0) + 1);
    return { from, to, size: 0.6 + Math.min(2.4, Math.log10(count)), isStrong: (drawn.get(from) ?? 0) <= STRONG_EDGES };
  });
  for (const { from, to, ...edge } of edges.filter(({ isStrong }) => isStrong)) graph.addEdge(from, to, edge);
  forceAtlas2.assign(graph, { iterations: 200, settings: { scalingRatio: 60, gravity: 0.35, strongGravityMode: true, outboundAttractionDistribution: true, slowDown: 4 } });
  for (const { from, to, ...edge } of edges.filter(({ isStrong }) => !isStrong)) graph.addEdge(from, to, edge);
  return graph;
}

export class Canvas {
  private readonly sigma: Sigma;
  private theme = THEMES.light;
  private shown = "";
  private pointed?: string;
  private chosen?: string;
  private lit?: Set<number>;

  constructor(holder: HTMLElement, onOpen: (place: number) => void) {
    const settings: Partial<Settings> = {
      allowInvalidContainer: true,
      defaultEdgeType: "arrow",
      labelFont: "system-ui, sans-serif",
      labelSize: 13,
      labelRenderedSizeThreshold: 0,
      labelGridCellSize: 70,
      stagePadding: 80,
      defaultDrawNodeLabel: (context, node) => this.drawLabel(context, node, false),
      defaultDrawNodeHover: (context, node) => this.drawLabel(context, node, true),
      nodeReducer: (key, node) => {
        const centre = this.pointed ?? this.chosen;
        const isLit = this.lit && !this.pointed ? this.lit.has(Number(key)) : centre === undefined || key === centre || this.sigma.getGraph().areNeighbors(key, centre);
        return isLit ? { ...node, highlighted: key === centre } : { ...node, color: this.theme.dim, label: "" };
      },
      edgeReducer: (key, edge) => {
        const centre = this.pointed ?? this.chosen;
        const isNear = centre !== undefined && this.sigma.getGraph().hasExtremity(key, centre);
        return { ...edge, hidden: centre === undefined ? !edge.isStrong : !isNear, color: isNear ? this.theme.near : this.theme.edge };
      },
    };
    this.sigma = new Sigma(new Graph(), holder, settings);
    this.sigma.on("clickNode", ({ node }) => onOpen(Number(node))).on("enterNode", ({ node }) => this.point(Number(node))).on("leaveNode", () => this.point());
    new ResizeObserver(() => this.sigma.scheduleRefresh()).observe(holder);
  }

  private drawLabel(context: CanvasRenderingContext2D, { x, y, size, label }: { x: number; y: number; size: number; label: string | null }, isPointed: boolean): void {
    if (!label) return;
    const text = isPointed || label.length <= 28 ? label : `${label.slice(0, 27)}…`;
    Object.assign(context, { font: `${isPointed ? 600 : 400} 12px system-ui, sans-serif`, textAlign: "center", fillStyle: this.theme.card });
    const { width } = context.measureText(text);
    if (isPointed) context.fillRect(x - width / 2 - 5, y + size + 1, width + 10, 18);
    context.fillStyle = this.theme.text;
    context.fillText(text, x, y + size + 14);
  }

  /** `lit` holds the places of the nodes that a blast radius or a change reaches. */
  show(level: Level, theme: keyof typeof THEMES, chosen: number, lit?: Set<number>): void {
    const shown = JSON.stringify([level.nodes.map(({ id, weight }) => [id, weight]), level.edges]);
    const isElsewhere = shown.slice(0, 40) !== this.shown.slice(0, 40);
    Object.assign(this, { theme: THEMES[theme], lit, chosen: undefined, pointed: undefined });
    if (shown !== this.shown) this.sigma.setGraph(laidOut(level));
    if (isElsewhere) this.sigma.getCamera().setState({ x: 0.5, y: 0.5, ratio: level.nodes.length < 8 ? 1.6 : 1 });
    Object.assign(this, { shown, chosen: chosen < 0 ? undefined : String(chosen) });
    this.sigma.refresh();
  }

  point(place?: number): void {
    this.pointed = place !== undefined && this.sigma.getGraph().hasNode(place) ? String(place) : undefined;
    this.sigma.scheduleRefresh();
  }
}
