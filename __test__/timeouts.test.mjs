import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import {
  bodyOf,
  drip,
  fails,
  held,
  redirect,
  reply,
  request,
  serve,
  serveHttp2,
  serveTcp,
  silence,
  stallsHalfway,
  tempFolder,
  trusting,
  until,
} from "./support/index.mjs";

// Long enough for a busy machine to reach the phase under test.
const timeoutMs = 400;

test("a deadline names its phase, and closes the connection", async (t) => {
  const big = tempFolder(t).write("big.bin", "");
  truncateSync(big, 256 << 20);
  const phases = [
    [await serveTcp(t, (socket) => socket.resume()), { scheme: "https" }, /TLS|connect/],
    [await serve(t, silence), {}, /waiting/],
    [await serve(t, stallsHalfway("a".repeat(1234))), {}, /reading/, /\b200\b/, /\b617\b/],
    [await serve(t, stallsHalfway("a".repeat(1234))), { format: "readable" }, /reading/, /\b200\b/, /\b617\b/],
  ];
  const unread = await serveTcp(t, (socket) => socket.pause());
  await Promise.all([
    fails(request({ url: unread.url, bodyFile: big, timeoutMs }), "HTTP_TIMEOUT", /sending/),
    ...phases.map(async ([server, { scheme = "http", ...params }, ...patterns]) => {
      const url = server.url.replace("http", scheme);
      await fails(request({ url, timeoutMs, ...params }), "HTTP_TIMEOUT", /400/, ...patterns);
      await until(() => server.open.size === 0);
    }),
  ]);
});

test("a deadline does not come early", async (t) => {
  const server = await serve(t, silence);
  const start = performance.now();
  await fails(request({ url: server.url, timeoutMs: 100 }), "HTTP_TIMEOUT");
  assert.ok(performance.now() - start >= 99);
});

test("a body that keeps dripping does not extend the deadline, in a download either", async (t) => {
  const server = await serve(t, drip(Array(100).fill("a"), {}, 10));
  const folder = tempFolder(t);
  const calls = [{}, { downloadPath: folder.path("a") }].map((params) =>
    request({ url: server.url, timeoutMs: 150, ...params }),
  );
  await Promise.all(calls.map((call) => fails(call, "HTTP_TIMEOUT")));
  assert.deepEqual(folder.list(), []);
});

test("one deadline covers every redirect", async (t) => {
  const server = await serve(t, (req, res) => setTimeout(redirect(302, "/"), 40, req, res));
  await fails(request({ url: server.url, timeoutMs: 200 }), "HTTP_TIMEOUT");
});

test("a deadline on one HTTP/2 stream leaves the others alone", async (t) => {
  const late = held(reply("late"));
  const server = await serveHttp2(t, { "/": reply(), "/late": late, "/never": silence });
  await request({ url: server.url }, trusting);
  const patient = request({ url: `${server.url}/late` }, trusting);
  await fails(request({ url: `${server.url}/never`, timeoutMs: 100 }, trusting), "HTTP_TIMEOUT");
  late.release();
  assert.equal(bodyOf(await patient), "late");
});
