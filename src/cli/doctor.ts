// The checks of `doctor`. One that throws has failed.
import { existsSync, readFileSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { freemem } from "node:os";
import { join } from "node:path";
import { exclusively, home, ownFolder } from "../config/home.ts";
import { loadSettings, SETTINGS, type Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import type { LanguageCheck } from "../generated/core.ts";
import { addon } from "../native.ts";
import { portHolder } from "../serve/address.ts";
import { lastRecord, runningServer } from "../serve/background.ts";
import { indexFolder } from "../workspaces/live.ts";
import { Pool } from "../workspaces/pool.ts";
import { registered } from "../workspaces/registry.ts";
import { count } from "./base.ts";

interface Finding {
  status: "ok" | "warn" | "fail";
  detail: string;
  cure?: string;
}

const ok = (detail: string): Finding => ({ status: "ok", detail });
const warn = (detail: string, cure: string): Finding => ({ status: "warn", detail, cure });
const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);

/** The defaults stand in for settings that cannot be read, so that the other checks still run. */
async function settings(): Promise<Settings> {
  const defaults = Object.fromEntries(
    Object.entries(SETTINGS).map(([key, { fallback }]) => [key, fallback]),
  ) as Settings;
  return loadSettings().then(
    ({ settings }) => settings,
    () => defaults,
  );
}

/** Indexed workspaces with their number of folders, each opened and brought up to date. */
async function openIndexes(): Promise<number[]> {
  const pool = new Pool(await settings(), false);
  const folders: number[] = [];
  for (const entry of registered().filter(
    (entry) => existsSync(entry.path) && existsSync(indexFolder(pool.engine, entry)),
  )) {
    folders.push(
      await pool.use(entry, (workspace) =>
        workspace
          .sync()
          .then(() => workspace.finish())
          .then(() => workspace.folders),
      ),
    );
  }
  return folders;
}

function checks(): Record<string, () => Finding | Promise<Finding>> {
  let indexes: Promise<number[]> | undefined;
  const indexed = (): Promise<number[]> => {
    indexes ??= openIndexes();
    return indexes;
  };
  return {
    node() {
      const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
      if (major * 100 + minor < 2019)
        throw new Failure(`Node is ${process.versions.node}.`, "Install Node 20.19 or later.");
      return ok(process.versions.node);
    },
    addon: () =>
      addon().profile() === "release"
        ? ok("release build")
        : warn("This is a debug build, which is slow.", "Run `npm run build`."),
    async grammars() {
      const languages: LanguageCheck[] = JSON.parse(await new Pool(await settings(), false).engine.checkLanguages());
      const broken = languages.find(({ error }) => error);
      if (broken)
        throw new Failure(
          `${broken.name}: ${broken.error}.`,
          `Provision it again, or delete ${home("grammars", broken.name)}.`,
        );
      return ok(`${count(languages.length, "language")} load`);
    },
    async config() {
      const { warnings } = await loadSettings();
      if (warnings.length > 0) return warn(warnings.join(" "), "Correct or remove it.");
      return ok(existsSync(home("config.toml")) ? home("config.toml") : "defaults");
    },
    data_folder() {
      const probe = join(ownFolder(), `probe-${process.pid}`);
      writeFileSync(probe, "");
      rmSync(probe);
      const isShared = process.platform !== "win32" && (statSync(home()).mode & 0o077) !== 0;
      return isShared ? warn(`Other users can look into ${home()}.`, "Run `chmod 700` on it.") : ok(home());
    },
    disk() {
      const { bavail, bsize } = statfsSync(ownFolder());
      const free = `${megabytes(bavail * bsize)} MB free`;
      if (megabytes(bavail * bsize) < 20) throw new Failure(`Only ${free}.`, "Free some space, or move NAKSH_HOME.");
      return megabytes(bavail * bsize) < 500
        ? warn(`Only ${free}.`, "Free some space; `nakshastramcp gc` may help.")
        : ok(free);
    },
    memory() {
      const free = `${megabytes(freemem())} MB free`;
      return megabytes(freemem()) < 256 && process.platform !== "darwin"
        ? warn(`Only ${free}.`, "Close other programs, or lower mem_lru_size.")
        : ok(free);
    },
    async port() {
      const { host, port } = await settings();
      const holder = await portHolder({ host, port });
      if (holder === "stranger")
        return warn(`Port ${port} is held by another program; stdio still works.`, "Set `port` to a free one.");
      return ok(holder === "nobody" ? `${port} is free` : `${port} is served by nakshastramcp (process ${holder.pid})`);
    },
    locks() {
      const second = new (addon().FileLock)(join(ownFolder("run"), "doctor.lock"));
      if (exclusively("doctor", () => second.tryAcquire()))
        throw new Failure("File locks have no effect in the data folder.", "Move NAKSH_HOME to a local disk.");
      second.release();
      const isStale = !runningServer() && lastRecord();
      return isStale
        ? warn("A server was killed and left its record.", "It blocks nothing. `nakshastramcp stop` clears it.")
        : ok("working, none stale");
    },
    registry() {
      const missing = registered().filter(({ path }) => !existsSync(path));
      if (missing.length > 0)
        return warn(`Gone: ${missing.map(({ path }) => path).join(", ")}.`, "`nakshastramcp gc` forgets them.");
      return ok(count(registered().length, "workspace"));
    },
    indexes: async () => ok(`${(await indexed()).length} opened and current`),
    async watch_limits() {
      if (process.platform !== "linux") return ok("no limit applies; each call compares sizes and times");
      const limit = Number(readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8"));
      const needed = (await indexed().catch(() => [])).reduce((sum, folders) => sum + folders, 0);
      const detail = `${needed} folders to watch, of ${limit} allowed`;
      return needed * 2 > limit
        ? warn(`${detail}.`, "Raise it with `sudo sysctl fs.inotify.max_user_watches=524288`.")
        : ok(detail);
    },
    async hooks() {
      const editors = (await import("../editors/try-hooks.ts")).tryHooks();
      if (editors.length === 0) return ok("none in your editors; `nakshastramcp setup` adds one");
      return ok(`told of a sample break, as set up for ${editors.join(", ")}`);
    },
    async models() {
      const states = await new Pool(await settings(), false).models.states();
      const detail = states.map(({ name, state }) => `${name}: ${state}`).join("; ") || "turned off";
      return states.every(({ state }) => ["ready", "not installed"].includes(state))
        ? ok(detail)
        : warn(`${detail}.`, "Search works without them. Run `nakshastramcp models pull`.");
    },
  };
}

export async function runChecks(): Promise<(Finding & { name: string })[]> {
  const findings = [];
  for (const [name, check] of Object.entries(checks())) {
    try {
      findings.push({ name, ...(await check()) });
    } catch (thrown) {
      const { error, cure } = Failure.from(thrown);
      findings.push({
        name,
        status: "fail" as const,
        detail: error,
        cure: thrown instanceof Failure ? cure : "Check the data folder's permissions, or set NAKSH_HOME.",
      });
    }
  }
  return findings;
}
