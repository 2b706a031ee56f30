// Finds the search models in Hugging Face's standard cache, and downloads them into it.
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { Failure, messageOf } from "../failure.ts";
import { writeAtomically } from "./home.ts";
import { SETTINGS, type Settings } from "./settings.ts";

export interface Model {
  role: "embedder" | "reranker";
  name: string;
  /** Where it comes from; `undefined` if the setting names a folder. */
  repository?: string;
  /** `undefined` while any of its files is missing. */
  folder?: string;
  /** The settings ask for it. Otherwise it is used if it is there, and not missed. */
  isWanted: boolean;
}

const FILES = ["config.json", "tokenizer.json", "model.safetensors"];
const DOWNLOAD_MS = 15 * 60_000;

function cacheOf(repository: string): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const hub = HF_HUB_CACHE || join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface"), "hub");
  return join(hub, `models--${repository.replace("/", "--")}`);
}

function locate(role: Model["role"], name: string): Omit<Model, "isWanted"> {
  const ifWhole = (folder: string): string | undefined =>
    FILES.every((file) => existsSync(join(folder, file))) ? folder : undefined;
  const path = name.replace(/^~(?=[\\/])/, () => homedir());
  // A relative path would be read from the editor's folder, and so from a workspace.
  if (isAbsolute(path) || !/^(\w[\w.-]*\/)?\w[\w.-]*$/.test(name))
    return { role, name, folder: isAbsolute(path) ? ifWhole(path) : undefined };
  // The cross-encoders lost a hyphen in their names when they were moved.
  const short =
    role === "reranker" ? `cross-encoder/${name.replace(/-L-(\d+)-/, "-L$1-")}` : `sentence-transformers/${name}`;
  const repository = name.includes("/") ? name : short;
  const pointer = join(cacheOf(repository), "refs", "main");
  const folder = existsSync(pointer)
    ? ifWhole(join(cacheOf(repository), "snapshots", readFileSync(pointer, "utf8").trim()))
    : undefined;
  return { role, name, repository, folder };
}

/** The models that are not turned off, by an empty name or `none`. */
export function allowedModels(settings: Settings): Model[] {
  const roles = [
    ["embedder", "embedding_model"],
    ["reranker", "model_name"],
  ] as const;
  return roles
    .filter(([, key]) => !["", "none"].includes(settings[key].toLowerCase()))
    .map(([role, key]) => ({
      ...locate(role, settings[key]),
      isWanted: settings.download_models === true || settings[key] !== SETTINGS[key].fallback,
    }));
}

export function isOffline(): boolean {
  return /^(1|true|on|yes)$/i.test(process.env.HF_HUB_OFFLINE ?? "");
}

/** Each file appears whole or not at all, and the model only once it has them all. */
export async function download(repository: string, onProgress: (bytes: number) => void = () => {}): Promise<void> {
  if (isOffline())
    throw new Failure(`${repository} was not downloaded, since HF_HUB_OFFLINE is set.`, "Unset it, and try again.");
  const [{ pipeline }, { Readable }] = await Promise.all([import("node:stream/promises"), import("node:stream")]);
  const { HF_ENDPOINT = "https://huggingface.co", HF_TOKEN } = process.env;
  const options = {
    headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined,
    signal: AbortSignal.timeout(DOWNLOAD_MS),
  };
  const address = (file: string): string => `${HF_ENDPOINT.replace(/\/$/, "")}/${repository}/resolve/main/${file}`;
  const partial = join(cacheOf(repository), `${process.pid}.incomplete`);
  const discard = (): void => rmSync(partial, { force: true });
  process.once("exit", discard);
  try {
    const head = await fetch(address("config.json"), { ...options, method: "HEAD", redirect: "manual" });
    const commit = /^[0-9a-f]+$/.exec(head.headers.get("x-repo-commit") ?? "")?.[0] ?? "main";
    let bytes = 0;
    for (const file of FILES) {
      const response = await fetch(address(file), options);
      if (!response.ok || !response.body) throw new Error(`the server answered ${response.status} for ${file}`);
      mkdirSync(join(cacheOf(repository), "snapshots", commit), { recursive: true });
      const body = Readable.fromWeb(response.body as import("node:stream/web").ReadableStream).on(
        "data",
        (chunk: Buffer) => {
          bytes += chunk.length;
          onProgress(bytes);
        },
      );
      await pipeline(body, createWriteStream(partial));
      renameSync(partial, join(cacheOf(repository), "snapshots", commit, file));
    }
    writeAtomically(join(cacheOf(repository), "refs", "main"), commit, 0o644);
  } catch (thrown) {
    const cause = messageOf((thrown as Error).cause ?? thrown);
    throw new Failure(
      `${repository} could not be downloaded: ${cause}.`,
      "Check the name and the network, or set the model to a folder that holds it. Search works without it.",
    );
  } finally {
    process.off("exit", discard);
    discard();
  }
}
