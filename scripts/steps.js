// The steps that the npm scripts share. Each does nothing when its work is already done.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a command in the project with its output on stderr, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 */
export function run(command, args, cwd = root) {
  const shell = process.platform === "win32" && command === "npm";
  const { status } = spawnSync(command, shell ? args.map((arg) => `"${arg}"`) : args, {
    cwd,
    stdio: ["ignore", 2, 2],
    shell,
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * The time of the latest change under these paths of the project, or 0 if there are none.
 * @param {string[]} paths
 * @returns {number}
 */
function changedAt(...paths) {
  const times = paths.map((path) => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    const inside = stats?.isDirectory() ? readdirSync(join(root, path)).map((name) => join(path, name)) : [];
    return Math.max(stats?.mtimeMs ?? 0, changedAt(...inside));
  });
  return Math.max(0, ...times);
}

export function requireRust() {
  if (spawnSync("cargo", ["--version"]).status === 0) return;
  console.error(
    "Rust is needed to build NakshAstraMCP, and `cargo` was not found. Install it from https://rustup.rs and try again.",
  );
  process.exit(1);
}

export function hostTarget() {
  return /host: (\S+)/.exec(spawnSync("rustc", ["-vV"], { encoding: "utf8" }).stdout)?.[1] ?? "";
}

export function install() {
  const isCurrent = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json") - 2000;
  if (isCurrent && existsSync(join(root, "node_modules/@napi-rs/cli"))) return;
  run("npm", ["install", "--include=dev", "--global=false", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

/**
 * Each profile has its own folder, so that neither overwrites the other.
 * @param {"release" | "debug"} profile
 */
export function buildAddon(profile) {
  const addon = `native/${profile}/naksh.node`;
  if (changedAt(addon) > changedAt("crates", "grammars", "Cargo.toml", "Cargo.lock")) return;
  const began = new Date();
  const options = [
    "--manifest-path",
    "crates/napi/Cargo.toml",
    "--package-json-path",
    "package.json",
    "--output-dir",
    `native/${profile}`,
  ];
  run(process.execPath, [
    "node_modules/@napi-rs/cli/dist/cli.js",
    "build",
    ...options,
    ...(profile === "release" ? ["--release"] : []),
  ]);
  utimesSync(join(root, addon), began, began);
}

export async function bundle() {
  if (changedAt("dist/bundled.json") > changedAt("src", "package.json", "package-lock.json", "scripts")) return;
  await (await import("./bundle.js")).bundleInto(join(root, "dist"), root);
}

/** @param {"release" | "debug"} profile */
export async function build(profile) {
  requireRust();
  install();
  buildAddon(profile);
  await bundle();
}

/** The page is tested in a real browser. Where Debian's can be installed unattended, it is. */
export function installBrowser() {
  const has = (/** @type {string} */ name) => existsSync(`/usr/bin/${name}`);
  if (process.env.CHROMIUM || has("chromium") || has("google-chrome") || !has("apt-get") || process.getuid?.() !== 0)
    return;
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-qq", "--no-install-recommends", "chromium"]);
}
