// Keeps other users out of a data folder that something else made, such as the user's own `mkdir`.
//
// On Windows, a folder under the user's profile inherits rights that do the same.
import { chmodSync, existsSync, readdirSync, statSync } from "node:fs";
import { Failure, messageOf } from "../failure.ts";
import { home, ownFolder } from "./home.ts";

const OTHERS = 0o077;
const STICKY = 0o1000;
const PRIVATE_FOLDERS = ["indexes", "libraries", "journals", "backups", "run", "logs"];
const OWN_NAMES = [...PRIVATE_FOLDERS, "grammars", "registry.json", "config.toml"];

function isOpenToOthers(path: string): boolean {
  return process.platform !== "win32" && existsSync(path) && (statSync(path).mode & OTHERS) !== 0;
}

export function closeToOthers(path: string): void {
  if (!isOpenToOthers(path)) return;
  try {
    chmodSync(path, statSync(path).mode & 0o700);
  } catch (thrown) {
    throw new Failure(
      `Other users can read ${path}, and that could not be changed: ${messageOf(thrown)}.`,
      "Make it yours alone with `chmod go-rwx`, or set NAKSH_HOME to a folder of your own.",
    );
  }
}

export function protectDataFolder(): void {
  if (!isOpenToOthers(home()) || !statSync(home()).isDirectory()) return;
  const { uid, mode } = statSync(home());
  const isOursAlone =
    uid === process.geteuid?.() && !(mode & STICKY) && readdirSync(home()).every((name) => OWN_NAMES.includes(name));
  if (isOursAlone) {
    closeToOthers(home());
    return;
  }
  // A folder that has other uses keeps its mode.
  for (const name of PRIVATE_FOLDERS) closeToOthers(ownFolder(name));
  closeToOthers(home("registry.json"));
}
