// npm run cross -- [--tuned] [PLATFORM...]: builds for other platforms on Linux, with cargo-zigbuild. Default: all of them.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { currentPlatform, PLATFORMS } from "../lib/loader.cjs";
import { compile, placeBinaries } from "./binaries.mjs";
import { capture, fail, root } from "./shell.mjs";
import { buildTuned } from "./tune.mjs";

/** @type {Record<string, string>} */
const TRIPLES = {
  "darwin-arm64": "aarch64-apple-darwin",
  "darwin-x64": "x86_64-apple-darwin",
  "linux-arm64-gnu": "aarch64-unknown-linux-gnu",
  "linux-arm64-musl": "aarch64-unknown-linux-musl",
  "linux-x64-gnu": "x86_64-unknown-linux-gnu",
  "linux-x64-musl": "x86_64-unknown-linux-musl",
  "win32-arm64": "aarch64-pc-windows-gnullvm",
  "win32-x64": "x86_64-pc-windows-gnullvm",
};
const GLIBC = "2.17";
const stubs = join(root, "target", "link-stubs");

/**
 * @param {string} name
 * @param {string} content
 */
function writeStub(name, content) {
  const path = join(stubs, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Apple's SDK may not be copied, so each framework is a stub with no symbols, which are then bound at load time. */
function appleFlags() {
  for (const name of ["CoreFoundation", "Security"]) {
    const installName = `/System/Library/Frameworks/${name}.framework/Versions/A/${name}`;
    writeStub(
      `${name}.framework/${name}.tbd`,
      `--- !tapi-tbd\ntbd-version: 4\ntargets: [ x86_64-macos, arm64-macos ]\ninstall-name: '${installName}'\n...\n`,
    );
  }
  return [`-Lframework=${stubs}`, "-Clink-arg=-Wl,-undefined,dynamic_lookup"];
}

/** @type {(flags: string[], env: NodeJS.ProcessEnv) => ReturnType<typeof compile>} */
function compileForWindows(flags, env) {
  // napi-build insists on a libnode to link to, although the addon looks Node's functions up at load time.
  writeStub("libnode.dll", "");
  writeStub("libnode.a", "!<arch>\n");
  // cargo-zigbuild drops rustc's list of exports, and the linker would then export everything.
  const exports = writeStub("addon.def", "EXPORTS\nnapi_register_module_v1\n");
  return [
    ["rustc", ...flags, "--lib", "--", `-Clink-arg=${exports}`],
    ["zigbuild", ...flags, "--bins"],
  ].flatMap((args) => compile(["cargo-zigbuild", ...args], { ...env, LIBNODE_PATH: stubs }));
}

/**
 * @param {string} platform
 * @param {string[]} cargoFlags
 */
function crossCompile(platform, cargoFlags) {
  const triple = TRIPLES[platform];
  const flags = [`--target=${platform.endsWith("-gnu") ? `${triple}.${GLIBC}` : triple}`, ...cargoFlags];
  /** @type {NodeJS.ProcessEnv} */
  const env = {};
  if (!existsSync(capture("rustc", ["--print=target-libdir", `--target=${triple}`]))) {
    console.error(`The toolchain has no standard library for ${triple}: building one from rust-src.`);
    flags.push("-Zbuild-std=std,panic_unwind");
    env.RUSTC_BOOTSTRAP = "1";
  }
  if (platform.startsWith("win32")) return compileForWindows(flags, env);
  if (platform.startsWith("darwin")) env.CARGO_ENCODED_RUSTFLAGS = appleFlags().join("\x1f");
  return compile(["cargo-zigbuild", "zigbuild", ...flags], env);
}

const { values, positionals } = parseArgs({ options: { tuned: { type: "boolean" } }, allowPositionals: true });
const platforms = positionals.length > 0 ? positionals : PLATFORMS;
const unknown = platforms.find((platform) => !PLATFORMS.includes(platform));
if (unknown !== undefined) fail(`Unknown platform "${unknown}". Choose from: ${PLATFORMS.join(", ")}.`);
if (values.tuned && platforms.join() !== currentPlatform()) {
  fail(`--tuned runs the binaries, so it takes only this machine's platform: ${currentPlatform()}.`);
}
for (const platform of platforms) {
  const build = (/** @type {string[]} */ flags) => crossCompile(platform, flags);
  // Zig cannot link the counters.
  placeBinaries(platform, values.tuned ? buildTuned(build, "-Clinker=cc") : build([]));
}
