// Compiles the addon and the helper into npm/<platform>/. A git install runs this without development dependencies.

import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ADDON, helperName } from "../lib/loader.cjs";
import { capture, fail, root } from "./shell.mjs";

/** @typedef {{ reason: string, target: { kind: string[] }, filenames: string[] }} Message */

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
 * @param {string} platform
 * @param {{ command?: string[], env?: NodeJS.ProcessEnv }} [cargo] Cargo's subcommand with its flags, and variables.
 */
export function buildBinaries(platform, { command = ["build"], env } = {}) {
  const flags = ["--release", "--locked", "--message-format=json-render-diagnostics"];
  /** @type {Message[]} */
  const messages = capture("cargo", [...command, ...flags], { env: { ...process.env, ...env } })
    .split("\n")
    .map((line) => JSON.parse(line));
  /** @param {string} kind */
  const artifact = (kind) =>
    messages.findLast((message) => message.reason === "compiler-artifact" && message.target.kind.join() === kind)
      ?.filenames[0] ?? fail(`Cargo built no ${kind}.`);

  const folder = join(root, "npm", platform);
  mkdirSync(folder, { recursive: true });
  replace(artifact("cdylib"), join(folder, ADDON));
  replace(artifact("bin"), join(folder, helperName(platform)));
}
