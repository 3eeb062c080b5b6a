"use strict";
// Finds this platform's binaries. It runs before the first request, so it does as little as it can.

const { existsSync, readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
/** @type {{ name: string, version: string, optionalDependencies?: object }} */
const { name, version, optionalDependencies } = require("../package.json");

const PLATFORMS = [
  "darwin-arm64",
  "darwin-x64",
  "linux-arm64-gnu",
  "linux-arm64-musl",
  "linux-x64-gnu",
  "linux-x64-musl",
  "win32-arm64",
  "win32-x64",
];
const ADDON = "pi-http-native.node";
const root = dirname(__dirname);

/** @typedef {{ addon: any, helperPath: string }} Native */
/** @type {Native | undefined} */
let native;

/** Asks what this process has loaded, since a system can have both C libraries installed. */
function runsOnMusl() {
  try {
    return readFileSync("/proc/self/maps", "utf8").includes("/ld-musl-");
  } catch {
    return existsSync("/etc/alpine-release");
  }
}

function currentPlatform() {
  const libc = process.platform !== "linux" ? "" : runsOnMusl() ? "-musl" : "-gnu";
  return `${process.platform}-${process.arch}${libc}`;
}

/** @param {string} platform */
function helperName(platform) {
  return platform.startsWith("win32") ? "pi-http-view.exe" : "pi-http-view";
}

/** @param {string} platform */
function remedy(platform) {
  if (existsSync(join(root, "Cargo.toml"))) return `Run \`npm run build\` in ${root} (it needs Rust).`;
  if (!optionalDependencies) {
    return "This copy has only the binaries that were built when it was packed. Pack or install it from the source on this machine, with Rust and with scripts allowed.";
  }
  if (!PLATFORMS.includes(platform)) {
    return `Binaries exist for ${PLATFORMS.join(", ")}. Elsewhere, install from a clone of the source (it needs Rust).`;
  }
  return `Install ${name} again without leaving out optional dependencies, or install ${name}-${platform}@${version}.`;
}

/**
 * @param {string} platform
 * @param {string} problem
 * @param {unknown} [cause]
 */
function failure(platform, problem, cause) {
  return new Error(`${name} ${version}: ${problem}. ${remedy(platform)}`, { cause });
}

/** @param {string} platform */
function findAddon(platform) {
  const built = join(root, "npm", platform, ADDON);
  if (existsSync(built)) return built;
  try {
    return require.resolve(`${name}-${platform}/${ADDON}`);
  } catch (cause) {
    throw failure(platform, `found neither the package ${name}-${platform} nor ${built}`, cause);
  }
}

/** @returns {Native} */
function load() {
  const platform = currentPlatform();
  const path = findAddon(platform);
  let addon;
  try {
    addon = require(path);
  } catch (cause) {
    throw failure(platform, `${path} does not load (${/** @type {Error} */ (cause).message})`, cause);
  }
  if (addon.version() !== version) throw failure(platform, `${path} is version ${addon.version()}`);
  return { addon, helperPath: join(dirname(path), helperName(platform)) };
}

/** Loads the addon once. A failure is not remembered, so a missing binary can be installed without a restart. */
function loadNative() {
  native ??= load();
  return native;
}

module.exports = { ADDON, PLATFORMS, currentPlatform, helperName, loadNative };
