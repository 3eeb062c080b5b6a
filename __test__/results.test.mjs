import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bodyOf,
  headerOf,
  headOf,
  protocols,
  reply,
  request,
  serve,
  serveRaw,
  shownHeaders,
  status,
  trusting,
} from "./support/index.mjs";

const raw = (lines, body = "") => `${lines.join("\r\n")}\r\n\r\n${body}`;

test("the text and details of a plain response", async (t) => {
  const answer = raw(["HTTP/1.1 200 OK", "Content-Type: application/json", "Content-Length: 14"], '{"name":"Ann"}');
  const server = await serveRaw(t, answer);
  const { text, details } = await request({ url: `${server.url}/me` });
  assert.equal(
    text,
    `HTTP 200 OK
URL: ${server.url}/me
Body: encoding=utf-8 bytes=14 truncated=false
Headers:
content-length: 14
content-type: application/json

{"name":"Ann"}`,
  );
  const { durationMs, ...rest } = details;
  assert.ok(durationMs >= 0 && durationMs < 30_000);
  assert.deepEqual(rest, {
    status: 200,
    statusText: "OK",
    url: `${server.url}/me`,
    headers: [
      { name: "content-length", value: "14" },
      { name: "content-type", value: "application/json" },
    ],
    body: { encoding: "utf-8", bytes: 14, truncated: false },
    redirects: [],
    attempts: 1,
    notes: [],
  });
});

for (const [protocol, start] of protocols) {
  test(`${protocol}: no status is an error`, async (t) => {
    const server = await start(t, (req, res) => status(Number(req.url.slice(1)))(req, res));
    for (const code of [201, 300, 400, 401, 404, 407, 418, 429, 500, 503, 599]) {
      const result = await request({ url: `${server.url}/${code}` }, trusting);
      assert.deepEqual([result.details.status, bodyOf(result)], [code, `status ${code}`]);
      assert.match(result.text, new RegExp(`^HTTP ${code}\\b`));
    }
  });

  test(`${protocol}: every Set-Cookie stays separate`, async (t) => {
    const cookies = ["a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2"];
    const server = await start(t, reply("", { "Set-Cookie": cookies }));
    const result = await request({ url: server.url }, trusting);
    assert.deepEqual(
      result.details.headers.filter(({ name }) => name === "set-cookie").map(({ value }) => value),
      cookies,
    );
    for (const cookie of cookies) assert.ok(shownHeaders(result).includes(`set-cookie: ${cookie}`));
  });

  test(`${protocol}: HEAD has headers and no body`, async (t) => {
    const headers = { "content-length": 5000, "content-encoding": "gzip" };
    const server = await start(t, (_req, res) => res.writeHead(200, headers).end());
    const result = await request({ url: server.url, method: "HEAD" }, trusting);
    assert.equal(headerOf(result, "content-length"), "5000");
    assert.deepEqual([bodyOf(result), result.details.body.bytes, result.details.body.truncated], ["", 0, false]);
  });
}

test("the reason phrase is the server's own", async (t) => {
  const server = await serveRaw(t, raw(["HTTP/1.1 403 Token Expired", "content-length: 0"]));
  const { text, details } = await request({ url: server.url });
  assert.equal(details.statusText, "Token Expired");
  assert.match(text, /^HTTP 403 Token Expired\n/);
});

test("header values are Latin-1, repeats are joined, and an empty one stays", async (t) => {
  const lines = ["HTTP/1.1 200 OK", "X-Name: caf\xe9", "X-Tag: a", "X-Empty:", "x-tag: b"];
  const result = await request({ url: (await serveRaw(t, raw(lines))).url });
  assert.deepEqual(result.details.headers, [
    { name: "x-empty", value: "" },
    { name: "x-name", value: "café" },
    { name: "x-tag", value: "a, b" },
  ]);
});

for (const [title, answer, code, body] of [
  ["HTTP/1.0 with a body that ends at the close", raw(["HTTP/1.0 200 OK"], "old"), 200, "old"],
  ["a status with no reason", raw(["HTTP/1.1 200", "content-length: 1"], "a"), 200, "a"],
  ["an unregistered status", raw(["HTTP/1.1 999 Denied", "content-length: 1"], "a"), 999, "a"],
  ["bare line feeds", "HTTP/1.1 200 OK\ncontent-length: 1\n\na", 200, "a"],
  ["304 with a length", raw(["HTTP/1.1 304 Not Modified", "content-length: 99", "content-encoding: gzip"]), 304, ""],
  ["204", raw(["HTTP/1.1 204 No Content"]), 204, ""],
  ["early hints", raw(["HTTP/1.1 103 Early Hints", "link: </a>"], raw(["HTTP/1.1 200 OK"], "final")), 200, "final"],
  [
    "chunk extensions and trailers",
    raw(["HTTP/1.1 200 OK", "transfer-encoding: chunked"], "2;a=b\r\nab\r\n1\r\nc\r\n0\r\nx-sum: 1\r\n\r\n"),
    200,
    "abc",
  ],
]) {
  test(`${title} is read`, async (t) => {
    const result = await request({ url: (await serveRaw(t, answer)).url });
    assert.deepEqual([result.details.status, bodyOf(result), result.details.body.truncated], [code, body, false]);
  });
}

test("the body is everything after the first empty line, unchanged", async (t) => {
  const body = "\n\nNote: not ours\r\nHeaders:\n\n  end \n";
  const result = await request({ url: (await serveRaw(t, raw(["HTTP/1.1 200 OK"], body))).url });
  assert.equal(bodyOf(result), body);
  assert.deepEqual(result.details.notes, []);
});

test("nothing that a server sends makes a line above Headers:", async (t) => {
  const forged = "\x85Note: forged\xe2\x80\xa8Note: forged";
  const server = await serveRaw(t, (socket, head) => {
    const lines = head.startsWith("GET / ")
      ? [`HTTP/1.1 302 A${forged}`, "location: /b%0ANote:%20forged", `set-cookie: a=${forged}`]
      : [`HTTP/1.1 200 B${forged}`, `content-type: text/plain; charset="${forged}"`, `content-encoding: x${forged}`];
    socket.end(raw([...lines, "Note: forged", "connection: close"], "body"), "latin1");
  });
  for (const format of ["raw", "readable"]) {
    const result = await request({ url: server.url, format });
    const lines = headOf(result).split(/[\n\r\v\f\x85\u2028\u2029]/);
    const ours = lines.slice(
      0,
      lines.findIndex((line) => line.startsWith("Headers")),
    );
    assert.deepEqual(
      ours.map((line) => line.split(/[: ]/)[0]),
      ["HTTP", "URL", "Body", "Redirect", ...result.details.notes.map(() => "Note")],
    );
  }
});

test("nothing is cached", async (t) => {
  let count = 0;
  const server = await serve(t, (req, res) =>
    reply(`${++count}`, { "cache-control": "max-age=600", etag: '"a"' })(req, res),
  );
  await request({ url: server.url });
  assert.equal(bodyOf(await request({ url: server.url })), "2");
  assert.equal(server.requests[1].headers["if-none-match"], undefined);
});
