// Mikk's 41 tools under their own names and parameters, as a table over our own answers.
import type { Tool } from "../tool.ts";
import { CHANGE_TOOLS } from "./changes.ts";
import { PROJECT_TOOLS } from "./project.ts";
import { SYMBOL_TOOLS } from "./symbols.ts";

export const MIKK_TOOLS: Tool[] = [...PROJECT_TOOLS, ...SYMBOL_TOOLS, ...CHANGE_TOOLS];
