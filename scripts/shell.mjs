// Runs the programs that the other scripts need, from the repository's root.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} folder */
export const manifestIn = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/**
 * Ends this script with a message and no stack trace.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program to its end, and ends this script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function run(program, args, options) {
  const result = spawnSync(program, args, { cwd: root, stdio: "inherit", maxBuffer: 2 ** 30, ...options });
  if (result.error) fail(`Cannot run ${program}: ${result.error.message}. Is it installed and on PATH?`);
  if (result.status !== 0) fail(`Failed (${result.signal ?? result.status}): ${program} ${args.join(" ")}`);
  return result;
}

/**
 * As `run`, but returns what the program printed.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function capture(program, args, options) {
  return String(run(program, args, { stdio: ["ignore", "pipe", "inherit"], ...options }).stdout).trim();
}

/** The Node that started npm. Inside an npm script, `node` is the development dependency instead. */
export const machineNode = process.env.npm_node_execpath ?? process.execPath;

/**
 * Runs the npm that started this script, which on Windows could otherwise be reached only through a shell.
 * @param {string[]} args
 * @param {Options} [options]
 */
export function npm(args, options) {
  return run(machineNode, [process.env.npm_execpath ?? fail("Start this script with `npm run`."), ...args], options);
}
