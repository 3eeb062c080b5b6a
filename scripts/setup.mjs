// Brings a checkout, fresh or not, to where it can run.

import { statSync } from "node:fs";
import { join } from "node:path";
import { buildForThisMachine } from "./binaries.mjs";
import { npm, root } from "./shell.mjs";

/** @param {string} path */
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function installAndBuild() {
  if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
    // In the foreground, because `prepare` compiles for minutes and would otherwise do so in silence.
    npm(["ci", "--include=dev", "--foreground-scripts"]);
  }
  buildForThisMachine();
}
