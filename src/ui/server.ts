// Serves the page, and the read-only questions that it asks, on loopback.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Failure } from "../failure.ts";
import { hasToken, isForeign, isFromAnotherPage, KEEP_ALIVE_MS, sendJson, strangerRefusal } from "../serve/guard.ts";
import type { Pool } from "../workspaces/pool.ts";
import { answer } from "./answers.ts";

const HOST = "127.0.0.1";
const FILES = new Map([
  ["/", ["index.html", "text/html"]],
  ["/page.js", ["page.js", "text/javascript"]],
  ["/page.css", ["page.css", "text/css"]],
]);
const POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

async function sendFile(response: ServerResponse, file: string, type?: string): Promise<void> {
  const text = await readFile(new URL(`./ui/${file}`, import.meta.url), "utf8");
  // CodeMirror writes a style sheet of its own, which only this lets in.
  const nonce = randomUUID();
  response
    .writeHead(200, {
      "content-type": `${type}; charset=utf-8`,
      "content-security-policy": `${POLICY}; style-src 'self' 'nonce-${nonce}'`,
      "x-content-type-options": "nosniff",
    })
    .end(type === "text/html" ? text.replace("NONCE", nonce) : text);
}

async function handle(pool: Pool, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? "/", "http://localhost");
  if (isForeign(request, HOST) || (pathname !== "/" && isFromAnotherPage(request)))
    return sendJson(response, 403, { error: "The Host or Origin is not this page's." });
  const refusal = pool.settings.auth_token ? undefined : await strangerRefusal(request);
  if (refusal)
    return sendJson(response.setHeader("connection", "close"), 403, { error: refusal.error, cure: refusal.cure });
  const [file, type] = FILES.get(pathname) ?? [];
  if (file) {
    await sendFile(response, file, type);
  } else if (!pathname.startsWith("/api/")) {
    sendJson(response, 404, { error: "There is no such page." });
  } else if (pool.settings.auth_token && !hasToken(request, pool.settings.auth_token)) {
    sendJson(response, 401, {
      error: "This needs auth_token.",
      cure: "Open the address that `nakshastramcp ui` printed.",
    });
  } else {
    sendJson(response, 200, await answer(pool, pathname.slice("/api/".length), Object.fromEntries(searchParams)));
  }
}

/** Gives the port that it listens on. */
export function servePage(pool: Pool, port: number): Promise<number> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    handle(pool, request, response).catch((thrown) => {
      const { error, cure } = Failure.from(thrown);
      sendJson(response, 400, { error, cure });
    });
  });
  return new Promise((done, fail) =>
    server.on("error", fail).listen(port, HOST, () => done((server.address() as AddressInfo).port)),
  );
}
