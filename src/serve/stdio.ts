// Serves one editor on stdin and stdout, for the project that the editor has open.
import { setTimeout as sleep } from "node:timers/promises";
import { compileAtOnce } from "../config/v8.ts";
import { Failure } from "../failure.ts";
import { listenForHooks } from "../hook/listener.ts";
import { RootsListChangedNotificationSchema, type Server } from "../mcp/sdk.ts";
import { createServer } from "../mcp/server.ts";
import { StdioTransport } from "../mcp/stdio-transport.ts";
import type { Pool } from "../workspaces/pool.ts";
import { type Entry, register } from "../workspaces/registry.ts";
import { clientFolders } from "./roots.ts";

/** After stdin closes, calls in progress get this long. */
const FAREWELL_MS = 1500;
/** What no answer needs starts this long after the handshake. */
const CHORES_MS = 100;
const GAP_MS = 15;

/** Loading a module holds up the event loop, so it waits for a gap between calls, though not for long. */
async function pause(pool: Pool): Promise<void> {
  const latest = Date.now() + CHORES_MS * 10;
  while (Date.now() - pool.usedAt < GAP_MS && Date.now() < latest) await sleep(GAP_MS);
}

async function findProjects(server: Server, pool: Pool): Promise<Entry[]> {
  const skip = (thrown: unknown): never[] => {
    pool.log.write("warn", Failure.from(thrown).message);
    return [];
  };
  const entries = (await clientFolders(server, pool.log).catch(skip)).flatMap((folder) => {
    try {
      return [register(folder)];
    } catch (thrown) {
      return skip(thrown);
    }
  });
  for (const entry of entries.slice(0, pool.settings.mem_lru_size)) pool.warm(entry);
  return entries;
}

/** Resolves when the editor has gone, and says whether there ever was one. */
export async function serveStdio(pool: Pool, given: Entry[]): Promise<boolean> {
  let projects: Promise<Entry[]> | undefined = given.length > 0 ? Promise.resolve(given) : undefined;
  const currentProjects = (): Promise<Entry[]> => {
    projects ??= findProjects(server, pool);
    return projects;
  };
  const server = createServer({ pool, projects: currentProjects, isTrusted: true, mayRegister: true });
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    if (given.length === 0) projects = findProjects(server, pool);
  });
  server.oninitialized = () => {
    for (const entry of given.slice(0, pool.settings.mem_lru_size)) pool.warm(entry);
    void currentProjects();
    if (!pool.transports.stdio) setTimeout(() => pause(pool).then(() => listenForHooks(pool)), GAP_MS);
    pool.transports.stdio = "connected";
    if (pool.settings.bridge) pool.transports.http = "starting";
    pool.log.write("info", "Serving on stdio");
    setTimeout(async () => {
      await pause(pool);
      if (pool.settings.bridge)
        void (await import("./bridge.ts"))
          .holdPort(pool)
          .catch((thrown) => pool.log.write("warn", Failure.from(thrown).message));
      await sleep(CHORES_MS * 5);
      await pause(pool);
      await pool.log.open();
      await pool.models.fetchMissing(pool.log);
    }, CHORES_MS);
  };
  compileAtOnce();
  await new Promise<void>((done) => {
    const transport = new StdioTransport(() => setTimeout(done, FAREWELL_MS));
    void server.connect(transport).then(() => transport.finished.then(done));
  });
  return server.getClientVersion() !== undefined;
}
