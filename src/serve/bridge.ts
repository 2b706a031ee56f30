// Serves HTTP on the shared port, now or as soon as whoever holds it lets go.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Failure, messageOf } from "../failure.ts";
import type { Pool } from "../workspaces/pool.ts";
import { checkBinding, origin, portHolder } from "./address.ts";
import { listen } from "./http.ts";

const RETRY_MS = 500;

async function tryPort(pool: Pool): Promise<boolean> {
  try {
    checkBinding(pool.settings);
    await listen(pool);
  } catch (thrown) {
    if (codeOf(thrown) === "EADDRINUSE") return false;
    const failure =
      thrown instanceof Failure
        ? thrown
        : new Failure(`Cannot listen: ${messageOf(thrown)}.`, "Choose another host or port.");
    pool.transports.http = `off: ${failure.message}`;
    throw failure;
  }
  pool.transports.http = `${origin(pool.settings)}/mcp`;
  pool.log.write("info", `Serving at ${pool.transports.http}`);
  return true;
}

/** Says who has the port for now. If that is not this process, it goes on trying. */
export async function holdPort(pool: Pool): Promise<"self" | "peer" | "stranger"> {
  if (await tryPort(pool)) return "self";
  const holder = await portHolder(pool.settings);
  const isStranger = holder === "stranger";
  pool.transports.http = isStranger
    ? `off: port ${pool.settings.port} is held by another program`
    : `standing by: another nakshastramcp serves ${origin(pool.settings)}/mcp`;
  pool.log.write(isStranger ? "warn" : "info", `HTTP is ${pool.transports.http}`);
  const takeOver = async (): Promise<void> => {
    do await sleep(isStranger ? RETRY_MS * 10 : RETRY_MS);
    while (!(await tryPort(pool)));
  };
  takeOver().catch((thrown) => pool.log.write("warn", messageOf(thrown)));
  return isStranger ? "stranger" : "peer";
}
