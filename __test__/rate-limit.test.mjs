import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, fails, redirectsOnRequest, request, serve, serveEveryHost } from "./support/index.mjs";

// The core remembers when it last called a host, so each test has names of its own.
const HOUR = 3_600_000;

async function setUp(t, rateLimitMs) {
  const server = await serveEveryHost(t, redirectsOnRequest);
  const get = (url, params, options) =>
    request({ url, ...params }, { config: { ...server.config, rateLimitMs }, ...options });
  return { server, get };
}

test("requests to one host keep their gap, concurrent ones and redirects included", async (t) => {
  const { server, get } = await setUp(t, 80);
  const start = performance.now();
  await Promise.all(["http://paced.test/", "http://PACED.test/", "http://paced.test/?to=/b"].map((url) => get(url)));
  assert.equal(server.requests.length, 4);
  for (const [index, { at }] of server.requests.entries()) assert.ok(at - start >= 80 * index - 5, `request ${index}`);
});

test("other hosts and loopback do not wait", async (t) => {
  const [{ get }, local] = [await setUp(t, HOUR), await serve(t)];
  for (const url of ["http://one.test/", "http://two.test/", local.url, local.url])
    assert.equal(bodyOf(await get(url)), "ok");
});

test("the wait does not use up the deadline", async (t) => {
  const { get } = await setUp(t, 700);
  await get("http://patient.test/");
  assert.equal(bodyOf(await get("http://patient.test/", { timeoutMs: 500 })), "ok");
});

test("an abort ends the wait", async (t) => {
  const { server, get } = await setUp(t, HOUR);
  await get("http://aborted.test/");
  await fails(get("http://aborted.test/", {}, { signal: AbortSignal.timeout(50) }), "HTTP_ABORTED");
  assert.equal(server.requests.length, 1);
});
