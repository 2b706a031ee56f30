// Bundles the command and the page, for the shortest start.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** Node compiles a whole file before it runs any of it, so what is large and not always needed gets one of its own. */
const APART = {
  winston: "winston",
  toml: "toml",
  "jsonc-parser": "jsonc-parser",
  sdk: "src/mcp/sdk.ts",
  "sdk-client": "src/mcp/sdk-client.ts",
};

const NO_VALIDATOR = `export class AjvJsonSchemaValidator {
  getValidator() { throw new Error("This build has no JSON Schema validator; see scripts/bundle.js."); }
}`;

/** @type {import("esbuild").Plugin} */
const leanStart = {
  name: "lean-start",
  setup(bundler) {
    for (const [name, source] of Object.entries(APART)) {
      const filter = new RegExp(source === name ? `^${name}$` : `/${name}\\.ts$`);
      bundler.onResolve({ filter }, ({ kind }) =>
        kind === "entry-point" ? undefined : { path: `./${name}.cjs`, external: true },
      );
    }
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
  /** @type {import("esbuild").BuildOptions & typeof common} */
  const forNode = {
    ...common,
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
  };
  const program = build({
    ...forNode,
    entryPoints: {
      main: "src/main.ts",
      compiled: "src/compiled.ts",
      hook: "src/hook/main.ts",
      "hook-alone": "src/hook/alone.ts",
      "watch-worker": "src/workspaces/watch-worker.ts",
      "cypher-child": "src/cypher/child.ts",
    },
  });
  // Our own code keeps its names, for the log.
  const libraries = build({ ...forNode, entryPoints: APART, minifyIdentifiers: true });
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
  const inputs = (await Promise.all([program, libraries, page])).flatMap(({ metafile }) =>
    Object.keys(metafile.inputs),
  );
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  execFileSync(process.execPath, ["--eval", 'require("./compiled.cjs").compileAll()'], { cwd: outdir });
  writeFileSync(join(outdir, "bundled.json"), JSON.stringify([...packages].sort()));
}
