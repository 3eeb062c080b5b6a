import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  assertNote,
  assertSameBytes,
  bodyOf,
  inChild,
  needsNamespaces,
  needsPosix,
  reply,
  request,
  requestFrom,
  requestInChild,
  serve,
  startChild,
  staysOpen,
  tempFolder,
  typed,
  withSmallDisk,
} from "./support/index.mjs";

const long = typed("text/plain", "line\n".repeat(100));
const saving = { format: "readable", maxBytes: 50 };

test("an entry near the end of 2.5 MB of JSON takes one request", async (t) => {
  const entries = Array.from({ length: 25_000 }, (_, id) => ({ id, name: `entry ${id}`, pad: "a".repeat(64) }));
  const headers = { "content-type": "application/json", "content-encoding": "gzip", link: "</next>; rel=next" };
  const server = await serve(t, reply(gzipSync(JSON.stringify(entries)), headers, 201));
  const first = await request({ url: server.url, format: "readable" });
  assert.match(bodyOf(first), /25,?000/);
  const { path } = first.details.body;
  for (const url of [path, pathToFileURL(path).href]) {
    const second = await request({ url, jq: ".[] | select(.id == 24990) | .name" });
    assert.equal(bodyOf(second).trim(), "entry 24990");
    assert.deepEqual([second.details.status, second.details.headers], [201, first.details.headers]);
    assert.equal(second.details.body.path, path);
  }
  assert.equal(server.requests.length, 1);
});

test("a saved page can be read again as raw, in its charset, under any allowlist", async (t) => {
  const page = "<p>café</p>".repeat(1000);
  const handler = typed("text/html; charset=latin1", Buffer.from(page, "latin1"), 404);
  const { details } = await requestFrom(t, handler, { format: "readable" });
  const again = await request({ url: details.body.path, format: "raw" }, { config: { allow: [] } });
  assertSameBytes(bodyOf(again), page);
  assert.equal(again.details.status, 404);
});

test("a saved response that was cut is still marked so", async (t) => {
  const stream = staysOpen('{"n":1}\n{"n":2}\n', { "content-type": "application/x-ndjson" });
  const { details } = await requestFrom(t, stream, { jq: ".", timeoutMs: 500 });
  const again = await request({ url: details.body.path, jq: ".n" });
  assert.equal(again.details.body.truncated, true);
  assertNote(again, /partial/);
});

test("any other local path is refused", async (t) => {
  const folder = tempFolder(t, { "private.json": '"private"' });
  const { details } = await requestFrom(t, long, saving);
  const download = await requestFrom(t, long, { downloadPath: folder.path("download") });
  const own = folder.path("private.json");
  const around = `${dirname(details.body.path)}/${"../".repeat(20)}${own}`;
  for (const url of [
    own,
    pathToFileURL(own).href,
    "private.json",
    around,
    download.details.body.path,
    dirname(details.body.path),
  ]) {
    await assert.rejects(request({ url }, { cwd: folder.root }), {
      code: /^HTTP_(REQUEST_FAILED|BLOCKED|INVALID_PARAMS)$/,
    });
  }
});

test("a saved response takes no body and no other method", async (t) => {
  const { details } = await requestFrom(t, long, saving);
  for (const params of [{ body: "a" }, { method: "DELETE" }]) {
    await assert.rejects(request({ url: details.body.path, ...params }), { code: /^HTTP_/ });
  }
});

test("the folder is private", needsPosix("modes"), async (t) => {
  const { details } = await requestFrom(t, long, saving);
  assert.equal(statSync(dirname(details.body.path)).mode & 0o077, 0);
});

for (const exits of [false, true]) {
  test(`the folder is removed at ${exits ? "process.exit()" : "the natural end"}`, async (t) => {
    const [server, temporary] = [await serve(t, long), tempFolder(t)];
    const main = async (request, { params, exits }) => {
      console.log(JSON.stringify((await request(params)).details.body.path));
      if (exits) process.exit();
    };
    const env = { TMPDIR: temporary.root, TMP: temporary.root };
    const { stdout } = await startChild(t, main, { params: { url: server.url, ...saving }, exits }, { env }).finished;
    assert.ok(JSON.parse(stdout.split("\n")[0]).startsWith(temporary.root));
    assert.deepEqual(temporary.list(), []);
  });
}

test("after a cleaner removes the folder, old paths are refused and new responses are saved", async (t) => {
  const main = async (request, params) => {
    const fs = require("node:fs");
    const { path } = (await request(params)).details.body;
    fs.rmSync(require("node:path").dirname(path), { recursive: true });
    const { code } = await request({ url: path }).catch((error) => error);
    return [code, fs.statSync((await request(params)).details.body.path).size];
  };
  const [code, size] = await inChild(t, main, { url: (await serve(t, long)).url, ...saving });
  assert.match(code, /^HTTP_/);
  assert.equal(size, 500);
});

test("with no room to save, the response is still shown, with a note", needsNamespaces, async (t) => {
  const [server, { root }] = [await serve(t, typed("text/plain", "line\n".repeat(400_000))), tempFolder(t)];
  const child = { env: { TMPDIR: root }, wrapper: withSmallDisk(root) };
  const result = await requestInChild(t, { url: server.url, ...saving }, {}, child);
  assert.match(bodyOf(result), /^line\n/);
  assert.deepEqual([result.details.body.truncated, result.details.body.path], [true, undefined]);
  assertNote(result, /space/i);
});
