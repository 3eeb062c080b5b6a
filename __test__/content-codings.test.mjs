import assert from "node:assert/strict";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import {
  assertNote,
  assertSameBytes,
  bodyOf,
  codings,
  drip,
  dropsHalfway,
  fails,
  gzipBomb,
  headerOf,
  noise,
  reply,
  requestFrom,
  zstd,
} from "./support/index.mjs";

const text = noise(10_000).toString("hex");
const encoded = (coding, body) => reply(body, { "content-type": "text/plain", "content-encoding": coding });

for (const [title, coding, encode] of codings) {
  const body = encode(text);

  test(`${title} is decoded, and the headers stay as sent`, async (t) => {
    const result = await requestFrom(t, encoded(coding, body));
    assertSameBytes(bodyOf(result), text);
    assert.deepEqual(result.details.body, { encoding: "utf-8", bytes: text.length, truncated: false });
    assert.equal(headerOf(result, "content-encoding"), coding);
    assert.equal(headerOf(result, "content-length"), `${body.length}`);
  });

  test(`${title} is decoded when its first bytes come one at a time`, async (t) => {
    const pieces = [body.subarray(0, 1), body.subarray(1, 2), body.subarray(2, -1), body.subarray(-1)];
    assertSameBytes(bodyOf(await requestFrom(t, drip(pieces, { "content-encoding": coding }))), text);
  });

  test(`${title} that is cut off is an error, even one byte short`, async (t) => {
    for (const end of [body.length >> 1, -1]) {
      for (const format of ["raw", "readable"]) {
        await fails(
          requestFrom(t, encoded(coding, body.subarray(0, end)), { format }),
          "HTTP_REQUEST_FAILED",
          /cut short/,
        );
      }
    }
  });

  test(`${title} on an empty body is an empty body`, async (t) => {
    assert.equal(bodyOf(await requestFrom(t, encoded(coding, ""))), "");
    assert.equal(bodyOf(await requestFrom(t, drip([], { "content-encoding": coding }))), "");
  });
}

test("every gzip member and zstd frame is read", async (t) => {
  assert.equal(
    bodyOf(await requestFrom(t, encoded("gzip", Buffer.concat([gzipSync("one "), gzipSync("two")])))),
    "one two",
  );
  assert.equal(bodyOf(await requestFrom(t, encoded("zstd", Buffer.concat([zstd("one "), zstd("two")])))), "one two");
});

test("stacked codings are undone in reverse, in one header or several", async (t) => {
  const body = brotliCompressSync(gzipSync("layers"));
  for (const coding of ["gzip, br", "GZIP,identity , Br", ["gzip", "br"]]) {
    assert.equal(bodyOf(await requestFrom(t, encoded(coding, body))), "layers");
  }
});

test("a tower of codings is refused", async (t) => {
  const layers = Array(200).fill("gzip");
  const body = layers.reduce((inner) => gzipSync(inner), "core");
  await fails(requestFrom(t, encoded(layers.join(), body)), "HTTP_REQUEST_FAILED", /coding/i);
});

test("a wrong gzip checksum, or bytes that are not gzip, are an error", async (t) => {
  const damaged = gzipSync(text);
  damaged[damaged.length - 6] ^= 1;
  await fails(requestFrom(t, encoded("gzip", damaged)), "HTTP_REQUEST_FAILED", /decode/);
  await fails(requestFrom(t, encoded("gzip", "this is plain text")), "HTTP_REQUEST_FAILED", /decode/);
});

test("a dropped connection under a coding is reported as the network's fault", async (t) => {
  const call = requestFrom(t, dropsHalfway(gzipSync(text), { "content-encoding": "gzip" }));
  await fails(call, "HTTP_REQUEST_FAILED", /connection|closed/i);
});

test("an unknown coding leaves the bytes alone, with a note", async (t) => {
  const result = await requestFrom(t, encoded("utf-8", "plain"));
  assert.equal(Buffer.from(bodyOf(result), result.details.body.encoding).toString(), "plain");
  assertNote(result, /utf-8/i);
});

test("a zstd window may be 8 MiB and no more", async (t) => {
  assert.equal(bodyOf(await requestFrom(t, encoded("zstd", zstd("small", 23)))), "small");
  await fails(requestFrom(t, encoded("zstd", zstd("small", 24))), "HTTP_REQUEST_FAILED", /decode/);
});

test("maxBytes counts decoded bytes", async (t) => {
  const result = await requestFrom(t, encoded("gzip", gzipBomb(1024)), { maxBytes: 1000 });
  assert.deepEqual(result.details.body, { encoding: "utf-8", bytes: 1000, truncated: true });
  const exact = await requestFrom(t, encoded("gzip", gzipSync(text)), { maxBytes: text.length });
  assert.equal(exact.details.body.truncated, false);
});

test("a body is decoded even when the caller chose Accept-Encoding", async (t) => {
  const result = await requestFrom(t, encoded("gzip", gzipSync("plain")), { headers: { "accept-encoding": "gzip" } });
  assert.equal(bodyOf(result), "plain");
});
