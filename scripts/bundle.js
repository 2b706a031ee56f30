// Bundles the command and the page, for the shortest start.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** Large, and not needed for a first answer, so each gets a file of its own. */
const APART = ["winston", "toml", "jsonc-parser"];

const NO_VALIDATOR = `export class AjvJsonSchemaValidator {
  getValidator() { throw new Error("This build has no JSON Schema validator; see scripts/bundle.js."); }
}`;

/** @type {import("esbuild").Plugin} */
const leanStart = {
  name: "lean-start",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${APART.join("|")})$`) }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: `./${path}.cjs`, external: true },
    );
    // With a server running, the hook needs none of this.
    bundler.onResolve({ filter: /^\.\/alone\.ts$/ }, () => ({ path: "./hook-alone.cjs", external: true }));
    // The SDK sets up Ajv at every start, for elicitation and output schemas, and we use neither.
    bundler.onLoad({ filter: /validation[\\/]ajv-provider\.js$/ }, () => ({ contents: NO_VALIDATOR }));
  },
};

/**
 * @param {string} outdir
 * @param {string} root
 */
export async function bundleInto(outdir, root) {
  rmSync(outdir, { recursive: true, force: true });
  const common = { absWorkingDir: root, bundle: true, metafile: true, minifyWhitespace: true, minifySyntax: true };
  const program = build({
    ...common,
    entryPoints: {
      main: "src/main.ts",
      hook: "src/hook/main.ts",
      "hook-alone": "src/hook/alone.ts",
      "watch-worker": "src/workspaces/watch-worker.ts",
      "cypher-child": "src/cypher/child.ts",
      ...Object.fromEntries(APART.map((name) => [name, name])),
    },
    outdir,
    // Node's loader for ES modules would add a sixth to the time before the handshake.
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__url" },
    banner: { js: '"use strict";const __url=require("node:url").pathToFileURL(__filename).href;' },
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    plugins: [leanStart],
  });
  const entryPoints = ["index.html", "page.css", "page.tsx"].map((name) => `src/ui/page/${name}`);
  const page = build({
    ...common,
    entryPoints,
    outdir: join(outdir, "ui"),
    format: "esm",
    minifyIdentifiers: true,
    loader: { ".html": "copy" },
  });
  // `pack` reads from this whose licences must ship.
  const inputs = (await Promise.all([program, page])).flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  writeFileSync(join(outdir, "bundled.json"), JSON.stringify([...packages].sort()));
}
