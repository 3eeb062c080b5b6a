import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import {
  bodyOf,
  fails,
  hangUp,
  held,
  inChild,
  inTurn,
  needsLinux,
  noise,
  reply,
  request,
  serve,
  serveHttp2,
  serveTcp,
  silence,
  stallsHalfway,
  staysOpen,
  tempFolder,
  trusting,
  until,
} from "./support/index.mjs";

/** Starts a call, aborts it once `ready` holds, and expects HTTP_ABORTED. */
async function abortWhen(ready, params, options) {
  const controller = new AbortController();
  const failure = fails(request(params, { ...options, signal: controller.signal }), "HTTP_ABORTED");
  await Promise.race([until(ready), failure]);
  controller.abort(new Error("a reason of the caller's"));
  return failure;
}

test("a signal that is already aborted sends and creates nothing", async (t) => {
  const [server, folder] = [await serve(t), tempFolder(t)];
  const params = { url: server.url, downloadPath: folder.path("new/a") };
  await fails(request(params, { signal: AbortSignal.abort() }), "HTTP_ABORTED");
  assert.deepEqual([server.connections, folder.list()], [0, []]);
});

test("an abort right after the call starts is not lost", async (t) => {
  const server = await serve(t, silence);
  const controller = new AbortController();
  const call = request({ url: server.url }, { signal: controller.signal });
  controller.abort();
  await fails(call, "HTTP_ABORTED");
});

test("an abort in the TLS handshake closes the socket", async (t) => {
  const server = await serveTcp(t, (socket) => socket.resume());
  await abortWhen(() => server.connections, { url: server.url.replace("http", "https") });
  await until(() => server.open.size === 0);
});

test("an abort ends an upload that nobody reads", async (t) => {
  const server = await serveTcp(t, (socket) => socket.pause());
  const big = tempFolder(t).write("big.bin", "");
  truncateSync(big, 256 << 20);
  await abortWhen(() => server.connections, { url: server.url, files: { big } });
});

for (const [phase, handler] of [
  ["waiting", silence],
  ["reading", staysOpen("start")],
  ["reading an event stream", staysOpen("data: 1\n\n", { "content-type": "text/event-stream" })],
]) {
  test(`an abort while ${phase} closes the socket`, async (t) => {
    const server = await serve(t, handler);
    await abortWhen(() => server.requests.length, { url: server.url, format: "readable" });
    await until(() => server.open.size === 0);
  });
}

test("an abort of a POST says that it may have taken effect", async (t) => {
  const server = await serve(t, silence);
  assert.match((await abortWhen(() => server.requests.length, { url: server.url, body: "a" })).message, /may have/);
});

test("an abort resets an HTTP/2 stream, and the connection goes on", async (t) => {
  let closed = false;
  const watch = (req) =>
    req.stream.on("close", () => {
      closed = true;
    });
  const server = await serveHttp2(t, inTurn(watch, reply("next")));
  await abortWhen(() => server.requests.length, { url: server.url }, trusting);
  await until(() => closed);
  assert.equal(bodyOf(await request({ url: server.url }, trusting)), "next");
});

test("the socket and the temporary file are gone when the promise rejects", needsLinux("/proc"), async (t) => {
  const [server, folder] = [await serve(t, stallsHalfway(noise(100_000))), tempFolder(t)];
  const main = async (request, { url, cwd }) => {
    const { readdirSync } = require("node:fs");
    const countOpen = () => readdirSync("/proc/self/fd").length;
    const counts = [];
    for (let round = 0; round < 6; round++) {
      const controller = new AbortController();
      const options = { cwd, signal: controller.signal, onProgress: () => controller.abort() };
      const { code } = await request({ url, downloadPath: "a" }, options).catch((error) => error);
      const [atOnce, files] = [countOpen(), readdirSync(cwd)];
      await new Promise((resolve) => setTimeout(resolve, 20));
      counts.push([code, atOnce - countOpen(), files]);
    }
    return counts.slice(1);
  };
  assert.deepEqual(
    await inChild(t, main, { url: server.url, cwd: folder.root }),
    Array(5).fill(["HTTP_ABORTED", 0, []]),
  );
});

test("abort wins when the deadline has passed too", async (t) => {
  const server = await serve(t, silence);
  const controller = new AbortController();
  const call = request({ url: server.url, timeoutMs: 10 }, { signal: controller.signal });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  controller.abort();
  await fails(call, "HTTP_ABORTED");
});

test("AbortSignal.timeout is an abort", async (t) => {
  await fails(request({ url: (await serve(t, silence)).url }, { signal: AbortSignal.timeout(20) }), "HTTP_ABORTED");
});

test("one signal ends all of its calls and no other", async (t) => {
  const late = held(reply("late"));
  const server = await serve(t, late);
  const controller = new AbortController();
  const { signal } = controller;
  const doomed = Array.from({ length: 5 }, () => fails(request({ url: server.url }, { signal }), "HTTP_ABORTED"));
  const other = request({ url: server.url });
  await until(() => server.requests.length === 6);
  controller.abort();
  await Promise.all(doomed);
  late.release();
  assert.equal(bodyOf(await other), "late");
});

test("a long-lived signal keeps no listener, and its own handler stays", async (t) => {
  const server = await serve(t, { "/": reply(), "/fail": hangUp });
  const { signal } = new AbortController();
  const onabort = () => {};
  signal.onabort = onabort;
  const before = getEventListeners(signal, "abort").length;
  await request({ url: server.url }, { signal });
  await fails(request({ url: `${server.url}/fail` }, { signal }), "HTTP_REQUEST_FAILED");
  await fails(request({ url: 5 }, { signal }), "HTTP_INVALID_PARAMS");
  assert.equal(getEventListeners(signal, "abort").length, before);
  assert.equal(signal.onabort, onabort);
});
