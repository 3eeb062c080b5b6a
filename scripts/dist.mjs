// npm run dist: packs the release into dist/: the main package, and one for each platform that is built in npm/.

import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ADDON, helperName, PLATFORMS } from "../lib/loader.cjs";
import { NOTICES } from "./notices.mjs";
import { fail, manifestIn, npm, root, run } from "./shell.mjs";

const MAX_TARBALL_BYTES = 6_000_000;
const dist = join(root, "dist");
const main = { ...manifestIn("."), scripts: undefined, devDependencies: undefined, allowScripts: undefined };
const { name, version, license, engines, repository } = main;

/**
 * Packs a copy, so that the checkout's own manifests never change.
 * @param {{ name: string, [key: string]: unknown }} manifest
 * @param {(folder: string) => void} fill Copies the files into the folder.
 */
function pack(manifest, fill) {
  const folder = mkdtempSync(join(tmpdir(), `${name}-`));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  fill(folder);
  cpSync(join(root, "LICENSE"), join(folder, "LICENSE"));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  npm(["pack", "--loglevel=error", "--pack-destination", dist], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });

  const tarball = `${manifest.name}-${version}.tgz`;
  // On machine code, gzip does 2% better than the zlib in npm.
  const { stdout } = run("gzip", ["-9n"], { input: gunzipSync(readFileSync(join(dist, tarball))), stdio: "pipe" });
  writeFileSync(join(dist, tarball), stdout);
  const size = stdout.length;
  console.log(`dist/${tarball}: ${(size / 1e6).toFixed(2)} MB`);
  if (size > MAX_TARBALL_BYTES) fail(`That is over ${MAX_TARBALL_BYTES / 1e6} MB. Is it a release build?`);
}

function packMain() {
  /** @type {string[]} */
  const files = main.files.filter((/** @type {string} */ path) => !path.startsWith("npm/"));
  // Not in the checkout's manifest, where a version that is not published yet would break `npm ci`.
  const optionalDependencies = Object.fromEntries(PLATFORMS.map((platform) => [`${name}-${platform}`, version]));
  pack({ ...main, files, optionalDependencies }, (folder) => {
    for (const path of files) cpSync(join(root, path), join(folder, path), { recursive: true });
  });
}

/** @param {string} platform */
function packPlatform(platform) {
  const files = [ADDON, helperName(platform), NOTICES];
  // Yarn would otherwise keep the package in a zip file, from which nothing can be run.
  const shared = { version, license, engines, repository, type: "commonjs", files, preferUnplugged: true };
  pack({ ...manifestIn(`npm/${platform}`), ...shared }, (folder) => {
    for (const file of files) cpSync(join(root, "npm", platform, file), join(folder, file));
    writeFileSync(join(folder, "README.md"), `Binaries for \`${name}\` on ${platform}. Install \`${name}\` instead.\n`);
  });
}

const built = PLATFORMS.filter((platform) => existsSync(join(root, "npm", platform, ADDON)));
if (built.length === 0) fail("Nothing is built. Run `npm run build` or `npm run cross` first.");
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
packMain();
for (const platform of built) packPlatform(platform);
