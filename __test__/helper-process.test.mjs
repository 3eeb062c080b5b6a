import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  assertNote,
  bodyOf,
  busyHelpers,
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
  ["fails after half a view", `printf '[99,["made","",false]]\\nhalf a view'; exit 1`],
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
  const { root } = packageWith(t, `printf '[3,["made","",true]]\\n[%1s]' "$PRIVATE"`);
  assert.equal(bodyOf(await requestInChild(t, params, {}, { root, env: { PRIVATE: "a" } })).trim(), "[ ]");
});

const helperIds = () => helpers().map((line) => Number.parseInt(line, 10));

test("an abort ends a runaway filter, and other calls go on meanwhile", needsLinux("/proc"), async (t) => {
  const server = await serve(t, json(1));
  const controller = new AbortController();
  const call = request({ url: server.url, jq: "last(range(1e18))" }, { signal: controller.signal });
  await until(() => server.requests.length === 1 && busyHelpers().length > 0);
  const [runaway] = helperIds();
  await sleep(100);
  assert.equal(bodyOf(await request({ url: server.url, jq: ". + 1" })).trim(), "2");
  controller.abort();
  await fails(call, "HTTP_ABORTED");
  await until(() => !helperIds().includes(runaway) && busyHelpers().length === 0);
});

test("one helper makes view after view, and none is affected by the last", needsLinux("/proc"), async (t) => {
  const server = await serve(t, { "/page": typed("text/html", page), "/json": json({ a: 1 }) });
  const filter = (jq) => request({ url: `${server.url}/json`, jq });
  await filter(".");
  const first = helperIds();
  assertNote(await filter('error("boom")'), /boom/);
  await fails(filter("def f: 1; ["), "HTTP_INVALID_PARAMS");
  assert.match(bodyOf(await request({ url: `${server.url}/page`, format: "readable" })), /^# Title/);
  assert.equal(bodyOf(await filter("[., inputs]")).trim(), '[{"a":1}]');
  assert.equal(first.length, 1);
  assert.deepEqual(helperIds(), first);
});

test("of the helpers of calls at once, one is kept", needsLinux("/proc"), async (t) => {
  const { url } = await serve(t, json(1));
  const results = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => request({ url, jq: `. + ${n}` })));
  assert.equal(results.map(({ text }) => text.trim().at(-1)).join(""), "123456");
  assert.equal(helpers().length, 1);
});

for (const [what, jq] of [
  ["heap", "[range(1e6)] | length"],
  ["stack", "def f: if . < 1000000 then . + 200 | [f][0] else . end; 0 | f"],
]) {
  test(`a helper that has grown its ${what} ends after its view`, needsLinux("/proc"), async (t) => {
    assert.equal(bodyOf(await request({ url: (await serve(t, json(1))).url, jq })).trim(), "1000000");
    await until(() => helpers().length === 0);
  });
}

test("a waiting helper that was killed is replaced", needsLinux("/proc"), async (t) => {
  const { url } = await serve(t, typed("text/html", page));
  await request({ url, format: "readable" });
  process.kill(helperIds()[0], "SIGKILL");
  await until(() => helpers().every((line) => /\) Z /.test(line) && line.split(" ")[19] === "1"));
  assert.equal((await request({ url, format: "readable" })).details.body.view, "markdown");
  assert.equal(helpers().length, 1);
});

test("a waiting helper ends with a host that was killed", needsLinux("/proc"), async (t) => {
  const host = `require(${JSON.stringify(packageRoot)})
    .executeHttpRequest({ url: ${JSON.stringify((await serve(t, json(1))).url)}, jq: "." })
    .then(() => setInterval(console.log, 20, "ready"))`;
  const child = spawn(process.execPath, ["-e", host], { env: { ...process.env, TMPDIR: tempFolder(t).root } });
  t.after(() => child.kill());
  await once(child.stdout, "data");
  const helper = `/proc/${Number.parseInt(helpers(child.pid)[0], 10)}/exe`;
  assert.ok(existsSync(helper));
  child.kill("SIGKILL");
  await until(() => !existsSync(helper));
});
