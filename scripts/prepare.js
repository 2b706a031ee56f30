// npm runs this after installing a checkout or a git URL. Only the second needs a build here and now.

import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { writeLicences } from "./licences.js";
import { build, root } from "./steps.js";

/** With --global, npm's inner install links the package's place to this clone, and the outer one would unpack over it. */
function unlinkGlobalPlace() {
  const { npm_config_global_prefix: prefix = "", npm_package_name: name = "" } = process.env;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return;
  unlinkSync(place);
  mkdirSync(place);
}

if (/[\\/]git-clone[^\\/]*[\\/]?$/.test(root) || process.env._PACOTE_NO_PREPARE_) {
  await build("release");
  writeLicences(`${root}/dist`);
  if (!process.env._PACOTE_NO_PREPARE_) unlinkGlobalPlace();
}
