// Who may talk to an HTTP server of ours.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { isLoopback } from "./address.ts";

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response
    .writeHead(status, { "content-type": "application/json", "x-content-type-options": "nosniff" })
    .end(JSON.stringify(body));
}

/** A page of another site can reach a local port, under its own name or from its own origin. */
export function isForeign({ headers }: IncomingMessage, boundHost: string): boolean {
  const nameIn = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : "");
  const host = nameIn(`http://${headers.host}`);
  const isOwnName =
    [boundHost.toLowerCase(), hostname().toLowerCase()].includes(host) || isIP(host.replace(/^\[|\]$/g, "")) > 0;
  const isOwnHost = isLoopback(host) || (!isLoopback(boundHost) && isOwnName);
  return (
    !isOwnHost ||
    (headers.origin !== undefined && !isLoopback(nameIn(headers.origin)) && nameIn(headers.origin) !== host)
  );
}

export function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(/^Bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1] ?? ""), digest(token));
}
