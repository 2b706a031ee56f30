// What every command shares: one line for a failure, data as JSON on request, and progress on a terminal.
import { Command, Option } from "clipanion";
import { type Flags, loadSettings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { describeProgress } from "../tools/call.ts";
import type { Caller } from "../tools/tool.ts";
import { workspaceHere } from "../workspaces/locate.ts";
import { Pool } from "../workspaces/pool.ts";

/** Keeps a file's text from moving the cursor or recolouring the terminal. */
function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD");
}

export function count(number: unknown, noun: string): string {
  // `toLocaleString` would take longer to load its data than most commands take.
  return `${String(Number(number)).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${number === 1 ? "" : "s"}`;
}

export abstract class BaseCommand extends Command {
  private showsProgress = false;

  /** Gives the exit code, if it is not 0. */
  protected abstract run(): Promise<number | undefined>;

  async execute(): Promise<number> {
    try {
      return (await this.run()) ?? 0;
    } catch (thrown) {
      const { error, cure, message } = Failure.from(thrown);
      if (process.connected) await new Promise((sent) => process.send?.({ error, cure }, sent));
      this.note(`Error: ${message}`);
      return 1;
    }
  }

  protected print(...lines: string[]): void {
    this.clearProgress();
    if (lines.length > 0) this.context.stdout.write(`${printable(lines.join("\n"))}\n`);
  }

  /** For the person, apart from the data. */
  protected note(line: string): void {
    this.clearProgress();
    this.context.stderr.write(`${printable(line)}\n`);
  }

  protected showProgress(line: string): void {
    this.showsProgress = Boolean(process.stderr.isTTY);
    if (this.showsProgress) this.context.stderr.write(`\r\x1b[K${line}`);
  }

  private clearProgress(): void {
    if (this.showsProgress) this.context.stderr.write("\r\x1b[K");
    this.showsProgress = false;
  }

  protected async openPool(flags: Flags = {}, isServing = false): Promise<Pool> {
    const { settings, warnings } = await loadSettings(flags);
    for (const warning of warnings) this.note(`Warning: ${warning}`);
    return new Pool(settings, isServing);
  }

  /** The person at the terminal, whose project is the workspace around the current folder. */
  protected caller(pool: Pool): Caller {
    return {
      pool,
      patienceMs: Number.POSITIVE_INFINITY,
      isTrusted: true,
      projects: async () => [workspaceHere() ?? []].flat(),
      onProgress: (progress) => this.showProgress(`Indexing: ${describeProgress(progress)}`),
    };
  }
}

export abstract class DataCommand extends BaseCommand {
  json = Option.Boolean("--json", false, { description: "Print the data as JSON" });

  protected show(data: object, lines: () => string[]): undefined {
    if (this.json) this.print(JSON.stringify(data));
    else this.print(...lines());
    return undefined;
  }
}

export const CONFIG_LANG = { description: 'Read more extensions as a language: ".pyx=python,.jsm=javascript"' };
