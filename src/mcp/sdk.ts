// The only module that names the SDK's files on the server side. It is loaded only to serve.
export { Server } from "@modelcontextprotocol/sdk/server/index.js";
export type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
export * from "@modelcontextprotocol/sdk/types.js";

export async function httpTransport(): Promise<
  typeof import("@modelcontextprotocol/sdk/server/streamableHttp.js").StreamableHTTPServerTransport
> {
  return (await import("@modelcontextprotocol/sdk/server/streamableHttp.js")).StreamableHTTPServerTransport;
}

export async function inProcessClient(): Promise<{
  Client: typeof import("@modelcontextprotocol/sdk/client/index.js").Client;
  InMemoryTransport: typeof import("@modelcontextprotocol/sdk/inMemory.js").InMemoryTransport;
}> {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { InMemoryTransport } = await import("@modelcontextprotocol/sdk/inMemory.js");
  return { Client, InMemoryTransport };
}

export async function stdioClient(): Promise<{
  Client: typeof import("@modelcontextprotocol/sdk/client/index.js").Client;
  StdioClientTransport: typeof import("@modelcontextprotocol/sdk/client/stdio.js").StdioClientTransport;
}> {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  return { Client, StdioClientTransport };
}
