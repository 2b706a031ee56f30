import { type BaseContext, Builtins, Cli } from "clipanion";
import { version } from "../version.ts";
import { CallCommand, RefsCommand, SearchCommand, SymbolCommand } from "./asking.ts";
import { ChangesCommand, ImpactCommand } from "./changing.ts";
import { ExportCommand } from "./export.ts";
import { DoctorCommand, LogsCommand, StatusCommand, TestToolsCommand, VersionCommand } from "./health.ts";
import { HookCommand } from "./hook.ts";
import { AnalyzeCommand, DeregisterCommand, GcCommand, ListCommand, ReportCommand } from "./indexing.ts";
import { PullCommand } from "./models.ts";
import { ProvisionCommand, TryGrammarCommand } from "./provision.ts";
import { MoveCommand, RenameCommand } from "./renaming.ts";
import { McpCommand, RestartCommand, StartCommand, StopCommand, WatchCommand } from "./serving.ts";
import { SetupCommand } from "./setup.ts";
import { UiCommand } from "./ui.ts";

export const COMMANDS = [
  ...[StartCommand, McpCommand, WatchCommand, StopCommand, RestartCommand, UiCommand],
  ...[AnalyzeCommand, ReportCommand, ExportCommand, ListCommand, DeregisterCommand, GcCommand],
  ...[SearchCommand, SymbolCommand, RefsCommand, ImpactCommand, ChangesCommand, CallCommand],
  ...[RenameCommand, MoveCommand],
  ...[StatusCommand, LogsCommand, DoctorCommand, TestToolsCommand, VersionCommand],
  ...[SetupCommand, HookCommand, PullCommand, ProvisionCommand, TryGrammarCommand],
];

export async function runCommand(args: string[]): Promise<number> {
  const named = COMMANDS.filter(({ paths }) => paths.some(([name]) => name === args[0]));
  // Compiling the grammar of every command takes longer than most answers.
  const cli = Cli.from<BaseContext>([...(named.length > 0 ? named : COMMANDS), Builtins.HelpCommand], {
    binaryLabel: "NakshAstraMCP",
    binaryName: "nakshastramcp",
    binaryVersion: version,
    // Left to itself, it colours the help in a pipe too.
    enableColors: process.stdout.isTTY ? undefined : false,
  });
  let command: ReturnType<typeof cli.process>;
  try {
    command = cli.process(args, {});
  } catch (thrown) {
    const isKnown = named.length > 0;
    const cause = isKnown
      ? (thrown as Error).message.split("\n")[0]?.replace(/[.;].{0,30}:$|\.$/, "")
      : `There is no command "${args[0]}"`;
    process.stderr.write(
      `Error: ${cause}. Run \`nakshastramcp ${isKnown ? `${args[0]} ` : ""}--help\` to see what it takes.\n`,
    );
    return 2;
  }
  return cli.run(command, {});
}
