// Where the data folder is. The hook starts from this, so it imports nothing that takes time to load.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function home(...parts: string[]): string {
  return join(resolve(process.env.NAKSH_HOME || join(systemDataFolder(), "nakshastramcp")), ...parts);
}

function systemDataFolder(): string {
  if (process.platform === "win32") return process.env.LOCALAPPDATA ?? join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
}

export function logFile(): string {
  return home("logs", "nakshastramcp.log");
}

/** What the log was before its last rotation, as winston names it. */
export function earlierLogFile(): string {
  return home("logs", "nakshastramcp1.log");
}
