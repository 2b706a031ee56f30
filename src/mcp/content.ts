// The blocks of text in which an answer is sent.
import type { Settings } from "../config/settings.ts";
import type { Answer } from "../workspaces/live.ts";
import { asLines } from "./as-lines.ts";

/** How the editors begin their names in the handshake. They hand an answer to a model, and parse none of it. */
const EDITOR =
  /^(antigravity-client|claude-ai|claude-code|cline|codex-mcp-client|cursor|devin|gemini-cli|github-copilot|opencode|visual studio code|windsurf|zed)\b/i;

export function blocksOf({ fields, text }: Answer, format: Settings["answers"], clientName = ""): string[] {
  const wantsLines = format === "auto" ? EDITOR.test(clientName) : format === "lines";
  return [wantsLines ? asLines(fields) : JSON.stringify(fields), ...(text ? [text] : [])];
}
