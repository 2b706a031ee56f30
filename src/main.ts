import { runCommand } from "./cli/commands.ts";

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", () => {});
runCommand(process.argv.slice(2)).then((code) => {
  // Exiting outright ends watches and indexing too; an unfinished index is resumed by the next run.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
});
