import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertIncludes,
  assertNote,
  assertSameBytes,
  bodyOf,
  caPath,
  fails,
  headerOf,
  inTurn,
  noise,
  partsOf,
  protocols,
  redirect,
  refusingUrl,
  reply,
  request,
  serve,
  serveHttps,
  serveProxy,
  serveRaw,
  status,
  tempFolder,
  trusting,
} from "./support/index.mjs";

const countdown = (req, res) => {
  const left = Number(req.url.slice(1));
  (left ? redirect(302, `/${left - 1}`) : reply("arrived"))(req, res);
};

test("a chain is followed, and each hop is reported", async (t) => {
  const server = await serve(t, { "/a/b": redirect(301, "c?x=1"), "/a/c": redirect(307, "../d"), "/d": reply("end") });
  const result = await request({ url: `${server.url}/a/b?token=1` });
  assert.equal(bodyOf(result), "end");
  assert.equal(result.details.url, `${server.url}/d`);
  assert.deepEqual(
    result.details.redirects.map((hop) => [hop.status, hop.url, new URL(hop.location, hop.url).href]),
    [
      [301, `${server.url}/a/b?token=1`, `${server.url}/a/c?x=1`],
      [307, `${server.url}/a/c?x=1`, `${server.url}/d`],
    ],
  );
  assert.equal(result.text.match(/^Redirect: 30[17] GET /gm).length, 2);
  assert.ok(server.requests.every(({ headers }) => !("referer" in headers)));
});

for (const [code, method, becomes] of [
  [301, "POST", "GET"],
  [302, "POST", "GET"],
  [303, "POST", "GET"],
  [303, "PUT", "GET"],
  [301, "PUT", "PUT"],
  [302, "DELETE", "DELETE"],
  [307, "POST", "POST"],
  [308, "PATCH", "PATCH"],
]) {
  test(`${method} answered ${code} goes on as ${becomes}, and the text says so`, async (t) => {
    const server = await serve(t, { "/items": redirect(code, "/items/"), "/items/": reply() });
    const headers = { "content-language": "en" };
    const { text } = await request({ url: `${server.url}/items`, method, json: { a: 1 }, headers });
    const last = server.requests[1];
    assert.deepEqual(
      [last.method, `${last.body}`, ...["type", "length", "language"].map((name) => last.headers[`content-${name}`])],
      becomes === "GET"
        ? ["GET", "", undefined, undefined, undefined]
        : [method, '{"a":1}', "application/json", "7", "en"],
    );
    assert.match(text, new RegExp(`^Redirect: ${code} ${method} \\S+/items -> ${becomes} \\S*/items/$`, "m"));
  });
}

test("HEAD stays HEAD on a 303", async (t) => {
  const server = await serve(t, inTurn(redirect(303, "/b"), reply()));
  await request({ url: server.url, method: "HEAD" });
  assert.equal(server.requests[1].method, "HEAD");
});

for (const [protocol, start] of protocols) {
  test(`${protocol}: 307 and 308 send files again`, async (t) => {
    const server = await start(t, { "/": redirect(307, "/b"), "/b": redirect(308, "/c"), "/c": reply() });
    const content = noise(300_000);
    const path = tempFolder(t).write("a.bin", content);
    await request({ url: server.url, files: { a: path } }, trusting);
    assertSameBytes(partsOf(server.requests[2])[0].content, content);
    await request({ url: server.url, method: "PUT", bodyFile: path }, trusting);
    assertSameBytes(server.requests[5].body, content);
  });
}

test("20 redirects are followed, and 21 are an error", async (t) => {
  const server = await serve(t, countdown);
  assert.equal((await request({ url: `${server.url}/20` })).details.redirects.length, 20);
  await fails(request({ url: `${server.url}/21` }), "HTTP_REQUEST_FAILED", /redirect/i, /20/);
  assert.equal(server.requests.length, 42);
});

test("maxRedirects lowers the limit, and 0 returns the 3xx itself", async (t) => {
  const server = await serve(t, countdown);
  await fails(request({ url: `${server.url}/3` }, { config: { maxRedirects: 2 } }), "HTTP_REQUEST_FAILED", /redirect/i);
  const result = await request({ url: `${server.url}/3` }, { config: { maxRedirects: 0 } });
  assert.deepEqual([result.details.status, headerOf(result, "location"), result.details.redirects], [302, "/2", []]);
});

test("a 3xx without Location, and other statuses with one, are results", async (t) => {
  for (const [code, headers] of [
    [302],
    [300, { location: "/b" }],
    [201, { location: "/b" }],
    [305, { location: "/b" }],
  ]) {
    const server = await serve(t, status(code, headers));
    assert.equal(bodyOf(await request({ url: server.url })), `status ${code}`);
  }
});

test("a Location in raw UTF-8, with a space or without a scheme is followed", async (t) => {
  const server = await serve(t);
  const location = Buffer.from(`//127.0.0.1:${server.port}/é b?q=日`).toString("latin1");
  await request({ url: (await serveRaw(t, `HTTP/1.1 302 Found\r\nlocation: ${location}\r\n\r\n`)).url });
  assert.equal(server.requests[0].url, "/%C3%A9%20b?q=%E6%97%A5");
});

test("a Location that is not http, does not parse or holds userinfo is an error", async (t) => {
  const other = await serve(t);
  const local = `file://${tempFolder(t).write("private.txt", "private")}`;
  for (const location of [local, other.url.replace("http", "ftp"), "http://[", other.url.replace("//", "//ann:pw@")]) {
    const server = await serve(t, redirect(302, location));
    await fails(request({ url: server.url }), "HTTP_REQUEST_FAILED", /redirect|302/i);
  }
  assert.equal(other.connections, 0);
});

test("the body of a redirect is not waited for or decoded", async (t) => {
  const endless = (_req, res) => res.writeHead(302, { location: "/b", "content-encoding": "gzip" }).write("not gzip");
  const server = await serve(t, { "/": endless, "/b": reply("end") });
  assert.equal(bodyOf(await request({ url: server.url })), "end");
});

test("an error after a redirect names the hops so far", async (t) => {
  const refusing = await refusingUrl(t);
  const server = await serve(t, redirect(302, refusing));
  const { message } = await fails(request({ url: `${server.url}/start` }), "HTTP_REQUEST_FAILED", /302/);
  assertIncludes(message, `${server.url}/start`);
  assertIncludes(message, refusing.replace("http://", ""));
});

const credentials = { authorization: "Bearer a", "x-api-key": "b", cookie: "c=d", "x-custom": "e" };
const harmless = { accept: "a/b", "accept-language": "fr", "user-agent": "mine", range: "bytes=0-" };

test("every header survives within one origin", async (t) => {
  const server = await serve(t, inTurn(redirect(302, "/b"), reply()));
  const { details } = await request({ url: server.url, headers: credentials });
  for (const [name, value] of Object.entries(credentials)) assert.equal(server.requests[1].headers[name], value);
  assert.deepEqual(details.notes, []);
});

for (const [difference, startOther] of [
  ["port", async (t) => serve(t)],
  ["scheme", async (t) => serveHttps(t)],
]) {
  test(`to another ${difference}, only harmless headers travel, and a note names the rest`, async (t) => {
    const other = await startOther(t);
    const server = await serve(t, redirect(307, other.url));
    const headers = { ...credentials, ...harmless, host: "site.test", "content-type": "c/d" };
    const result = await request({ url: server.url, headers, body: "sent" }, trusting);
    const [seen] = other.requests;
    for (const name of Object.keys(credentials)) assert.equal(seen.headers[name], undefined);
    for (const [name, value] of Object.entries(harmless)) assert.equal(seen.headers[name], value);
    assert.deepEqual([seen.headers.host, seen.headers["content-type"]], [`127.0.0.1:${other.port}`, "c/d"]);
    assert.equal(`${seen.body}`, "sent");
    assertNote(result, /authorization/i, /x-api-key/i, /cookie/i, /x-custom/i);
  });
}

test("credentials that were dropped stay dropped when the chain comes back", async (t) => {
  const server = await serve(t, (req, res) => {
    const next = { "/": `${server.named("localhost")}/away`, "/away": `${server.url}/back` }[req.url];
    (next ? redirect(302, next) : reply())(req, res);
  });
  await request({ url: server.url, headers: credentials });
  assert.deepEqual(
    server.requests.map(({ headers }) => headers.authorization),
    ["Bearer a", undefined, undefined],
  );
});

test("http to https on one host's default ports keeps every header, and the way back does not", async (t) => {
  const plain = await serve(t, { "/up": redirect(301, "https://origin.test/end"), "/end": reply() });
  const secure = await serveHttps(t, { "/down": redirect(301, "http://origin.test/end"), "/end": reply() });
  const proxy = await serveProxy(t, { "origin.test:80": plain.port, "origin.test:443": secure.port });
  const options = { config: { ca: [caPath], proxy: proxy.url } };
  await request({ url: "http://origin.test/up", headers: credentials }, options);
  assert.equal(secure.requests[0].headers["x-api-key"], "b");
  await request({ url: "https://origin.test/down", headers: credentials }, options);
  assert.equal(plain.requests[1].headers["x-api-key"], undefined);
});
