import assert from "node:assert/strict";
import { constants } from "node:http2";
import { test } from "node:test";
import {
  assertIncludes,
  fails,
  hangUp,
  refusingUrl,
  request,
  serve,
  serveHttp2,
  serveRaw,
  serveTcp,
  trusting,
} from "./support/index.mjs";

test("a refused connection names the address, and says that nothing was sent", async (t) => {
  const url = await refusingUrl(t);
  const { message } = await fails(request({ url, body: "a" }), "HTTP_REQUEST_FAILED", /connect/i, /refused/i);
  assertIncludes(message, url.replace("http://", ""));
  assert.doesNotMatch(message, /may have|error sending request/);
});

test("a hang-up before the answer says that a POST may have taken effect", async (t) => {
  const server = await serve(t, hangUp);
  await fails(request({ url: server.url, body: "a" }), "HTTP_REQUEST_FAILED", /closed|reset/i, /may have/);
  assert.equal(server.requests.length, 1);
});

const chunked = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";

for (const [title, answer, ...patterns] of [
  ["an answer that is not HTTP", "SSH-2.0-OpenSSH_9.2\r\n", /HTTP.*HTTP/s],
  ["half a head", "HTTP/1.1 200 OK\r\ncontent-le"],
  ["a body shorter than its length", "HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n1234567", /200/, /\b7\b/],
  ["two different lengths", "HTTP/1.1 200 OK\r\ncontent-length: 1\r\ncontent-length: 2\r\n\r\nab", /length/i],
  ["a length that is no number", "HTTP/1.1 200 OK\r\ncontent-length: ten\r\n\r\nab", /length/i],
  ["chunks with no last one", `${chunked}2\r\nab\r\n`, /reading/],
  ["a chunk size that is no number", `${chunked}zz\r\nab\r\n0\r\n\r\n`, /chunk/i],
  ["a chunk longer than its size", `${chunked}1\r\nab\r\n0\r\n\r\n`, /chunk/i],
]) {
  test(`${title} is HTTP_REQUEST_FAILED`, async (t) => {
    const server = await serveRaw(t, answer);
    for (const format of ["raw", "readable"]) {
      await fails(request({ url: server.url, format }), "HTTP_REQUEST_FAILED", ...patterns);
    }
  });
}

test("a reset in a body that ends at the close is an error", async (t) => {
  const server = await serveRaw(t, (socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\nhalf", () => setTimeout(() => socket.resetAndDestroy(), 20));
  });
  await fails(request({ url: server.url }), "HTTP_REQUEST_FAILED", /reset/i);
});

test("an HTTP/2 stream that is reset in its body is an error", async (t) => {
  const server = await serveHttp2(t, (req, res) => {
    res.writeHead(200, { "content-length": 100 });
    res.write("half", () => req.stream.close(constants.NGHTTP2_INTERNAL_ERROR));
  });
  await fails(request({ url: server.url }, trusting), "HTTP_REQUEST_FAILED");
});

test("https to a plain port names TLS, and suggests http", async (t) => {
  const server = await serveTcp(t, (socket) =>
    socket.once("data", () => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n")),
  );
  await fails(request({ url: server.url.replace("http", "https") }), "HTTP_REQUEST_FAILED", /TLS/, /\bhttp\b/);
});

test("an unasked 101 ends the call", async (t) => {
  const server = await serveRaw(t, (socket) => socket.write("HTTP/1.1 101 Switching Protocols\r\nupgrade: a\r\n\r\n"));
  assert.equal((await request({ url: server.url })).details.status, 101);
});
