import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import {
  assertNote,
  bodyOf,
  drip,
  fails,
  json,
  request,
  requestFrom,
  serve,
  serveTcp,
  sleep,
  stallsHalfway,
  status,
  tempFolder,
  until,
} from "../support/index.mjs";

// These mostly wait, so they wait together.
test("limits of time", { concurrency: true }, async (t) => {
  const SECONDS = 33;
  const everySecond = drip(Array(SECONDS).fill("a"), {}, 1000);
  const failsAfter = async (seconds, call, ...patterns) => {
    const start = performance.now();
    await fails(call, "HTTP_TIMEOUT", ...patterns);
    assert.ok(performance.now() - start >= seconds * 1000 - 100);
  };
  const sparse = (t, size) => {
    const path = tempFolder(t).write("big.bin", "");
    truncateSync(path, size);
    return path;
  };

  await Promise.all([
    t.test("an ordinary call ends at 30 s, even while bytes arrive", (t) =>
      failsAfter(30, requestFrom(t, everySecond), /30/),
    ),

    t.test("a download that makes progress outlives 30 s", async (t) => {
      const { details } = await requestFrom(t, everySecond, { downloadPath: tempFolder(t).path("out") });
      assert.equal(details.body.bytes, SECONDS);
    }),

    t.test("a download ends after 30 s without progress", async (t) => {
      const folder = tempFolder(t);
      await failsAfter(30, requestFrom(t, stallsHalfway("abcd"), { downloadPath: folder.path("out") }), /progress/);
      assert.deepEqual(folder.list(), []);
    }),

    t.test("an upload that makes progress outlives 30 s", async (t) => {
      const slowly = async (req, res) => {
        const start = performance.now();
        for await (const _ of req) if (performance.now() - start < SECONDS * 1000) await sleep(50);
        res.end("stored");
      };
      const server = await serve(t, slowly, { readBody: false });
      assert.equal(bodyOf(await request({ url: server.url, bodyFile: sparse(t, 128 << 20) })), "stored");
    }),

    t.test("an upload ends after 30 s without progress", async (t) => {
      const server = await serveTcp(t, (socket) => socket.pause());
      await failsAfter(30, request({ url: server.url, bodyFile: sparse(t, 128 << 20) }), /progress/);
    }),

    t.test("an idle connection is closed", async (t) => {
      const server = await serve(t);
      await request({ url: server.url });
      await until(() => server.open.size === 0, 30_000);
    }),

    t.test("a filter that never ends is stopped at 10 s, and the response is shown", async (t) => {
      const result = await requestFrom(t, json([1]), { jq: "last(range(1e18))" });
      assert.equal(bodyOf(result), "[1]");
      assertNote(result, /10 ?s/);
    }),

    t.test("the backoff starts at 300 ms, and doubles up to 10 s", async (t) => {
      const [first, capped] = [await serve(t, status(503)), await serve(t, status(503))];
      await request({ url: first.url, retries: 1 });
      assert.ok(first.requests[1].at - first.requests[0].at >= 295);
      await request({ url: capped.url, retries: 2 }, { config: { retryDelayMs: 9000 } });
      const gap = capped.requests[2].at - capped.requests[1].at;
      assert.ok(gap >= 9990 && gap < 17_900, `${gap} ms`);
    }),
  ]);
});
