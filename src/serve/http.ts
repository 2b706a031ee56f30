// Streamable HTTP, without sessions: each request stands alone, so a client outlives the server that it began with.
import { createServer as createHttpServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { ErrorCode, httpTransport } from "../mcp/sdk.ts";
import { createServer } from "../mcp/server.ts";
import { REQUEST_BYTES } from "../mcp/stdio-transport.ts";
import { chooseWorkspaces } from "../tools/choose.ts";
import { Usage } from "../tools/usage.ts";
import { version } from "../version.ts";
import type { Pool } from "../workspaces/pool.ts";
import type { Entry } from "../workspaces/registry.ts";
import type { Health } from "./address.ts";
import { hasToken, isForeign, isFromAnotherPage, KEEP_ALIVE_MS, sendJson, strangerRefusal } from "./guard.ts";

function refuse(
  response: ServerResponse,
  status: number,
  message: string,
  code: number = ErrorCode.InvalidRequest,
): void {
  sendJson(response, status, { jsonrpc: "2.0", error: { code, message } });
}

/** `undefined` if it is over the limit. The rest is still read, so that the client gets its answer. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= REQUEST_BYTES) chunks.push(chunk);
  }
  return bytes <= REQUEST_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

async function handle(pool: Pool, usage: Usage, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { host, auth_token } = pool.settings;
  if (isForeign(request, host)) return refuse(response, 403, "The Host or Origin is not this machine's.");
  if (!auth_token) {
    if (isFromAnotherPage(request)) return refuse(response, 403, "A web page needs auth_token as a bearer token.");
    const refusal = await strangerRefusal(request);
    if (refusal) return refuse(response.setHeader("connection", "close"), 403, refusal.message);
  }
  const url = new URL(request.url ?? "/", "http://localhost");
  if (url.pathname === "/health") {
    return sendJson(response, 200, {
      name: "nakshastramcp",
      version,
      pid: process.pid,
      role: pool.transports.stdio ? "editor" : "server",
    } satisfies Health);
  }
  if (auth_token && !hasToken(request, auth_token)) {
    return refuse(response.setHeader("www-authenticate", "Bearer"), 401, "Send auth_token as a bearer token.");
  }
  if (url.pathname.replace(/\/$/, "") !== "/mcp") return refuse(response, 404, "MCP is served at /mcp.");
  if (request.method !== "POST")
    return refuse(response.setHeader("allow", "POST"), 405, "This server keeps no sessions; use POST.");
  const body = await readBody(request);
  if (body === undefined) return refuse(response, 413, "The request is larger than the limit of 4 MB.");
  let message: unknown;
  try {
    message = JSON.parse(body);
  } catch {
    return refuse(response, 400, "The body is not JSON.", ErrorCode.ParseError);
  }
  const named = url.searchParams.get("workspace");
  const anonymous = { pool, projects: async (): Promise<Entry[]> => [], isTrusted: Boolean(auth_token) };
  const projects = named ? () => chooseWorkspaces(named, true, { ...anonymous, patienceMs: 0 }) : anonymous.projects;
  const server = createServer({ ...anonymous, projects }, usage);
  const transport = new (await httpTransport())({ sessionIdGenerator: undefined });
  // Closing cancels the call, if its client has gone.
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, message);
}

export function listen(pool: Pool): Promise<Server> {
  const usage = new Usage();
  const server = createHttpServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    handle(pool, usage, request, response).catch((thrown: Error) => {
      pool.log.write("warn", `An HTTP request failed (${thrown.name})`);
      if (response.headersSent) response.end();
      else refuse(response, 500, "The request could not be handled.", ErrorCode.InternalError);
    });
  });
  return new Promise((done, fail) =>
    server.on("error", fail).listen(pool.settings.port, pool.settings.host, () => done(server)),
  );
}
