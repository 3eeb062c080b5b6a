import assert from "node:assert/strict";
import { chmodSync, cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertNote,
  bodyOf,
  fails,
  helpers,
  inChild,
  json,
  needsLinux,
  needsPosix,
  packageRoot,
  request,
  requestInChild,
  serve,
  tempFolder,
  typed,
  until,
} from "./support/index.mjs";

const { currentPlatform, helperName } = createRequire(import.meta.url)("../lib/loader.cjs");
const binaries = join("npm", currentPlatform());

/** A copy of the package whose helper is missing, or is this shell script. */
function packageWith(t, script) {
  const folder = tempFolder(t);
  for (const name of ["package.json", "lib", binaries])
    cpSync(join(packageRoot, name), folder.path(name), { recursive: true });
  const helper = join(binaries, helperName(currentPlatform()));
  rmSync(folder.path(helper));
  if (script) chmodSync(folder.write(helper, `#!/bin/sh\n${script}\n`), 0o755);
  return folder;
}

const page = `<h1>Title</h1>${"<p>Some prose.</p>".repeat(5000)}`;

test("a missing helper is a clear note and a plain-text result", async (t) => {
  const server = await serve(t, { "/page": typed("text/html", page), "/json": json({ a: 1 }) });
  const main = (request, url) =>
    Promise.all([request({ url: `${url}/page`, format: "readable" }), request({ url: `${url}/json`, jq: ".a" })]);
  const results = await inChild(t, main, server.url, { root: packageWith(t).root });
  assert.ok(Array.isArray(results), results.message);
  assert.match(bodyOf(results[0]), /^<h1>Title/);
  assert.equal(bodyOf(results[1]), '{"a":1}');
  for (const result of results) assertNote(result, /pi-http-view/);
});

for (const [title, script] of [
  ["dies before it reads", "kill -KILL $$"],
  ["fails after half a view", "echo half a view; exit 1"],
]) {
  test(`a helper that ${title} gives the plain text, with a note`, needsPosix("shell"), async (t) => {
    const params = { url: (await serve(t, typed("text/html", page))).url, format: "readable" };
    const result = await requestInChild(t, params, {}, { root: packageWith(t, script).root });
    assert.match(bodyOf(result), /^<h1>Title/);
    assert.equal(result.details.body.view, undefined);
    assertNote(result, /Markdown|view/);
  });
}

test("the helper sees none of the host's environment", needsPosix("shell"), async (t) => {
  const params = { url: (await serve(t, typed("text/html", page))).url, format: "readable" };
  const { root } = packageWith(t, 'while read -r line; do :; done; echo "[$PRIVATE]"');
  assert.equal(bodyOf(await requestInChild(t, params, {}, { root, env: { PRIVATE: "a" } })).trim(), "[]");
});

test("an abort ends a runaway filter, and other calls go on meanwhile", needsLinux("/proc"), async (t) => {
  const server = await serve(t, json(1));
  const controller = new AbortController();
  const call = request({ url: server.url, jq: "last(range(1e18))" }, { signal: controller.signal });
  await until(() => server.requests.length === 1 && helpers().length > 0);
  assert.equal(bodyOf(await request({ url: server.url, jq: ". + 1" })).trim(), "2");
  controller.abort();
  await fails(call, "HTTP_ABORTED");
  await until(() => helpers().length === 0);
});
