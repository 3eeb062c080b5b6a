import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  agentCall,
  assertIncludes,
  assertNote,
  assertSameBytes,
  bodyOf,
  noise,
  reply,
  serve,
  typed,
} from "./support/index.mjs";

const latin1 = (text) => Buffer.from(text, "latin1");
const pdf = Buffer.concat([latin1("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n\0"), noise(5000)]);
const get = async (t, handler) => agentCall({ url: (await serve(t, handler)).url, format: "readable" }, {}, {});

for (const type of ["application/pdf", "text/plain", undefined]) {
  test(`a PDF labelled ${type ?? "with nothing"} is a path, a size and a type`, async (t) => {
    const result = await get(t, reply(pdf, type && { "content-type": type }));
    const { encoding, bytes, truncated, path } = result.details.body;
    assert.deepEqual([encoding, bytes, truncated, result.image], ["file", pdf.length, false, undefined]);
    assertSameBytes(readFileSync(path), pdf);
    assertIncludes(result.text, path);
    assertNote(result, /pdf/i);
    assert.ok(result.text.length < 800, result.text);
  });
}

test("binary of 1 KiB is base64, and one byte more is a file", async (t) => {
  const bytes = Buffer.concat([Buffer.alloc(1), noise(1024)]);
  const small = await get(t, typed("application/octet-stream", bytes.subarray(0, 1024)));
  assert.deepEqual([small.details.body.encoding, bodyOf(small)], ["base64", bytes.toString("base64", 0, 1024)]);
  assert.equal((await get(t, typed("application/octet-stream", bytes))).details.body.encoding, "file");
});

test("bytes with no NUL that are not UTF-8 stay binary under a binary label", async (t) => {
  const result = await get(t, typed("application/octet-stream", Buffer.alloc(2000, 0xfe)));
  assert.equal(result.details.body.encoding, "file");
});

for (const [type, start] of [
  ["image/png", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"],
  ["image/jpeg", "\xff\xd8\xff\xe0\0\x10JFIF\0"],
  ["image/gif", "GIF89a\x01\0\x01\0"],
  ["image/webp", "RIFF\x24\0\0\0WEBPVP8 "],
]) {
  test(`${type} is saved at any size, and known by its bytes`, async (t) => {
    const bytes = Buffer.concat([latin1(start), noise(40)]);
    for (const label of [type, "application/octet-stream", "image/png"]) {
      const result = await get(t, typed(label, bytes));
      assert.deepEqual([result.image, result.details.body.encoding], [type, "file"]);
      assertSameBytes(readFileSync(result.details.body.path), bytes);
    }
  });
}

test("a login page labelled image/png is shown as what it is", async (t) => {
  const page = "<!doctype html><title>Log in</title>";
  const result = await get(t, typed("image/png", page));
  assert.deepEqual([result.image, bodyOf(result)], [undefined, page]);
});

test("SVG is text", async (t) => {
  const result = await get(t, typed("image/svg+xml", "<svg/>"));
  assert.deepEqual([result.image, bodyOf(result)], [undefined, "<svg/>"]);
});
