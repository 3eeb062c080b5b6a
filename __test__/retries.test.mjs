import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNote,
  bodyOf,
  dropsHalfway,
  fails,
  hangUp,
  inTurn,
  partsOf,
  redirect,
  refusingUrl,
  reply,
  request,
  serve,
  silence,
  sleep,
  status,
  tempFolder,
  until,
} from "./support/index.mjs";

const quick = { config: { retryDelayMs: 1 } };
const hour = { config: { retryDelayMs: 3_600_000, retryBackoff: "fixed" } };
const gapsOf = ({ requests }) => requests.slice(1).map(({ at }, index) => at - requests[index].at);

async function attempt(t, handlers, params, options = quick) {
  const server = await serve(t, inTurn(...handlers));
  const result = await request({ url: server.url, retries: 2, ...params }, options);
  assert.equal(result.details.attempts, server.requests.length);
  return { server, result, outcome: [result.details.status, result.details.attempts] };
}

test("nothing is repeated by default", async (t) => {
  assert.deepEqual((await attempt(t, [status(503), reply()], { retries: undefined })).outcome, [503, 1]);
});

test("transient statuses are repeated, and the text gives the attempts and the last failure", async (t) => {
  for (const code of [408, 425, 429, 500, 502, 503, 504]) {
    const { result, outcome } = await attempt(t, [status(code), reply()]);
    assert.deepEqual(outcome, [200, 2]);
    assertNote(result, /\b2\b/, new RegExp(`${code}`));
  }
});

test("other statuses are not", async (t) => {
  for (const code of [400, 401, 404, 409, 501, 505]) {
    assert.deepEqual((await attempt(t, [status(code, { "retry-after": "0" }), reply()])).outcome, [code, 1]);
  }
});

test("when retries run out, the last response is the result and the last error is the error", async (t) => {
  const { result, outcome } = await attempt(t, [status(500), status(502), status(503)]);
  assert.deepEqual([...outcome, bodyOf(result)], [503, 3, "status 503"]);
  const server = await serve(t, hangUp);
  await fails(request({ url: server.url, retries: 2 }, quick), "HTTP_REQUEST_FAILED", /3 attempts/);
  assert.equal(server.requests.length, 3);
});

test("a hang-up, a body cut short and a timeout are repeated, each with its own deadline", async (t) => {
  const handlers = [hangUp, dropsHalfway("discarded!"), silence, reply("whole")];
  const { result, outcome } = await attempt(t, handlers, { retries: 3, timeoutMs: 500 });
  assert.deepEqual([...outcome, bodyOf(result)], [200, 4, "whole"]);
});

test("PUT, DELETE, HEAD and OPTIONS are repeated, and POST, PATCH and unknown methods are not", async (t) => {
  for (const method of ["PUT", "DELETE", "HEAD", "OPTIONS"]) {
    assert.deepEqual((await attempt(t, [status(503), reply()], { method })).outcome, [200, 2]);
  }
  for (const method of ["POST", "PATCH", "PURGE"]) {
    const { result, outcome } = await attempt(t, [status(503), reply()], { method });
    assert.deepEqual(outcome, [503, 1]);
    assertNote(result, /Idempotency-Key/i);
  }
});

test("a POST that is answered too late, or not at all, is applied once", async (t) => {
  for (const [handler, code] of [
    [silence, "HTTP_TIMEOUT"],
    [hangUp, "HTTP_REQUEST_FAILED"],
  ]) {
    const server = await serve(t, handler);
    await fails(request({ url: server.url, json: {}, timeoutMs: 500, retries: 2 }, quick), code, /may have/);
    assert.equal(server.requests.length, 1);
  }
});

test("a POST whose answer breaks off is applied once", async (t) => {
  const server = await serve(t, dropsHalfway("0123456789"));
  await fails(request({ url: server.url, json: {}, retries: 2 }, quick), "HTTP_REQUEST_FAILED");
  assert.equal(server.requests.length, 1);
});

test("a POST is repeated after a 429 or with an Idempotency-Key, body and files included", async (t) => {
  assert.deepEqual((await attempt(t, [status(429), reply()], { json: 1 })).outcome, [200, 2]);
  const params = { files: { a: tempFolder(t).write("a", "content") }, headers: { "IDEMPOTENCY-KEY": "k" } };
  const { server } = await attempt(t, [hangUp, status(503), reply()], params);
  assert.deepEqual(
    server.requests.map((seen) => `${partsOf(seen)[0].content}`),
    Array(3).fill("content"),
  );
});

test("a POST that was never sent is repeated", async (t) => {
  await fails(request({ url: await refusingUrl(t), json: {}, retries: 2 }, quick), "HTTP_REQUEST_FAILED", /3 attempts/);
});

test("only the failing hop is repeated, with its cookies", async (t) => {
  const server = await serve(t, {
    "/pay": redirect(303, "/receipt", { "set-cookie": "sid=1" }),
    "/receipt": inTurn(status(503), dropsHalfway("0123456789"), reply("paid")),
  });
  const result = await request({ url: `${server.url}/pay`, json: {}, retries: 2 }, quick);
  assert.deepEqual(
    server.requests.map(({ method, url, headers }) => `${method} ${url} ${headers.cookie}`),
    ["POST /pay undefined", ...Array(3).fill("GET /receipt sid=1")],
  );
  assert.deepEqual([bodyOf(result), result.details.redirects.length, result.details.attempts], ["paid", 1, 3]);
});

test("the delay doubles, or stays when it is fixed", async (t) => {
  const { server } = await attempt(t, [status(503)], { retries: 3 }, { config: { retryDelayMs: 30 } });
  for (const [index, gap] of gapsOf(server).entries()) assert.ok(gap >= 30 * 2 ** index - 5, `gap ${index}: ${gap}`);
  const fixed = await attempt(t, [status(503)], {}, { config: { retryDelayMs: 30, retryBackoff: "fixed" } });
  for (const gap of gapsOf(fixed.server)) assert.ok(gap >= 25);
});

test("Retry-After beats the backoff, in seconds or as a date", async (t) => {
  for (const when of ["0", new Date(0).toUTCString()]) {
    assert.deepEqual((await attempt(t, [status(429, { "retry-after": when }), reply()], {}, hour)).outcome, [200, 2]);
  }
  const { server } = await attempt(t, [status(503, { "retry-after": "1" }), reply()], { timeoutMs: 900 });
  assert.ok(gapsOf(server)[0] >= 990);
});

test("a Retry-After past 60 s returns the response, with a note", async (t) => {
  for (const when of ["61", "9".repeat(30), new Date(Date.now() + 3_600_000).toUTCString()]) {
    const { result, outcome } = await attempt(t, [status(429, { "retry-after": when }), reply()]);
    assert.deepEqual([...outcome, bodyOf(result)], [429, 1, "status 429"]);
    assertNote(result, /Retry-After|wait/i);
  }
});

test("a Retry-After that makes no sense leaves the backoff", async (t) => {
  for (const when of ["soon", "-5", ""]) {
    assert.deepEqual((await attempt(t, [status(503, { "retry-after": when }), reply()])).outcome, [200, 2]);
  }
});

test("an abort ends a backoff", async (t) => {
  const controller = new AbortController();
  const server = await serve(t, status(503));
  const call = request({ url: server.url, retries: 1 }, { ...hour, signal: controller.signal });
  await until(() => server.requests.length === 1);
  await sleep(50);
  controller.abort();
  await fails(call, "HTTP_ABORTED");
  assert.equal(server.requests.length, 1);
});
