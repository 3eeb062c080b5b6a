// A registry on loopback, so that npm, Bun and Pi install a release just as they will from the public one.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { json, reply, routes, serve } from "../support/index.mjs";

export const manifestOf = (tarball) => JSON.parse(execFileSync("tar", ["-xOzf", tarball, "package/package.json"]));

export const entriesOf = (tarball) =>
  String(execFileSync("tar", ["-tzf", tarball]))
    .trim()
    .split("\n")
    .map((path) => path.replace(/^package\//, ""))
    .sort();

/** Serves these tarballs and no others, and gives its URL. */
export async function serveRegistry(t, tarballs) {
  const table = {};
  const { url } = await serve(t, routes(table));
  for (const tarball of tarballs) {
    const bytes = readFileSync(tarball);
    const manifest = manifestOf(tarball);
    const { name, version } = manifest;
    const path = `/${name}/-/${basename(tarball)}`;
    const dist = { tarball: url + path, integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}` };
    table[path] = reply(bytes);
    table[`/${name}`] = json({
      name,
      "dist-tags": { latest: version },
      versions: { [version]: { ...manifest, dist } },
    });
  }
  return url;
}
