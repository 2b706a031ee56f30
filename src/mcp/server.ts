// The tools as an MCP server, on any transport.
import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import type { Progress } from "../generated/core.ts";
import { inputSchema } from "../tools/arguments.ts";
import { callTool, describeProgress } from "../tools/call.ts";
import { toolNamed, toolsOf } from "../tools/table.ts";
import { ALWAYS_LOADED, type Caller, type Tool } from "../tools/tool.ts";
import { Usage } from "../tools/usage.ts";
import { version } from "../version.ts";
import { blocksOf } from "./content.ts";
import { PROMPTS } from "./prompts.ts";
import { listResources, listTemplates, readResource } from "./resources.ts";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  Server,
} from "./sdk.ts";

const PATIENCE_MS = 20_000;
const RESOURCE_NOT_FOUND = -32002;
const UNCOUNTED = ["mikk_token_stats", "mikk_reset_session"];

const INSTRUCTIONS = `A live map of this codebase; every answer reflects all earlier writes.
Begin with deep_context for a question, task or bug. Use find_symbol for a definition, read_file with symbols for just its body, and search_codebase instead of grep.
Before changing a symbol, call find_references: references are proven, and possible ones need your check.`;
const MORE_INSTRUCTIONS = `
impact says what a change would reach, and rename does a rename safely. After editing, detect_changes names what broke and the tests to run.
For the big picture, use get_session_context, query and inspect.`;

export type Client = Pick<Caller, "pool" | "projects" | "isTrusted" | "mayRegister">;

function describe(tool: Tool): object {
  const annotations = { readOnlyHint: !tool.effect, destructiveHint: tool.effect === "changes", openWorldHint: false };
  const _meta = ALWAYS_LOADED.includes(tool.name) ? { "anthropic/alwaysLoad": true } : undefined;
  return { name: tool.name, description: tool.description, inputSchema: inputSchema(tool), annotations, _meta };
}

/** To MCP, an unknown tool is an error of the protocol, not a tool's result. */
function calledTool(name: string, set: Settings["tools"]): Tool {
  try {
    return toolNamed(name, set);
  } catch (thrown) {
    throw new McpError(ErrorCode.InvalidParams, Failure.from(thrown).message);
  }
}

/** MCP asks that progress only grow, and reading and resolving each count from zero. */
function progressSender(send: (progress: number, message: string) => void): (progress: Progress) => void {
  let sent = 0;
  return (progress) => {
    const share = progress.total > 0 ? progress.done / progress.total : 0;
    sent = Math.max(sent + 0.001, progress.stage === "resolving" ? 70 + 29 * share : 70 * share);
    send(Number(sent.toFixed(3)), describeProgress(progress));
  };
}

/** A transport that keeps no sessions passes one `usage` to all its servers. */
export function createServer(client: Client, usage = new Usage()): Server {
  const { settings, log } = client.pool;
  const server = new Server(
    { name: "nakshastramcp", version },
    {
      capabilities: { tools: {}, resources: {}, prompts: {} },
      instructions: INSTRUCTIONS + (settings.tools === "core" ? "" : MORE_INSTRUCTIONS),
    },
  );
  function sending(tool: string, blocks: string[]): CallToolResult["content"] {
    // Only Mikk's tools ask for the count, which does not include their asking.
    if (settings.tools === "mikk" && !UNCOUNTED.includes(tool)) usage.note(tool, blocks);
    return blocks.map((text) => ({ type: "text", text }));
  }
  server.onerror = (thrown) => log.write("warn", `A message could not be handled (${thrown.name})`);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolsOf(settings.tools).map(describe) }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<CallToolResult> => {
      const [began, progressToken] = [Date.now(), params._meta?.progressToken];
      const send = (progress: number, message: string): void => {
        if (progressToken === undefined) return;
        sendNotification({
          method: "notifications/progress",
          params: { progressToken, progress, total: 100, message },
        }).catch(() => {});
      };
      const tool = calledTool(params.name, settings.tools);
      const { name } = tool;
      try {
        const answer = await callTool(tool, params.arguments ?? {}, {
          ...client,
          patienceMs: PATIENCE_MS,
          usage,
          signal,
          onProgress: progressSender(send),
        });
        log.write("debug", `${name} took ${Date.now() - began} ms`);
        const blocks = blocksOf(answer, settings.answers, server.getClientVersion()?.name);
        return { content: sending(name, blocks) };
      } catch (thrown) {
        const { error, cure } = Failure.from(thrown);
        // The cause may quote the caller's text, so only the cure is logged.
        if (signal.aborted) log.write("info", `${name} was cancelled. ${cure}`);
        else log.write("error", `${name} failed. ${cure}`);
        return { isError: true, content: sending(name, [JSON.stringify({ error, cure })]) };
      }
    },
  );
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: listResources() }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: listTemplates() }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }, { signal }) => {
    const contents = await readResource(uri, { ...client, patienceMs: PATIENCE_MS, signal }).catch((thrown) => {
      throw new McpError(ErrorCode.InvalidParams, Failure.from(thrown).message);
    });
    if (!contents) throw new McpError(RESOURCE_NOT_FOUND, `There is no resource ${uri.slice(0, 200)}.`, { uri });
    return { contents: [contents] };
  });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: PROMPTS.map(({ write, ...prompt }) => prompt),
  }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt)
      throw new McpError(ErrorCode.InvalidParams, `The prompts are ${PROMPTS.map(({ name }) => name).join(" and ")}.`);
    return {
      description: prompt.description,
      messages: [{ role: "user", content: { type: "text", text: prompt.write(params.arguments ?? {}) } }],
    };
  });
  return server;
}
