import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNote,
  bodyOf,
  drip,
  dropsHalfway,
  fails,
  request,
  requestFrom,
  serve,
  staysOpen,
  tempFolder,
  until,
} from "./support/index.mjs";

const EVENTS = { "content-type": "text/event-stream" };
const NDJSON = { "content-type": "application/x-ndjson" };
const events = 'data: {"n":1}\n\ndata: {"n":2}\n\ndata: {"n":3}\n\n';
const lines = '{"n":1}\n{"n":2}\n{"n":3}\n';
const timeoutMs = 500;

test("a stream still open at the deadline gives what has arrived, once, and is closed", async (t) => {
  const check = async ([body, headers]) => {
    const server = await serve(t, staysOpen(body, headers));
    const result = await request({ url: server.url, format: "readable", timeoutMs, retries: 2 });
    assert.equal(bodyOf(result), body);
    assert.deepEqual([result.details.body.view, result.details.body.truncated], ["stream", true]);
    assertNote(result, /open/);
    assert.equal(server.requests.length, 1);
    await until(() => server.open.size === 0);
  };
  await Promise.all(
    [
      [events, EVENTS],
      [lines, NDJSON],
    ].map(check),
  );
});

test("jq sees the complete lines of an open stream, with a note that its input was partial", async (t) => {
  const check = async (handler) => {
    const result = await requestFrom(t, handler, { jq: ".n", timeoutMs });
    assert.deepEqual([bodyOf(result).trim(), result.details.body.truncated], ["1\n2\n3", true]);
    assertNote(result, /partial/);
  };
  const handlers = [staysOpen(`${events}data: {"n"`, EVENTS), staysOpen(`${lines}{"n":4`, NDJSON)];
  await Promise.all(handlers.map(check));
});

test("an event stream ends at maxBytes, without waiting for the deadline", async (t) => {
  const params = { format: "readable", maxBytes: 100, timeoutMs: 3_600_000 };
  const result = await requestFrom(t, staysOpen(events.repeat(10), EVENTS), params);
  assert.ok(events.repeat(10).startsWith(bodyOf(result)) && bodyOf(result).length >= 90);
  assert.equal(result.details.body.truncated, true);
});

test("a stream that ends is whole, and NDJSON is read past maxBytes", async (t) => {
  const whole = await requestFrom(t, drip([events], EVENTS), { format: "readable" });
  assert.deepEqual([bodyOf(whole), whole.details.body.truncated], [events, false]);
  const filtered = await requestFrom(t, drip([lines.repeat(100), '{"n":4}'], NDJSON), {
    jq: "select(.n > 3).n",
    maxBytes: 50,
  });
  assert.deepEqual([bodyOf(filtered).trim(), filtered.details.body.truncated], ["4", false]);
});

test("under raw, or in a download, an open stream is a timeout", async (t) => {
  for (const params of [{}, { format: "readable", downloadPath: tempFolder(t).path("out") }]) {
    await fails(requestFrom(t, staysOpen(events, EVENTS), { timeoutMs: 100, ...params }), "HTTP_TIMEOUT");
  }
});

test("a stream that breaks is an error", async (t) => {
  await fails(requestFrom(t, dropsHalfway(lines, NDJSON), { format: "readable" }), "HTTP_REQUEST_FAILED");
});

test("open JSON is a stream only when its first line is a whole value", async (t) => {
  const open = (start) =>
    requestFrom(t, staysOpen(start, { "content-type": "application/json" }), { format: "readable", timeoutMs });
  const [result] = await Promise.all([open(lines), fails(open('{"items": [\n1,\n'), "HTTP_TIMEOUT")]);
  assert.deepEqual([bodyOf(result), result.details.body.view, result.details.body.truncated], [lines, "stream", true]);
});
