import assert from "node:assert/strict";
import { constants } from "node:http2";
import { test } from "node:test";
import {
  bodyOf,
  caPath,
  fails,
  hangUp,
  held,
  inTurn,
  protocols,
  redirect,
  reply,
  request,
  serve,
  serveHttp2,
  sleep,
  trusting,
  until,
} from "./support/index.mjs";

for (const [protocol, start] of protocols) {
  test(`${protocol}: calls share a connection, across redirects too`, async (t) => {
    const server = await start(t, { "/": redirect(302, "/b"), "/b": reply("ok") });
    for (let i = 0; i < 10; i++) await request({ url: server.url }, trusting);
    assert.equal(server.requests[0].httpVersion, protocol === "HTTP/2" ? "2.0" : "1.1");
    // A connection goes back to the pool just after its response, so a quick next request may open another.
    assert.ok(server.connections <= 3, `${server.connections} connections`);
  });

  test(`${protocol}: a body that was cut does not leak into the next call`, async (t) => {
    const server = await start(t, inTurn(reply("a".repeat(500_000)), reply("next")));
    await request({ url: server.url, maxBytes: 10 }, trusting);
    assert.equal(bodyOf(await request({ url: server.url }, trusting)), "next");
  });

  test(`${protocol}: a connection that the server closed while idle is replaced`, async (t) => {
    const server = await start(t);
    await request({ url: server.url }, trusting);
    for (const socket of server.open) socket.destroy();
    await until(() => server.open.size === 0);
    await sleep(50);
    assert.equal(bodyOf(await request({ url: server.url, body: "once" }, trusting)), "ok");
    assert.equal(server.requests.length, 2);
  });
}

test("a GET on a connection that proves stale is sent again", async (t) => {
  const server = await serve(t, inTurn(reply("first"), hangUp, reply("again")));
  await request({ url: server.url });
  assert.equal(bodyOf(await request({ url: server.url })), "again");
});

test("a POST on a connection that proves stale is never sent again", async (t) => {
  const server = await serve(t, inTurn(reply("first"), hangUp, reply("again")));
  await request({ url: server.url });
  await fails(request({ url: server.url, body: "pay" }), "HTTP_REQUEST_FAILED", /may have/);
  assert.equal(server.requests.length, 2);
});

test("HTTP/2 carries concurrent calls on one connection", async (t) => {
  const together = held(reply("ok"));
  const server = await serveHttp2(t, inTurn(reply(), together));
  await request({ url: server.url }, trusting);
  const calls = Array.from({ length: 20 }, () => request({ url: server.url }, trusting));
  await until(() => server.requests.length === 21);
  together.release();
  await Promise.all(calls);
  assert.equal(server.connections, 1);
});

test("after GOAWAY, the call in flight ends well and the next one gets a new connection", async (t) => {
  const leaving = (req, res) => {
    req.stream.session.goaway(constants.NGHTTP2_NO_ERROR, req.stream.id);
    setTimeout(() => res.end("last"), 20);
  };
  const server = await serveHttp2(t, inTurn(leaving, reply("new")));
  assert.equal(bodyOf(await request({ url: server.url }, trusting)), "last");
  assert.equal(bodyOf(await request({ url: server.url, body: "a" }, trusting)), "new");
  assert.equal(server.connections, 2);
});

test("localhost and its subdomains reach loopback without DNS", async (t) => {
  const server = await serve(t);
  for (const name of ["localhost", "localhost.", "app.localhost", "A.B.LOCALHOST"]) {
    assert.equal(bodyOf(await request({ url: server.named(name) })), "ok");
  }
});

test("a server on IPv6 loopback is reached by address and as localhost", async (t) => {
  const server = await serve(t, reply("six"), { host: "::1" }).catch(() => {});
  if (!server) return t.skip("this machine has no IPv6 loopback");
  assert.equal(bodyOf(await request({ url: server.url })), "six");
  assert.equal(bodyOf(await request({ url: server.named("localhost") })), "six");
});

test("a POST whose HTTP/2 stream is refused was never applied, so retries send it again", async (t) => {
  const refuse = (req) => req.stream.close(constants.NGHTTP2_REFUSED_STREAM);
  const server = await serveHttp2(t, inTurn(refuse, reply("taken")), { readBody: false });
  const result = await request(
    { url: server.url, body: "a", retries: 1 },
    { config: { ca: [caPath], retryDelayMs: 1 } },
  );
  assert.equal(bodyOf(result), "taken");
});

test("calls queue behind a server's limit on streams", async (t) => {
  const server = await serveHttp2(t, reply("ok"), { tls: { settings: { maxConcurrentStreams: 2 } } });
  const calls = Array.from({ length: 20 }, () => request({ url: server.url, body: "a" }, trusting));
  assert.deepEqual((await Promise.all(calls)).map(bodyOf), Array(20).fill("ok"));
  assert.equal(server.requests.length, 20);
});
