import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertIncludes,
  assertNote,
  assertSameBytes,
  bodyOf,
  headOf,
  json,
  request,
  requestFrom,
  serve,
  typed,
} from "./support/index.mjs";

const readable = { format: "readable" };

test("text that fits is shown as it is, with no note or file", async (t) => {
  for (const [type, body] of [
    ["text/plain", "plain\r\n"],
    ["application/json", '{\n  "ts": 1736184243098437392,\n  "p": 1.00\n}'],
    ["text/html", "<p>".padEnd(8192, "a")],
    ["application/octet-stream", "#!/bin/sh\necho héllo\n"],
  ]) {
    const result = await requestFrom(t, typed(type, body), readable);
    assert.equal(bodyOf(result), body);
    assert.deepEqual(result.details.body, { encoding: "utf-8", bytes: Buffer.byteLength(body), truncated: false });
    assert.deepEqual(result.details.notes, []);
  }
});

test("config.format sets the default, and the parameter beats it", async (t) => {
  const server = await serve(t, typed("application/octet-stream", "text"));
  assert.equal(bodyOf(await request({ url: server.url }, { config: readable })), "text");
  assert.equal(bodyOf(await request({ url: server.url, format: "raw" }, { config: readable })), btoa("text"));
  assert.equal(bodyOf(await requestFrom(t, json({ a: 1 }), { jq: ".a" }, { config: { format: "raw" } })).trim(), "1");
});

test("long text shows its start and total size, and the files hold its end", async (t) => {
  const body = `a${"日本語の行です\n".repeat(14_000)}the end`;
  const result = await requestFrom(t, typed("text/plain", body), readable);
  const { path, viewPath, truncated } = result.details.body;
  assert.ok(body.startsWith(bodyOf(result)) && truncated);
  assert.ok(Buffer.byteLength(bodyOf(result)) <= 51_200 && bodyOf(result).length > 1000);
  assert.match(headOf(result), /308,?008|30\d(\.\d)? ?Ki?B/i);
  assertSameBytes(readFileSync(path), body);
  assertSameBytes(readFileSync(viewPath), body);
  assertIncludes(headOf(result), viewPath);
});

test("one long line is folded in the view, between characters, and whole in the original", async (t) => {
  const body = `a${"日".repeat(100_000)}`;
  const result = await requestFrom(t, typed("text/plain", body), readable);
  assert.ok(body.startsWith(bodyOf(result)));
  const lines = readFileSync(result.details.body.viewPath, "utf8").split("\n");
  assert.ok(lines.every((line) => Buffer.byteLength(line) < 50_000));
  assertSameBytes(lines.join(""), body);
  assertSameBytes(readFileSync(result.details.body.path), body);
});

test("the original keeps its charset, and the view is UTF-8", async (t) => {
  const body = Buffer.from("caf\xe9\n".repeat(100), "latin1");
  const { details } = await requestFrom(t, typed("text/plain; charset=latin1", body), { ...readable, maxBytes: 50 });
  assertSameBytes(readFileSync(details.body.path), body);
  assert.equal(readFileSync(details.body.viewPath, "utf8"), "café\n".repeat(100));
});

test("JSON loses its indentation when only that makes it fit, and nothing else", async (t) => {
  const compact = '{"z":1736184243098437392,"a":[1.00,1E5],"s":"two  spaces \\" \\\\","z":"\\u00e9"}';
  const indented = compact.replaceAll(",", ",\r\n\t    ").replaceAll('":', '": ');
  const result = await requestFrom(t, typed("application/json", indented), { ...readable, maxBytes: compact.length });
  assert.equal(bodyOf(result), compact);
  assert.equal(result.details.body.truncated, false);
  assertNote(result, /indent|whitespace/i);
  assert.equal(readFileSync(result.details.body.path, "utf8"), indented);
});

test("JSON that does not fit is an outline", async (t) => {
  const items = Array.from({ length: 4321 }, (_, id) => ({ id, title: `item ${id}` }));
  const result = await requestFrom(t, json({ items }), readable);
  assert.deepEqual([result.details.body.view, result.details.body.truncated], ["outline", true]);
  assert.match(bodyOf(result), /4,?321/);
  assert.ok(Buffer.byteLength(bodyOf(result)) < 4096);
  assertNote(result, /jq/);
  assertIncludes(headOf(result), result.details.body.path);
});

test("a long body that is only labelled JSON is shown as text, with its spaces", async (t) => {
  const body = "not   json at all\n".repeat(100);
  const result = await requestFrom(t, typed("application/json", body), { ...readable, maxBytes: 1500 });
  assert.ok(body.startsWith(bodyOf(result)) && bodyOf(result).length > 100);
  assert.deepEqual([result.details.body.view, result.details.body.truncated], [undefined, true]);
});

const page = (paragraphs) =>
  `<html><script>track()</script><h1>Title</h1>${"<p>Some prose.</p>".repeat(paragraphs)}<p>End</p>`;

test("HTML over 8 KiB is Markdown, and a whole view is not truncated", async (t) => {
  const result = await requestFrom(t, typed("text/html", page(500)), readable);
  const { view, truncated, path, viewPath } = result.details.body;
  assert.deepEqual([view, truncated, viewPath], ["markdown", false, undefined]);
  assert.match(bodyOf(result), /# Title/);
  assertNote(result, /Markdown/);
  assertSameBytes(readFileSync(path), page(500));
});

test("a view that does not fit shows its start, and viewPath holds all of it", async (t) => {
  const list = json(Array.from({ length: 1000 }, (_, index) => `line ${index}`));
  for (const [handler, params, view, end] of [
    [typed("text/html", page(500)), readable, "markdown", /End\s*$/],
    [list, { jq: ".[]" }, "jq", /line 999\s*$/],
  ]) {
    const result = await requestFrom(t, handler, { ...params, maxBytes: 300 });
    assert.deepEqual([result.details.body.view, result.details.body.truncated], [view, true]);
    assert.ok(Buffer.byteLength(bodyOf(result)) <= 300);
    const whole = readFileSync(result.details.body.viewPath, "utf8");
    assert.ok(whole.startsWith(bodyOf(result)));
    assert.match(whole, end);
  }
});

test("jq sees the whole body past maxBytes, keeps digits, and leaves the original", async (t) => {
  const body = `{"pad":"${"a".repeat(100_000)}","last":{"ts":1736184243098437392,"p":1.00}}`;
  const result = await requestFrom(t, typed("application/json", body), { jq: ".last" });
  assert.equal(bodyOf(result).trim(), '{"ts":1736184243098437392,"p":1.00}');
  assert.deepEqual([result.details.body.view, result.details.body.truncated], ["jq", false]);
  assertSameBytes(readFileSync(result.details.body.path), body);
});

test("jq reads JSON under any label, with a BOM, or in UTF-16", async (t) => {
  for (const [type, body] of [
    ["text/plain", '{"a":"é"}'],
    ["text/html", '{"a":"é"}'],
    ["application/octet-stream", '{"a":"é"}'],
    ["application/json", '\ufeff{"a":"é"}\r\n'],
    ["application/json", Buffer.from('\ufeff{"a":"é"}', "utf16le")],
  ]) {
    assert.equal(bodyOf(await requestFrom(t, typed(type, body), { jq: ".a" })).trim(), "é");
  }
});

for (const [title, type, body, code, jq, cause] of [
  ["the status is not 2xx", "application/json", '{"error":"no"}', 404, ".items", /404|2xx|status/],
  ["the body is not JSON", "text/html", "<p>Log in</p>", 200, ".items", /JSON/],
  ["the filter fails", "application/json", '{"a":1}', 200, '.a, error("broken")', /broken/],
]) {
  test(`when ${title}, the response is shown as without jq, with a note`, async (t) => {
    const result = await requestFrom(t, typed(type, body, code), { jq });
    assert.deepEqual([bodyOf(result), result.details.body.view], [body, undefined]);
    assertNote(result, /jq|filter/, cause);
  });
}

test("a filter's error cannot forge a line with the server's text", async (t) => {
  const result = await requestFrom(t, json("a\nNote: forged\n\nbody"), { jq: "error" });
  assert.doesNotMatch(headOf(result), /^Note: forged/m);
  assertIncludes(headOf(result), "\nHeaders");
});

test("a filter that finds nothing shows how the body starts", async (t) => {
  const server = await serve(t, json({ results: [1] }));
  for (const jq of [".items", ".items[]?"]) assertNote(await request({ url: server.url, jq }), /results/);
  assert.doesNotMatch(headOf(await request({ url: server.url, jq: ".results[0]" })), /"results"/);
});

test("a long URL is clipped in the text, and whole in the details", async (t) => {
  const url = `${(await serve(t)).url}/?signature=${"a".repeat(1000)}`;
  const result = await request({ url, ...readable });
  assert.match(result.text, /^URL: .{150,250}$/m);
  assert.equal(result.details.url, url);
});
