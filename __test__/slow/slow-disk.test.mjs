import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inChild, needsLinux, packageRoot, reply, serve, tempFolder, typed } from "../support/index.mjs";

const LARGE = "x".repeat(8 << 20);

/** Makes `params` stall on the disk, and another call meanwhile. */
async function main(request, { url, cwd, gate, params }) {
  const fs = require("node:fs");
  let isPending = true;
  const stalled = request({ url: `${url}/large`, ...params }, { cwd }).finally(() => {
    isPending = false;
  });
  while (isPending && !fs.existsSync(`${gate}.reached`)) await new Promise((resolve) => setTimeout(resolve, 5));
  const other = await request({ url: `${url}/small` });
  const meanwhile = { other: other.details.status, isPending, oldBytes: fs.statSync(`${cwd}/old`).size };
  fs.rmSync(gate);
  return { meanwhile, status: (await stalled).details.status, oldBytes: fs.statSync(`${cwd}/old`).size };
}

for (const [step, stallsIn, params, oldBytes] of [
  ["writes a download", "writev", { downloadPath: "new" }, 3],
  ["syncs a download before it replaces a file", "fsync", { downloadPath: "old", overwrite: true }, LARGE.length],
  ["reads an upload", "read", { bodyFile: "old" }, 3],
  ["saves an original", "write", { format: "readable" }, 3],
]) {
  test(`other calls go on while the disk ${step}`, { ...needsLinux("LD_PRELOAD"), timeout: 30_000 }, async (t) => {
    const { url } = await serve(t, { "/large": typed("text/plain", LARGE), "/small": reply("ok") });
    const [tools, cwd] = [tempFolder(t, { gate: "" }), realpathSync(tempFolder(t, { old: "old" }).root)];
    const [library, gate] = [tools.path("slow-disk.so"), tools.path("gate")];
    execFileSync("cc", ["-shared", "-fPIC", "-o", library, join(packageRoot, "fixtures/slow-disk.c"), "-ldl"]);
    const env = { LD_PRELOAD: library, STALL_IN: stallsIn, STALL_GATE: gate, STALL_FOLDER: cwd, TMPDIR: cwd };
    assert.deepEqual(await inChild(t, main, { url, cwd, gate, params }, { env }), {
      meanwhile: { other: 200, isPending: true, oldBytes: 3 },
      status: 200,
      oldBytes,
    });
  });
}
