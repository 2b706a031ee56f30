// Settings, strongest first: flags, NAKSH_ variables, config.toml, defaults.
import { existsSync } from "node:fs";
import { Failure, messageOf } from "../failure.ts";
import { addon } from "../native.ts";
import { home } from "./home.ts";
import { closeToOthers, protectDataFolder } from "./privacy.ts";
import { refuseStrayToken } from "./token-typos.ts";

interface Setting<T> {
  fallback: T;
  allowed: string;
  /** Gives `undefined` for a value that is not allowed. Flags and variables arrive as text. */
  read(value: unknown): T | undefined;
}

function numeric(fallback: number, min: number, max: number, isWhole = true): Setting<number> {
  const read = (value: unknown): number | undefined => {
    const number = typeof value === "string" && value.trim() ? Number(value) : value;
    return typeof number === "number" && number >= min && number <= max && (!isWhole || Number.isInteger(number))
      ? number
      : undefined;
  };
  return { fallback, read, allowed: `a ${isWhole ? "whole " : ""}number from ${min} to ${max}` };
}

function oneOf<const T extends string>(fallback: T, ...others: T[]): Setting<T> {
  const options = [fallback, ...others];
  const read = (value: unknown): T | undefined =>
    options.find((option) => option.toLowerCase() === String(value).toLowerCase());
  return { fallback, read, allowed: `one of ${options.join(", ")}` };
}

function text(fallback: string): Setting<string> {
  return { fallback, allowed: "text", read: (value) => (typeof value === "string" ? value : undefined) };
}

function toggle(fallback: boolean): Setting<boolean> {
  const read = (value: unknown): boolean | undefined =>
    /^(true|1|yes|on)$/i.test(String(value)) || (/^(false|0|no|off)$/i.test(String(value)) ? false : undefined);
  return { fallback, read, allowed: "true or false" };
}

/** The standard models add too little to be fetched unasked. */
const downloads: Setting<boolean | "named"> = {
  fallback: "named",
  allowed: "true, false or named",
  read: (value) => (value === "named" ? value : toggle(false).read(value)),
};

const languages: Setting<Record<string, string>> = {
  fallback: {},
  allowed: 'extensions with their languages, as in ".go=go,.rs=rust" or {"go":"go"}',
  read(value) {
    let pairs: unknown[][];
    try {
      const table = typeof value === "string" && value.trim().startsWith("{") ? JSON.parse(value) : value;
      if (typeof table === "string")
        pairs = table
          .split(",")
          .filter(Boolean)
          .map((pair) => pair.split("="));
      else pairs = typeof table === "object" && !Array.isArray(table) ? Object.entries(table) : [[]];
    } catch {
      return undefined;
    }
    const isPair = (pair: unknown[]): pair is [string, string] =>
      pair.length === 2 && pair.every((part) => typeof part === "string" && part.trim());
    if (!pairs.every(isPair)) return undefined;
    return Object.fromEntries(
      pairs.map(([extension, name]) => [
        extension.trim().replace(/^\.?/, ".").toLowerCase(),
        name.trim().toLowerCase(),
      ]),
    );
  },
};

const DAY_S = 86_400;

export const SETTINGS = {
  search_timeout_ms: numeric(500, 1, 600_000),
  rerank_timeout_ms: numeric(150, 0, 600_000),
  snippet_limit: numeric(10, 1, 10_000),
  scoring_alpha: numeric(0.7, 0, 1, false),
  search_cache_ttl_s: numeric(300, 0, DAY_S, false),
  model_name: text("ms-marco-TinyBERT-L-2-v2"),
  embedding_model: text("sentence-transformers/all-MiniLM-L6-v2"),
  download_models: downloads,
  debounce_ms: numeric(500, 0, 600_000),
  mem_threshold_mb: numeric(1024, 1, 1_000_000),
  mem_poll_interval_s: numeric(30, 0.01, DAY_S, false),
  mem_lru_size: numeric(5, 1, 1000),
  log_level: oneOf("INFO", "DEBUG", "WARNING", "ERROR"),
  log_max_bytes: numeric(5_000_000, 100, 10_000_000_000),
  log_backup_count: numeric(3, 0, 1000),
  transport: oneOf("streamable-http", "stdio"),
  host: text("127.0.0.1"),
  port: numeric(2102, 1, 65_535),
  bridge: toggle(true),
  auth_token: text(""),
  libraries: toggle(true),
  agents_md: toggle(true),
  tools: oneOf("all", "core", "mikk"),
  answers: oneOf("auto", "json", "lines"),
  custom_languages: languages,
};

export type Key = keyof typeof SETTINGS;
export type Settings = { [K in Key]: (typeof SETTINGS)[K]["fallback"] };
export type Flags = Partial<Record<Key, string | boolean>>;

export interface Loaded {
  settings: Settings;
  warnings: string[];
}

export async function loadSettings(flags: Flags = {}): Promise<Loaded> {
  const path = home("config.toml");
  const file = existsSync(path) ? await readConfig(path) : {};
  protectDataFolder();
  if (file.auth_token) closeToOthers(path);
  refuseStrayToken(file, path);
  const warnings = Object.keys(file).filter((key) => !Object.hasOwn(SETTINGS, key));
  const entries = Object.entries(SETTINGS).map(([key, setting]: [string, Setting<unknown>]) => {
    const variable = `NAKSH_${key.toUpperCase()}`;
    const flag = key === "custom_languages" ? "--config-lang" : `--${key}`;
    const layers: [string, unknown][] = [
      [path, file[key]],
      [variable, process.env[variable] || undefined],
      [flag, flags[key as Key]],
    ];
    const values = layers
      .filter(([, value]) => value !== undefined)
      .map(([source, value]) => checked(key, setting, source, value));
    return [key, key === "custom_languages" ? Object.assign({}, ...values) : (values.at(-1) ?? setting.fallback)];
  });
  return {
    settings: Object.fromEntries(entries),
    warnings: warnings.map((key) => `${key} in ${path} is not a setting, and is ignored.`),
  };
}

function checked(key: string, setting: Setting<unknown>, source: string, value: unknown): unknown {
  const read = setting.read(value);
  if (read !== undefined) return read;
  const shown = key === "auth_token" ? "not text" : JSON.stringify(value);
  throw new Failure(
    `${key} is ${shown} (from ${source}) but must be ${setting.allowed}.`,
    `Correct it, or remove it to use ${JSON.stringify(setting.fallback)}.`,
  );
}

async function readConfig(path: string): Promise<Record<string, unknown>> {
  const { default: toml } = await import("toml");
  try {
    return toml.parse(addon().readText(path));
  } catch (thrown) {
    const { line, location } = thrown as { line?: number; location?: { start: { line: number } } };
    const at = line ?? location?.start.line;
    throw new Failure(
      `${path} is not valid TOML${at ? ` at line ${at}` : ""}: ${messageOf(thrown).replace(/\.$/, "")}.`,
      "Correct it, or move the file away to use the defaults.",
    );
  }
}
