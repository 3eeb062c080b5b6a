// Loads the library at first use, so that Pi starts quickly, and starts even when the addon is missing.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const load = createRequire(import.meta.url);

// `/reload` evaluates this file again, but the process keeps CommonJS modules and the addon as first loaded.
const { name, version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

export function core(): typeof import("../call.cjs") {
  const loaded = load("../../package.json").version;
  if (loaded !== version) {
    throw new Error(
      `${name} was updated while Pi was running: the tool is version ${version} and its core ${loaded}. ` +
        "Restart Pi; /reload cannot replace a native addon.",
    );
  }
  return load("../call.cjs");
}
