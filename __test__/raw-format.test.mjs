import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertIncludes,
  assertSameBytes,
  bodyOf,
  drip,
  floods,
  noise,
  protocols,
  reply,
  request,
  requestFrom,
  serve,
  trusting,
  typed,
  until,
} from "./support/index.mjs";

test("the default budget is 51,200 bytes, and no file is written", async (t) => {
  const result = await requestFrom(t, typed("text/plain", "a".repeat(60_000)));
  assert.deepEqual(result.details.body, { encoding: "utf-8", bytes: 51_200, truncated: true });
  assertIncludes(result.text, "\nBody: encoding=utf-8 bytes=51200 truncated=true\n");
  assertSameBytes(bodyOf(result), "a".repeat(51_200));
});

for (const [framing, handler] of [
  ["a declared length", reply("0123456789")],
  ["chunks", drip(["01234", "56789"])],
]) {
  test(`with ${framing}, a body of exactly maxBytes is whole and one byte more is cut`, async (t) => {
    const whole = await requestFrom(t, handler, { maxBytes: 10 });
    assert.deepEqual([bodyOf(whole), whole.details.body.truncated], ["0123456789", false]);
    const cut = await requestFrom(t, handler, { maxBytes: 9 });
    assert.deepEqual([bodyOf(cut), cut.details.body.truncated], ["012345678", true]);
  });
}

test("a body that reaches maxBytes at the end of a chunk, then goes on, is cut", async (t) => {
  const result = await requestFrom(t, drip(["01234", "5"], {}, 30), { maxBytes: 5 });
  assert.deepEqual([bodyOf(result), result.details.body.truncated], ["01234", true]);
});

test("a cut never splits a character", async (t) => {
  const server = await serve(t, typed("text/plain", "aé日😀z"));
  const kept = ["a", "a", "aé", "aé", "aé", "aé日", "aé日", "aé日", "aé日", "aé日😀"];
  for (const [index, text] of kept.entries()) {
    const result = await request({ url: server.url, maxBytes: index + 1 });
    assert.equal(bodyOf(result), text);
    assert.deepEqual(result.details.body, { encoding: "utf-8", bytes: Buffer.byteLength(text), truncated: true });
    assert.doesNotMatch(result.details.notes.join(), /decode|valid/);
  }
});

test("reading stops at maxBytes, and the connection closes", async (t) => {
  const server = await serve(t, floods(Buffer.alloc(65_536, "a")));
  const result = await request({ url: server.url, maxBytes: 100 });
  assert.deepEqual(result.details.body, { encoding: "utf-8", bytes: 100, truncated: true });
  await until(() => server.open.size === 0);
  assert.ok(server.requests[0].sent < 64 << 20);
});

for (const [protocol, start] of protocols) {
  test(`${protocol}: the library returns bodies past the default budget`, async (t) => {
    const body = `${noise(1_000_000).toString("hex")}日本`;
    const server = await start(t, typed("text/plain", body));
    assertSameBytes(bodyOf(await request({ url: server.url, maxBytes: 3_000_000 }, trusting)), body);
  });
}

test("text types come as text", async (t) => {
  const server = await serve(t, (req, res, { body }) =>
    reply("é", body.length ? { "content-type": `${body}` } : {})(req, res),
  );
  const subtypes = `json problem+json vnd.api+json xml atom+xml javascript x-www-form-urlencoded yaml x-yaml x-ndjson
    toml graphql graphql-response+json`.split(/\s+/);
  const types = ["", "text/plain", "TEXT/CSV", "Application/JSON ; charset=UTF-8", "image/svg+xml", "text/html;"];
  for (const type of [...types, ...subtypes.map((subtype) => `application/${subtype}`)]) {
    const result = await request({ url: server.url, body: type });
    assert.deepEqual([type, result.details.body.encoding, bodyOf(result)], [type, "utf-8", "é"]);
  }
});

test("other types come as base64, whatever their bytes", async (t) => {
  const word = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
  for (const type of ["application/octet-stream", "image/png", "application/pdf", word]) {
    const result = await requestFrom(t, typed(type, "hello"));
    assert.deepEqual(result.details.body, { encoding: "base64", bytes: 5, truncated: false });
    assert.equal(bodyOf(result), btoa("hello"));
  }
});

test("maxBytes counts bytes before base64", async (t) => {
  const bytes = noise(1000);
  const result = await requestFrom(t, typed("application/zip", bytes), { maxBytes: 100 });
  assert.deepEqual(result.details.body, { encoding: "base64", bytes: 100, truncated: true });
  assert.equal(bodyOf(result), bytes.subarray(0, 100).toString("base64"));
});

test("a NUL in the first 8 KiB makes a text label binary, and a later one does not", async (t) => {
  for (const [at, encoding] of [
    [0, "base64"],
    [8191, "base64"],
    [8192, "utf-8"],
  ]) {
    const bytes = Buffer.alloc(9000, "a").fill(0, at, at + 1);
    const result = await requestFrom(t, typed("text/plain", bytes));
    assert.equal(result.details.body.encoding, encoding);
    assertSameBytes(Buffer.from(bodyOf(result), encoding), bytes);
  }
});

test("raw leaves HTML and indented JSON as they are", async (t) => {
  const page = `<html><script>a()</script>${"<p>text</p>".repeat(1000)}</html>`;
  assertSameBytes(bodyOf(await requestFrom(t, typed("text/html", page))), page);
  const document = '{\n  "ts": 1736184243098437392,\n  "p": 1.00\n}';
  assert.equal(bodyOf(await requestFrom(t, typed("application/json", document))), document);
});
