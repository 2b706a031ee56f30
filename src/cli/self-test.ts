// Calls every tool through a real client, on a project and a data folder made for the purpose.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadSettings } from "../config/settings.ts";
import { messageOf } from "../failure.ts";
import { Client, InMemoryTransport } from "../mcp/sdk-client.ts";
import { createServer } from "../mcp/server.ts";
import { version } from "../version.ts";
import { Pool } from "../workspaces/pool.ts";
import { register } from "../workspaces/registry.ts";
import { FILES, TRIALS } from "./trials.ts";

export interface Outcome {
  name: string;
  ok: boolean;
  detail?: string;
}

export async function testTools(): Promise<Outcome[]> {
  const { settings } = await loadSettings();
  const scratch = mkdtempSync(join(tmpdir(), "naksh-test-"));
  try {
    process.env.NAKSH_HOME = join(scratch, "home");
    mkdirSync(join(scratch, "sample"));
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(scratch, "sample", name), text);
    // The least that makes a repository, in which every file is new.
    for (const folder of ["objects", "refs"]) mkdirSync(join(scratch, "sample", ".git", folder), { recursive: true });
    writeFileSync(join(scratch, "sample", ".git", "HEAD"), "ref: refs/heads/main\n");
    const entry = register(join(scratch, "sample"));
    const pool = new Pool({ ...settings, custom_languages: {}, download_models: false }, false);
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new Client({ name: "test-tools", version });
    await Promise.all([
      createServer({ pool, projects: async () => [entry], isTrusted: true }).connect(far),
      client.connect(near),
    ]);
    const outcomes: Outcome[] = [];
    for (const { name } of (await client.listTools()).tools) {
      const [args, expected] = TRIALS[name] ?? [{}, "a trial for this tool"];
      const result = await client
        .callTool({ name, arguments: args })
        .catch((thrown) => ({ isError: true, content: [{ text: messageOf(thrown) }] }));
      const text = (result.content as { text: string }[]).map(({ text }) => text).join("\n");
      const ok = !result.isError && text.includes(expected);
      outcomes.push({ name, ok, ...(!ok && { detail: `expected ${expected} in ${text.slice(0, 300)}` }) });
    }
    pool.keepOnly([]);
    return outcomes;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
