import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  assertSameBytes,
  dropsHalfway,
  inTurn,
  noise,
  ranged,
  reply,
  request,
  serve,
  sha256,
  stallsHalfway,
  status,
  tempFolder,
} from "./support/index.mjs";

const content = noise(200_000);
const changed = noise(150_000, "changed");
const strong = { etag: '"v1"' };

/** Downloads with retries from a server that uses each handler in turn. */
async function download(t, handlers, params) {
  const [server, folder] = [await serve(t, inTurn(...handlers)), tempFolder(t)];
  const options = { cwd: folder.root, config: { retryDelayMs: 1 } };
  const result = await request({ url: server.url, downloadPath: "out", retries: 3, ...params }, options);
  assert.deepEqual(folder.list(), ["out"]);
  const saved = folder.bytes("out");
  assert.equal(result.details.body.bytes, saved.length);
  return { result, saved, requests: server.requests, ranges: server.requests.map(({ headers }) => headers.range) };
}

const partial = (body, range, headers = strong) => reply(body, { "content-range": `bytes ${range}`, ...headers }, 206);

test("a broken download goes on from where it stopped, and the digest covers all of it", async (t) => {
  const secondHalfDrops = (req, res) => {
    res.writeHead(206, { "content-length": 100_000, "content-range": "bytes 100000-199999/200000", ...strong });
    res.write(content.subarray(100_000, 150_000), () => req.socket.end());
  };
  const handlers = [dropsHalfway(content, strong), secondHalfDrops, ranged(content, strong)];
  const { result, saved, requests, ranges } = await download(t, handlers, { sha256: sha256(content) });
  assertSameBytes(saved, content);
  assert.deepEqual(ranges, [undefined, "bytes=100000-", "bytes=150000-"]);
  assert.equal(requests[1].headers["if-range"], '"v1"');
  assert.equal(result.details.attempts, 3);
});

test("a stalled download resumes after its deadline", async (t) => {
  const { saved, ranges } = await download(t, [stallsHalfway(content, strong), ranged(content, strong)], {
    timeoutMs: 500,
  });
  assertSameBytes(saved, content);
  assert.equal(ranges.at(-1), "bytes=100000-");
});

test("a Last-Modified well before the Date is a strong validator", async (t) => {
  const dated = { "last-modified": "Wed, 01 Jan 2020 00:00:00 GMT" };
  const { saved, requests } = await download(t, [dropsHalfway(content, dated), ranged(content, dated)]);
  assertSameBytes(saved, content);
  assert.equal(requests[1].headers["if-range"], dated["last-modified"]);
});

test("a 200 in answer to the Range gives the right file, not one and a half", async (t) => {
  const small = changed.subarray(0, 1000);
  const handlers = [dropsHalfway(content, strong), reply(small, { etag: '"v2"' })];
  assertSameBytes((await download(t, handlers, { retries: 1, sha256: sha256(small) })).saved, small);
});

for (const [title, answer] of [
  ["a 206 from another offset", partial(content.subarray(50_000), "50000-199999/200000")],
  ["a 206 that stops before the end", partial(content.subarray(100_000, 150_000), "100000-149999/200000")],
  ["a 206 shorter than its own range", partial(content.subarray(100_000, 150_000), "100000-199999/200000")],
  ["a 206 of another size", partial(changed.subarray(100_000), "100000-149999/150000")],
  ["a 206 of another version", partial(noise(100_000, "v2"), "100000-199999/200000", { etag: '"v2"' })],
  ["a 206 with no range", reply(content.subarray(100_000), strong, 206)],
  ["an encoded 206", partial(gzipSync("other"), "100000-199999/200000", { ...strong, "content-encoding": "gzip" })],
  ["a 416", status(416)],
]) {
  test(`${title} never ends in a wrong file`, async (t) => {
    const { saved } = await download(t, [dropsHalfway(content, strong), answer, ranged(content, strong)]);
    assertSameBytes(saved, content);
  });
}

for (const [title, first, params] of [
  ["no validator", dropsHalfway(content)],
  ["a weak validator", dropsHalfway(content, { etag: 'W/"v1"' })],
  [
    "a Last-Modified of this second",
    dropsHalfway(content, { "last-modified": new Date().toUTCString(), date: new Date().toUTCString() }),
  ],
  ["an encoded body", dropsHalfway(gzipSync(content), { ...strong, "content-encoding": "gzip" })],
  ["a PUT", dropsHalfway(content, strong), { method: "PUT" }],
]) {
  test(`with ${title}, a broken download starts again`, async (t) => {
    const { saved, ranges } = await download(t, [first, ranged(changed)], params);
    assertSameBytes(saved, changed);
    assert.deepEqual(ranges, [undefined, undefined]);
  });
}

test("the caller's own Range is sent again as it was", async (t) => {
  const params = { headers: { range: "bytes=10-" } };
  const { saved, ranges } = await download(t, [dropsHalfway(content, strong), ranged(content, strong)], params);
  assertSameBytes(saved, content.subarray(10));
  assert.deepEqual(ranges, ["bytes=10-", "bytes=10-"]);
});

test("a 503 between two halves loses nothing", async (t) => {
  const { saved } = await download(t, [dropsHalfway(content, strong), status(503), ranged(content, strong)]);
  assertSameBytes(saved, content);
});

test("a 404 in answer to the Range saves nothing", async (t) => {
  const [server, folder] = [await serve(t, inTurn(dropsHalfway(content, strong), status(404))), tempFolder(t)];
  const params = { url: server.url, downloadPath: folder.path("out"), retries: 2 };
  const result = await request(params, { config: { retryDelayMs: 1 } });
  assert.deepEqual([result.details.status, folder.list()], [404, []]);
});
