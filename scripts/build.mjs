// npm run build [-- --tuned]: a release build for this machine.

import { parseArgs } from "node:util";
import { currentPlatform } from "../lib/loader.cjs";
import { buildForThisMachine, compile, placeBinaries } from "./binaries.mjs";
import { buildTuned } from "./tune.mjs";

if (parseArgs({ options: { tuned: { type: "boolean" } } }).values.tuned) {
  // With a target named, the flags do not reach build scripts and macros.
  const build = (/** @type {string[]} */ flags) => compile(["cargo", "build", "--target=host-tuple", ...flags]);
  placeBinaries(currentPlatform(), buildTuned(build));
} else {
  buildForThisMachine();
}
