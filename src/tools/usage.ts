// What has been sent to a client. What it would have read without us cannot be known, so no saving is claimed.
import { addon } from "../native.ts";
import type { Fields } from "../workspaces/live.ts";

export class Usage {
  private since = Date.now();
  private readonly byTool = new Map<string, { calls: number; characters: number; tokens: number }>();

  note(tool: string, blocks: string[]): void {
    const sent = blocks.join("");
    const sum = this.byTool.get(tool) ?? { calls: 0, characters: 0, tokens: 0 };
    sum.calls += 1;
    sum.characters += sent.length;
    sum.tokens += addon().estimateTokens(sent);
    this.byTool.set(tool, sum);
  }

  report(): Fields {
    const tools = [...this.byTool].map(([name, sum]) => ({ name, ...sum })).sort((a, b) => b.tokens - a.tokens);
    const total = (of: "calls" | "characters" | "tokens"): number => tools.reduce((sum, tool) => sum + tool[of], 0);
    return {
      session: { calls: total("calls"), elapsedMinutes: Math.round((Date.now() - this.since) / 60_000) },
      characters: total("characters"),
      tokens: { used: total("tokens"), estimated: true },
      tools,
    };
  }

  /** Gives the number of calls that it forgets. */
  reset(): number {
    const calls = [...this.byTool.values()].reduce((sum, { calls }) => sum + calls, 0);
    this.byTool.clear();
    this.since = Date.now();
    return calls;
  }
}
