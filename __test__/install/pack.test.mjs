// The tarball of a plain `npm pack` in a built checkout, which carries this platform's binaries itself.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { after, test } from "node:test";
import { currentPlatform } from "../../lib/loader.cjs";
import { NOTICES } from "../../scripts/notices.mjs";
import { setUpPi } from "../pi/support.mjs";
import { packageRoot, serve, tempFolder } from "../support/index.mjs";
import { entriesOf } from "./registry.mjs";
import {
  assertLibraryWorks,
  assertToolWorks,
  callInstalled,
  emptyProject,
  name,
  piSettings,
  run,
  version,
  withoutRust,
} from "./support.mjs";

const folder = tempFolder({ after });
await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder.root], packageRoot);
const tarball = folder.path(`${name}-${version}.tgz`);
const env = { ...withoutRust({ after }), npm_config_offline: "true" };

async function installed(t) {
  const project = emptyProject(t);
  await run("npm", ["install", tarball], project.root, env);
  return project;
}

test("it works by itself on every runtime", async (t) => {
  await assertLibraryWorks(t, await installed(t), env);
});

test("pi install gives Pi the tool", async (t) => {
  const setup = await setUpPi(t, { settings: piSettings, env });
  await setup.run("install", `npm:${name}@file:${tarball}`);
  await assertToolWorks(t, setup);
});

test("it holds the notices, and no source, test, fixture or key", () => {
  const entries = entriesOf(tarball);
  assert.ok(entries.includes(`npm/${currentPlatform()}/${NOTICES}`));
  assert.deepEqual(
    entries.filter((path) => /^(src|__test__|fixtures|bench|scripts)\/|\.(key|pem|rs)$/.test(path)),
    [],
  );
});

test("on a platform that it was not packed for, a call says so", async (t) => {
  const project = await installed(t);
  rmSync(project.path(`node_modules/${name}/npm/${currentPlatform()}`), { recursive: true });
  assert.match(
    await callInstalled(project, { url: (await serve(t)).url }),
    /only the binaries that were built when it was packed/,
  );
});
