// Provisioned grammars: one folder each under grammars/, with the library and a grammar.json.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { Failure, messageOf } from "../failure.ts";
import type { LanguageCheck, Options } from "../generated/core.ts";
import { addon } from "../native.ts";
import { exclusively, home, ownFolder, writeAtomically } from "./home.ts";

export type Grammar = Options["provisioned"][number];

const TRIAL_MS = 30_000;

export function provisionedGrammars(): Grammar[] {
  const names = existsSync(home("grammars")) ? readdirSync(home("grammars")).sort() : [];
  return names.filter((name) => existsSync(home("grammars", name, "grammar.json"))).map(readGrammar);
}

function readGrammar(name: string): Grammar {
  const path = home("grammars", name, "grammar.json");
  try {
    const { library, query, extensions } = JSON.parse(addon().readText(path)) as Grammar;
    return { name, library: home("grammars", name, library), query, extensions: [...extensions] };
  } catch (thrown) {
    throw new Failure(`${path} is damaged: ${messageOf(thrown)}.`, `Provision ${name} again, or delete its folder.`);
  }
}

/** Tries a grammar, and keeps it only if it works. Says where its symbols will come from. */
export async function provision(
  name: string,
  library: string,
  queryFile: string | undefined,
  extensions: string[],
): Promise<string> {
  if (!/^[a-z][a-z0-9_]*$/.test(name)) {
    throw new Failure(
      `"${name}" cannot name a language.`,
      "Use the grammar's own name, in lower-case letters, digits and _.",
    );
  }
  for (const path of queryFile ? [library, queryFile] : [library]) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new Failure(`${path} is not a file.`, "Check the path.");
  }
  const query = queryFile ? addon().readText(queryFile) : undefined;
  const source = await tryInChild({ name, library: resolve(library), query, extensions });
  const bytes = readFileSync(library);
  // Named by its contents, so that a running server keeps the library that it has loaded.
  const file = `${createHash("sha256").update(bytes).digest("hex").slice(0, 16)}${extname(library)}`;
  exclusively("grammars", () => {
    const earlier = readdirSync(ownFolder("grammars", name)).filter(
      (entry) => entry !== file && entry !== "grammar.json",
    );
    writeAtomically(home("grammars", name, file), bytes, 0o700);
    writeAtomically(
      home("grammars", name, "grammar.json"),
      JSON.stringify({ version: 1, library: file, query, extensions }, null, 2),
    );
    for (const entry of process.platform === "win32" ? [] : earlier)
      rmSync(home("grammars", name, entry), { force: true });
  });
  return source;
}

function tryInChild(grammar: Grammar): Promise<string> {
  const cure = `Build it from the grammar's sources with \`tree-sitter build\`, so that it exports tree_sitter_${grammar.name}.`;
  return new Promise((done, fail) => {
    const child = execFile(
      process.execPath,
      [process.argv[1] ?? "", "try-grammar"],
      { timeout: TRIAL_MS, killSignal: "SIGKILL", windowsHide: true },
      (failure, stdout) => {
        const check = stdout.startsWith("{") && !failure ? (JSON.parse(stdout) as LanguageCheck) : undefined;
        const ending = failure?.killed ? "hung" : `crashed (${failure?.signal ?? `exit code ${failure?.code ?? 0}`})`;
        if (check?.source) done(check.source);
        else if (check?.error?.startsWith("its query "))
          fail(new Failure(`${check.error}.`, "Correct the query. Nothing was changed."));
        else
          fail(
            new Failure(
              `${grammar.library} cannot be used: ${check?.error ?? `it ${ending} when it was tried`}.`,
              cure,
            ),
          );
      },
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify(grammar));
  });
}

/** The child's side of a trial. */
export async function tryGrammar(grammar: Grammar): Promise<LanguageCheck | undefined> {
  const engine = new (addon().Engine)(JSON.stringify({ provisioned: [grammar] }));
  return (JSON.parse(await engine.checkLanguages(grammar.name)) as LanguageCheck[])[0];
}
