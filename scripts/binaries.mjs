// Compiles the addon and the helper into npm/<platform>/. A git install runs this without development dependencies.

import { copyFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ADDON, currentPlatform, helperName } from "../lib/loader.cjs";
import { NOTICES, noticesFor } from "./notices.mjs";
import { capture, fail, root } from "./shell.mjs";

/** @typedef {{ manifest_path: string, target: { kind: string[] }, filenames: string[] }} Artifact */

/**
 * Writing into a binary that a process has mapped would crash that process; a rename leaves it the old file.
 * @param {string} from
 * @param {string} to
 */
function replace(from, to) {
  if (existsSync(to) && readFileSync(from).equals(readFileSync(to))) return;
  copyFileSync(from, `${to}.new`);
  // Windows lets a running binary be moved, but not replaced.
  if (process.platform === "win32" && existsSync(to)) renameSync(to, `${to}.old`);
  renameSync(`${to}.new`, to);
}

/**
 * Runs Cargo with the release profile, or with the one that PI_HTTP_BUILD_PROFILE names, and gives what it compiled.
 * @param {string[]} command Cargo or a stand-in, its subcommand, and flags.
 * @param {NodeJS.ProcessEnv} [env] Added variables.
 * @returns {Artifact[]}
 */
export function compile([program, subcommand, ...flags], env) {
  const profile = process.env.PI_HTTP_BUILD_PROFILE || "release";
  const args = [subcommand, `--profile=${profile}`, "--locked", "--message-format=json-render-diagnostics", ...flags];
  return capture(program, args, { env: { ...process.env, ...env } })
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ reason }) => reason === "compiler-artifact");
}

/**
 * @param {string} platform
 * @param {Artifact[]} artifacts
 * @param {string} [packageRoot]
 */
export function placeBinaries(platform, artifacts, packageRoot = root) {
  /** @param {string} kind */
  const built = (kind) =>
    artifacts.findLast(({ target }) => target.kind.join() === kind) ?? fail(`Cargo built no ${kind}.`);

  const folder = join(packageRoot, "npm", platform);
  const addon = built("cdylib");
  replace(addon.filenames[0], join(folder, ADDON));
  replace(built("bin").filenames[0], join(folder, helperName(platform)));

  const dependencies = new Set(artifacts.map(({ manifest_path }) => manifest_path));
  dependencies.delete(addon.manifest_path);
  writeFileSync(join(folder, NOTICES), noticesFor([...dependencies]));
}

export const buildForThisMachine = () => placeBinaries(currentPlatform(), compile(["cargo", "build"]));
