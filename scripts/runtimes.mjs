// The paths of the three runtimes that the tests run on.

import { join } from "node:path";
import { capture, fail, machineNode, manifestIn, root } from "./shell.mjs";

/**
 * These packages put their program in place with an install script, which a package manager may have skipped.
 * @param {"node" | "bun"} name
 */
export function pinned(name) {
  const wanted = manifestIn(".").devDependencies[name];
  const program = join(root, "node_modules", name, manifestIn(`node_modules/${name}`).bin[name]);
  const found = capture(program, ["--version"]).replace(/^v/, "");
  if (found !== wanted) fail(`${program} is version ${found}, not ${wanted}. Run \`npm ci\` with scripts allowed.`);
  return program;
}

/** The Node that runs npm, which stands for the oldest one supported. */
export function machine() {
  const found = capture(machineNode, ["-p", "process.versions.node"]);
  const least = manifestIn(".").engines.node.replace(">=", "");
  if (found.localeCompare(least, "en", { numeric: true }) < 0) fail(`Node ${found} is older than ${least}.`);
  if (!found.startsWith("20.")) {
    const message = `npm runs on Node ${found}, so nothing tests Node 20.`;
    if (process.env.CI) fail(message);
    console.warn(message);
  }
  return machineNode;
}
