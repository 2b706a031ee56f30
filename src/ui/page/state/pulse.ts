// Follows the server: its workspaces, and whether the index or git has moved on.
import { address } from "./address.ts";
import { ask, Unauthorised } from "./api.ts";
import { go } from "./history.ts";
import { redraw } from "./redraw.ts";
import { borrowToken, token } from "./token.ts";

const PULSE_MS = 1000;

export interface Pulse {
  workspaces?: string[];
  branch?: string;
  /** Every answer is asked for again when this changes. */
  stamp?: string;
  /** What holds for the whole workspace, such as that it is still being indexed. */
  warning?: string;
  error?: string;
  needsToken?: boolean;
}

let last: Pulse = {};

export function pulse(): Pulse {
  return last;
}

async function measure(): Promise<Pulse> {
  let { workspaces } = last;
  try {
    ({ workspaces } = await ask("workspaces"));
    if (!address().workspace && workspaces[0]) go(`?workspace=${encodeURIComponent(workspaces[0])}`, "replace");
    const { workspace, base } = address();
    return { workspaces, ...(await ask("pulse", { repo: workspace, base_ref: base })) };
  } catch (thrown) {
    if (thrown instanceof Unauthorised) return { needsToken: true };
    return { workspaces, error: (thrown as Error).message };
  }
}

export async function takePulse(): Promise<void> {
  let next = await measure();
  if (next.needsToken && !token()) {
    await borrowToken();
    next = await measure();
  }
  if (JSON.stringify(next) === JSON.stringify(last)) return;
  last = next;
  redraw();
}

export async function followServer(): Promise<void> {
  await takePulse();
  for (;;) {
    await new Promise((done) => setTimeout(done, PULSE_MS));
    if (!document.hidden) await takePulse();
  }
}
