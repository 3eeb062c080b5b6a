import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { packageRoot } from "../support/index.mjs";

test("the work that trains a tuned build runs to its end", () => {
  const script = join(packageRoot, "scripts/training/run.mjs");
  const { status, stderr } = spawnSync(process.execPath, [script, packageRoot], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
});
