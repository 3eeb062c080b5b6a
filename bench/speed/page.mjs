// Rewrites the figures in docs/performance.md, each between its own pair of comments, and the chart.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus, release, totalmem } from "node:os";
import { join } from "node:path";
import { capture, fail, manifestIn, root } from "../../scripts/shell.mjs";
import { chart } from "./chart.mjs";
import { NGINX } from "./servers.mjs";

function machine() {
  const { devDependencies } = manifestIn(".");
  const software = [
    `Linux ${release().split("-")[0]}`,
    ...["Node", "Bun", "undici", "impit"].map((name) => `${name} ${devDependencies[name.toLowerCase()]}`),
    capture("curl", ["--version"]).split(" ", 2).join(" "),
    `nginx ${/[\d.]+/.exec(String(spawnSync(NGINX, ["-v"]).stderr))}`,
  ];
  const hardware = `${cpus().length} cores (${cpus()[0].model}) and ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `Measured on ${hardware}, with ${software.join(", ")}.`;
}

/**
 * @param {import("./types.d.ts").Result[]} results
 * @param {Record<string, string>} tables
 */
export function rewritePage(results, tables) {
  const path = join(root, "docs/performance.md");
  let page = readFileSync(path, "utf8");
  for (const [name, content] of Object.entries({ ...tables, machine: machine() })) {
    const place = new RegExp(`(?<=<!-- bench:${name} -->\n)[^]*?(?=<!-- /bench -->)`);
    if (!place.test(page)) fail(`${path} has no place marked bench:${name}.`);
    page = page.replace(place, () => `\n${content.replace(/ {2,}/g, " ").replace(/-{4,}/g, "---")}\n\n`);
  }
  writeFileSync(path, page);
  writeFileSync(join(root, "docs/performance.svg"), chart(results));
}
