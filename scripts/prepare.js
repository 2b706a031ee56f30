// npm runs this after installing a checkout or a git URL. Only the second needs a build here and now.

import { writeLicences } from "./licences.js";
import { build, root } from "./steps.js";

if (/[\\/]git-clone[^\\/]*[\\/]?$/.test(root) || process.env._PACOTE_NO_PREPARE_) {
  await build("release");
  writeLicences(`${root}/dist`);
}
