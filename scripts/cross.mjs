// npm run cross [PLATFORM...]: builds for other platforms on Linux, with cargo-zigbuild. Default: all of them.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PLATFORMS } from "../lib/loader.cjs";
import { buildBinaries } from "./binaries.mjs";
import { capture, fail, root } from "./shell.mjs";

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

/** napi-build insists on a libnode to link to, although the addon looks Node's functions up at load time. */
function windowsFlags() {
  writeStub("libnode.dll", "");
  writeStub("libnode.a", "!<arch>\n");
  return [];
}

/** @type {Record<string, { triple: string, rustFlags?: () => string[] }>} */
const TARGETS = {
  "darwin-arm64": { triple: "aarch64-apple-darwin", rustFlags: appleFlags },
  "darwin-x64": { triple: "x86_64-apple-darwin", rustFlags: appleFlags },
  "linux-arm64-gnu": { triple: "aarch64-unknown-linux-gnu" },
  "linux-arm64-musl": { triple: "aarch64-unknown-linux-musl" },
  "linux-x64-gnu": { triple: "x86_64-unknown-linux-gnu" },
  "linux-x64-musl": { triple: "x86_64-unknown-linux-musl" },
  "win32-arm64": { triple: "aarch64-pc-windows-gnullvm", rustFlags: windowsFlags },
  "win32-x64": { triple: "x86_64-pc-windows-gnullvm", rustFlags: windowsFlags },
};

/** @param {string} platform */
function crossBuild(platform) {
  const { triple, rustFlags } = TARGETS[platform];
  const command = ["zigbuild", `--target=${platform.endsWith("-gnu") ? `${triple}.${GLIBC}` : triple}`];
  /** @type {NodeJS.ProcessEnv} */
  const env = { LIBNODE_PATH: stubs };
  if (rustFlags) env.CARGO_ENCODED_RUSTFLAGS = rustFlags().join("\x1f");
  if (!existsSync(capture("rustc", ["--print=target-libdir", `--target=${triple}`]))) {
    console.error(`The toolchain has no standard library for ${triple}: building one from rust-src.`);
    command.push("-Zbuild-std=std,panic_unwind");
    env.RUSTC_BOOTSTRAP = "1";
  }
  buildBinaries(platform, { command, env });
}

const platforms = process.argv.length > 2 ? process.argv.slice(2) : PLATFORMS;
const unknown = platforms.find((platform) => !PLATFORMS.includes(platform));
if (unknown !== undefined) fail(`Unknown platform "${unknown}". Choose from: ${PLATFORMS.join(", ")}.`);
for (const platform of platforms) crossBuild(platform);
