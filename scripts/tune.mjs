// Profile-guided optimisation: builds with counters, runs typical work, and builds again for what was counted.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { currentPlatform } from "../lib/loader.cjs";
import { placeBinaries } from "./binaries.mjs";
import { capture, fail, root, run } from "./shell.mjs";

/**
 * Unlike RUSTFLAGS, this adds to the flags in .cargo/config.toml.
 * @param {string[]} flags
 */
const withRustFlags = (...flags) => [`--config=target.'cfg(all())'.rustflags=${JSON.stringify(flags)}`];

/** Gives a function that runs llvm-profdata, which must be of the compiler's LLVM to read its counts. */
function findProfdata() {
  const tools = join(capture("rustc", ["--print=target-libdir"]), "..", "bin");
  const env = { ...process.env, PATH: tools + delimiter + process.env.PATH };
  const versionIn = (/** @type {unknown} */ text) => /LLVM version:? (\d+)/.exec(String(text))?.[1];
  const needed = versionIn(capture("rustc", ["-vV"]));
  if (versionIn(spawnSync("llvm-profdata", ["merge", "--version"], { env }).stdout) !== needed) {
    fail(`A tuned build needs the llvm-profdata of LLVM ${needed}. Run: rustup component add llvm-tools`);
  }
  return (/** @type {string[]} */ args) => run("llvm-profdata", args, { env });
}

/**
 * One command makes both builds. Another would name the functions differently, and the counts would silently not apply.
 * @param {(cargoFlags: string[]) => import("./binaries.mjs").Artifact[]} build For this machine's platform.
 * @param {string[]} countingFlags For rustc, in the first build alone.
 */
export function buildTuned(build, ...countingFlags) {
  const [platform, profdata] = [currentPlatform(), findProfdata()];
  const folder = join(root, "target", "tuning");
  const [counting, counts, profile] = ["package", "counts", "merged.profdata"].map((name) => join(folder, name));
  rmSync(folder, { recursive: true, force: true });

  // In a copy of the package, so that a failure cannot leave the counting binaries in use.
  mkdirSync(join(counting, "npm", platform), { recursive: true });
  for (const path of ["lib", "package.json"]) cpSync(join(root, path), join(counting, path), { recursive: true });
  placeBinaries(platform, build(withRustFlags(`-Cprofile-generate=${counts}`, ...countingFlags)), counting);
  run(process.execPath, ["scripts/training/run.mjs", counting]);

  profdata(["merge", `--output=${profile}`, counts]);
  return build(withRustFlags(`-Cprofile-use=${profile}`));
}
