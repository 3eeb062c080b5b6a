import assert from "node:assert/strict";
import { test } from "node:test";
import { caPath, inParallel, redirect, reply, request, serveHttp2, status } from "../support/index.mjs";

// Servers end a connection on which many streams are reset, and every other call on it is then lost.
for (const [title, handler, params] of [
  ["redirects", redirect(307, "/end"), { body: "a" }],
  ["retries", status(503), { retries: 1 }],
]) {
  test(`thousands of ${title} over HTTP/2 share one connection`, async (t) => {
    const server = await serveHttp2(t, { "/": handler, "/end": reply("ok") });
    const call = () => request({ url: server.url, ...params }, { config: { ca: [caPath], retryDelayMs: 0 } });
    await call();
    await inParallel(6000, 16, call);
    assert.equal(server.connections, 1);
  });
}
