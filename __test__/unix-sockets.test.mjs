import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bodyOf,
  fails,
  json,
  needsPosix,
  redirect,
  reply,
  request,
  serve,
  serveProxy,
  serveSocket,
  tempFolder,
} from "./support/index.mjs";

test("a named socket serves its host on any port, past any proxy", async (t) => {
  const [server, proxy] = [await serveSocket(t, json({ Version: "27" })), await serveProxy(t)];
  const config = { sockets: { docker: server.socketPath }, proxy: proxy.url };
  assert.equal(bodyOf(await request({ url: "http://docker/version" }, { config })), '{"Version":"27"}');
  await request({ url: "http://DOCKER:2375/containers/create", json: { Image: "a" } }, { config });
  assert.deepEqual(
    server.requests.map(({ url, headers, body }) => [headers.host, url, `${body}`]),
    [
      ["docker", "/version", ""],
      ["docker:2375", "/containers/create", '{"Image":"a"}'],
    ],
  );
  assert.equal(proxy.connections, 0);
});

test("one name may mean another socket in the next call, and other hosts are untouched", async (t) => {
  const tcp = await serve(t, reply("tcp"));
  for (const answer of ["first", "second"]) {
    const config = { sockets: { app: (await serveSocket(t, reply(answer))).socketPath } };
    assert.equal(bodyOf(await request({ url: "http://app/" }, { config })), answer);
    assert.equal(bodyOf(await request({ url: tcp.url }, { config })), "tcp");
  }
});

test("a redirect to a socket is followed from that host alone", async (t) => {
  const server = await serveSocket(t, { "/": redirect(301, "/b"), "/b": reply("inside") });
  const config = { sockets: { app: server.socketPath } };
  const outside = await serve(t, redirect(307, "http://app/b"));
  await fails(request({ url: outside.url }, { config }), "HTTP_BLOCKED", /app/, /socket/);
  assert.equal(server.connections, 0);
  assert.equal(bodyOf(await request({ url: "http://app/" }, { config })), "inside");
});

test("a missing socket is named", needsPosix("socket files"), async (t) => {
  const config = { sockets: { app: tempFolder(t).path("gone.sock") } };
  await fails(request({ url: "http://app/" }, { config }), "HTTP_REQUEST_FAILED", /gone\.sock/);
});
