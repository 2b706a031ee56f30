import { Command, Option } from "clipanion";
import { ownFolder } from "../config/home.ts";
import { download } from "../config/models.ts";
import { Failure } from "../failure.ts";
import { DataCommand } from "./base.ts";

/** For a command that is about to end. Gives what to tell the user. */
export async function pullInBackground(): Promise<string> {
  const { spawn } = await import("node:child_process");
  const options = {
    cwd: ownFolder(),
    env: { ...process.env, NAKSH_HOME: ownFolder() },
    detached: true,
    windowsHide: true,
    stdio: "ignore",
  } as const;
  spawn(process.execPath, [process.argv[1] ?? "", "models", "pull", "--background"], options)
    .on("error", () => {})
    .unref();
  return "Downloading the search models in the background. Search works meanwhile; download_models = false turns this off.";
}

export class PullCommand extends DataCommand {
  static paths = [["models", "pull"]];
  static usage = Command.Usage({
    category: "Set-up",
    description: "Turn on hybrid search and reranking, by downloading their models",
    examples: [["About 110 MB", "$0 models pull"]],
  });
  background = Option.Boolean("--background", false, { hidden: true });

  async run(): Promise<undefined> {
    const { models, log } = await this.openPool();
    if (this.background) {
      await models.fetchMissing(log);
      await log.close();
      return;
    }
    for (const { repository, state } of await models.states()) {
      if (repository && state !== "ready")
        await download(repository, (bytes) => this.showProgress(`${repository}: ${(bytes / 2 ** 20).toFixed(0)} MB`));
    }
    models.refresh(true);
    const states = await models.states();
    const faulty = states.find(({ state }) => state !== "ready");
    const cure =
      "Name a model, or the absolute path of a folder, with config.json, tokenizer.json and model.safetensors.";
    if (faulty) throw new Failure(`The model ${faulty.name} is ${faulty.state}.`, cure);
    return this.show({ models: states }, () =>
      states.length > 0
        ? states.map(({ name, folder }) => `${name} is ready in ${folder}`)
        : ["The models are turned off."],
    );
  }
}
