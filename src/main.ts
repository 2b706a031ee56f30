import { runCommand } from "./cli/commands.ts";
import { keepHeapSmall } from "./config/v8.ts";
import { endWrites } from "./workspaces/writes.ts";

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", () => {});
keepHeapSmall();
runCommand(process.argv.slice(2)).then(async (code) => {
  await endWrites();
  // Exiting outright ends watches and indexing too; an unfinished index is resumed by the next run.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
});
