import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { FIND_TOOLS } from "./find.ts";
import { GRAPH_TOOLS } from "./graph.ts";
import { MIKK_TOOLS } from "./mikk/index.ts";
import { SAFETY_TOOLS } from "./safety.ts";
import type { Tool } from "./tool.ts";

export function toolsOf(set: Settings["tools"]): Tool[] {
  return set === "core"
    ? FIND_TOOLS
    : [...FIND_TOOLS, ...GRAPH_TOOLS, ...SAFETY_TOOLS, ...(set === "mikk" ? MIKK_TOOLS : [])];
}

export function toolNamed(name: string, set: Settings["tools"] = "mikk"): Tool {
  const tool = toolsOf(set).find((tool) => tool.name === name);
  if (tool) return tool;
  throw new Failure(
    `There is no tool named "${name.slice(0, 80)}".`,
    `Use one of: ${toolsOf(set)
      .map((tool) => tool.name)
      .join(", ")}.`,
  );
}
