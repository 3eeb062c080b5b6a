import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, protocols, ranged, reply, request, serve, serveRaw, trusting } from "./support/index.mjs";

const headerLines = (head, name) => head.split("\r\n").filter((line) => line.toLowerCase().startsWith(`${name}:`));
const ok = "HTTP/1.1 200 OK\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";

test("standard methods go out in upper case, and others as given", async (t) => {
  const server = await serveRaw(t, ok);
  const methods = ["get", "Post", "put", "patch", "delete", "head", "options", "PROPFIND", "Purge-It"];
  for (const method of methods) await request({ url: server.url, method });
  assert.deepEqual(
    server.heads.map((head) => head.split(" ")[0]),
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "PROPFIND", "Purge-It"],
  );
});

test("the URL is encoded as the URL standard says, without its fragment", async (t) => {
  const server = await serve(t);
  const paths = ["", "/a b/é?q=a b&r=日本#part", "/a/../b/./c", "/%2F%7e?x=%2f%20+&&y", "/a?", "//a//b", "/?a[]={1}|^"];
  for (const path of paths) await request({ url: server.url + path });
  assert.deepEqual(
    server.requests.map(({ url }) => url),
    paths.map((path) => new URL(server.url + path).href.slice(server.url.length).split("#")[0]),
  );
});

test("space around a URL and the case of its scheme and host do not matter", async (t) => {
  const server = await serve(t);
  const { details } = await request({ url: ` HTTP://LocalHost:${server.port}/Path\n` });
  assert.equal(details.url, `${server.named("localhost")}/Path`);
});

test("a plain GET has Host, User-Agent, Accept and Accept-Encoding, and no body headers", async (t) => {
  const server = await serve(t);
  await request({ url: server.url });
  const { headers } = server.requests[0];
  assert.equal(headers.host, `127.0.0.1:${server.port}`);
  assert.match(headers["user-agent"], /\w/);
  assert.match(headers.accept, /\*\/\*/);
  assert.deepEqual(headers["accept-encoding"].split(/,\s*/).sort(), ["br", "deflate", "gzip", "zstd"]);
  for (const name of ["content-length", "content-type", "transfer-encoding"]) assert.equal(headers[name], undefined);
});

test("a caller's header replaces the default, whatever its case", async (t) => {
  const server = await serveRaw(t, ok);
  const headers = { "USER-AGENT": "mine", Accept: "text/csv", "Accept-Encoding": "br", "Content-TYPE": "a/b" };
  await request({ url: server.url, headers, json: {} });
  for (const [name, value] of Object.entries(headers)) {
    const lines = headerLines(server.heads[0], name.toLowerCase());
    assert.deepEqual(
      lines.map((line) => line.slice(name.length + 2)),
      [value],
    );
  }
});

test("header values are trimmed, may be empty, and keep Latin-1", async (t) => {
  const server = await serveRaw(t, ok);
  await request({ url: server.url, headers: { "x-a": "  token\n", "x-b": "", "x-c": "café", "x-d": "a\tb" } });
  const values = ["x-a", "x-b", "x-c", "x-d"].map((name) => headerLines(server.heads[0], name)[0].slice(5));
  assert.deepEqual(values, ["token", "", "caf\xe9", "a\tb"]);
});

test("names that differ only in case both arrive", async (t) => {
  const server = await serve(t);
  await request({ url: server.url, headers: { "X-Tag": "a", "x-tag": "b" } });
  assert.equal(server.requests[0].headers["x-tag"], "a, b");
});

test("a Range request asks for unencoded bytes", async (t) => {
  const server = await serve(t, ranged("0123456789"));
  const result = await request({ url: server.url, headers: { Range: "bytes=4-" } });
  assert.equal(bodyOf(result), "456789");
  assert.equal(server.requests[0].headers["accept-encoding"], "identity");
});

for (const [protocol, start] of protocols) {
  test(`${protocol}: a caller's Host names the virtual host`, async (t) => {
    const server = await start(t, reply(), { tls: { allowHTTP1: true } });
    await request({ url: server.url, headers: { Host: "site.test" } }, trusting);
    assert.equal(server.requests[0].headers.host ?? server.requests[0].headers[":authority"], "site.test");
  });

  test(`${protocol}: a Connection header copied from a browser does no harm`, async (t) => {
    const server = await start(t);
    assert.equal(bodyOf(await request({ url: server.url, headers: { Connection: "keep-alive" } }, trusting)), "ok");
  });
}
