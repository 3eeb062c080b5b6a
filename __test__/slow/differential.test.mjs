import assert from "node:assert/strict";
import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { FormData, fetch } from "undici";
import {
  bodyOf,
  codings,
  dropsHalfway,
  inTurn,
  noise,
  partsOf,
  redirect,
  reply,
  request,
  serve,
  status,
  tempFolder,
  typed,
} from "../support/index.mjs";

/** The same parameters through undici's fetch, as a TypeScript layer would send them. */
async function throughFetch({ url, method, headers: given, body, json: value, form, files }) {
  const headers = new Headers(given);
  if (value !== undefined) {
    body = JSON.stringify(value);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
  } else if (files) {
    body = new FormData();
    for (const [name, text] of Object.entries(form ?? {})) body.append(name, text);
    for (const [name, path] of Object.entries(files)) body.append(name, await openAsBlob(path), basename(path));
  } else if (form) {
    body = new URLSearchParams(form);
  }
  const response = await fetch(url, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: [...headers],
    body,
  });
  const { status: code, statusText } = response;
  return { code, statusText, url: response.url, headers: [...response.headers], body: await response.text() };
}

async function throughCore(params) {
  const result = await request(params);
  const { status: code, statusText, url, headers } = result.details;
  return { code, statusText, url, headers: headers.map(({ name, value }) => [name, value]), body: bodyOf(result) };
}

// Each client's own defaults, which the first test pins.
const DEFAULTS = ["accept-encoding", "accept-language", "connection", "sec-fetch-mode", "user-agent"];

function comparable(seen) {
  const headers = Object.fromEntries(Object.entries(seen.headers).filter(([name]) => !DEFAULTS.includes(name)));
  if (!headers["content-type"]?.includes("boundary="))
    return { method: seen.method, url: seen.url, headers, body: `${seen.body}` };
  assert.equal(headers["content-length"], `${seen.body.length}`);
  const type = headers["content-type"].replace(/boundary=.*/, "");
  return {
    method: seen.method,
    url: seen.url,
    headers: { ...headers, "content-type": type, "content-length": 0 },
    body: partsOf(seen),
  };
}

/** Gives, for fetch and then for the core, what the server saw and what the caller got. */
async function both(t, paramsFor, handler = reply("ok")) {
  const server = await serve(t, (req, res) => {
    res.sendDate = false;
    res.setHeader("connection", "close");
    handler(req, res);
  });
  const { path = "/", ...params } = typeof paramsFor === "function" ? paramsFor(server, tempFolder(t)) : paramsFor;
  const sides = [];
  for (const send of [throughFetch, throughCore]) {
    const got = await send({ url: server.url + path, ...params }).catch(() => "refused");
    sides.push({ got, saw: server.requests.splice(0) });
  }
  return sides;
}

const hop = (code) => (req, res) => (req.url === "/" ? redirect(code, "/next?a=b c#part") : reply("ok"))(req, res);
const bodyMethods = ["POST", "PUT", "PATCH", "DELETE"];

const alike = [
  ...["GET", "head", "post", "Put", "PATCH", "DELETE", "OPTIONS", "PURGE"].map((method) => [
    `a bare ${method}`,
    { method },
  ]),
  ...["/a b/é?q=a b&r=日本#part", "/a/../b/%2e/c", "/a\\b?c\\d", "/?'\"<>`{}|", "/%zz?%", "/;a=b?"].map((path) => [
    `the path ${path}`,
    { path },
  ]),
  ...["", "héllo\r\n", "\ud800"].map((body) => [`the body ${JSON.stringify(body)}`, { body }]),
  ...[null, 0, "", { b: [1e21, "é\u2028"], a: new Date(0) }].map((v) => [`the JSON ${JSON.stringify(v)}`, { json: v }]),
  ["a form", { form: { "a b": "c+d&é\n", 2: "*~!'()", "": "" } }],
  ["an empty form", { form: {} }],
  ["a type of the caller's", { form: { a: "b" }, headers: { "Content-Type": "text/x" } }],
  ["headers", { headers: { Accept: "a/b", "X-A": " pad ", "x-a": "again", "x-e": "", "x-l": "café", Cookie: "a=b" } }],
  ["a header beyond Latin-1", { headers: { "x-a": "日本" } }],
  ["a header with a line break", { headers: { "x-a": "a\nb" } }],
  ["a GET with a body", { method: "GET", body: "a" }],
  ["userinfo", ({ url }) => ({ url: url.replace("//", "//a:b@") })],
  [
    "multipart",
    (_, folder) => ({ form: { 'a "b"\r\n': "c\r\nd", é: "" }, files: { "f 1": folder.write('é "x"', noise(999)) } }),
  ],
  [
    "line feeds in a multipart field",
    (_, folder) => ({ form: { "a\nb": "c\nd\re" }, files: { f: folder.write("f", "a\nb") } }),
  ],
  ...[301, 302, 303, 307, 308].flatMap((code) =>
    bodyMethods.map((method) => [
      `${method} answered ${code}`,
      { method, json: [1], headers: { authorization: "a" } },
      hop(code),
    ]),
  ),
  ["a redirect loop", {}, redirect(302, "/")],
  [
    "repeated response headers",
    {},
    reply("", { "set-cookie": ["b=1", "a=2"], vary: ["b", "a"], "x-l": "caf\xe9" }, 404),
  ],
  ["a BOM", {}, reply("\ufeffa")],
  ["bytes that are not UTF-8", {}, reply(Buffer.from([0x61, 0xff, 0xe6, 0x97]))],
  ["a body cut short", {}, dropsHalfway("0123456789")],
  ...codings.map(([title, coding, encode]) => [title, {}, reply(encode("text"), { "content-encoding": coding })]),
];

for (const [title, params, handler] of alike) {
  test(`as with fetch: ${title}`, async (t) => {
    const [theirs, ours] = (await both(t, params, handler)).map(({ got, saw }) => ({ got, saw: saw.map(comparable) }));
    assert.deepEqual(ours, theirs);
  });
}

const last = ({ saw }) => saw.at(-1);
const header = (name) => (side) => last(side)?.headers[name] ?? side.got.code ?? side.got;
const sent = (name) => (side) => name in last(side).headers;
const away = (req, res) =>
  (req.url === "/" ? redirect(302, `http://localhost:${req.socket.localPort}/b`) : reply())(req, res);
const withCookie = (req, res) => (req.url === "/" ? redirect(302, "/b", { "set-cookie": "a=b" }) : reply())(req, res);
const file = (name) => (_, folder) => ({ files: { a: folder.write(name, "a") } });
const shownBody = ({ got }) => got.body ?? got;

// [title, parameters, handler, what to look at, with fetch, with the core]
const intended = [
  ["no Accept-Language by default", {}, undefined, sent("accept-language"), true, false],
  ["no Sec-Fetch-Mode", {}, undefined, sent("sec-fetch-mode"), true, false],
  ["no Connection header", {}, undefined, sent("connection"), true, false],
  ["a User-Agent of its own", {}, undefined, (side) => /pi-http/.test(header("user-agent")(side)), false, true],
  [
    "br and zstd are offered over plain http too",
    {},
    undefined,
    (side) => /zstd/.test(header("accept-encoding")(side)),
    false,
    true,
  ],
  ["a lower-case patch is PATCH", { method: "patch" }, undefined, ({ got }) => got.code, 400, 200],
  ["a bare PROPFIND has no length", { method: "PROPFIND" }, undefined, sent("content-length"), true, false],
  [
    "a Location's bytes are kept when they are not UTF-8",
    {},
    inTurn(redirect(302, "/\xe9"), reply(), redirect(302, "/\xe9"), reply()),
    (side) => last(side).url,
    "/%EF%BF%BD",
    "/%E9",
  ],
  ["TRACE is allowed", { method: "TRACE" }, undefined, ({ got }) => got.code ?? got, "refused", 200],
  [
    "a Host header is sent",
    { headers: { host: "site.test" } },
    undefined,
    (side) => header("host")(side) === "site.test",
    false,
    true,
  ],
  [
    "a wrong Content-Length is replaced",
    { body: "abc", headers: { "content-length": "9" } },
    undefined,
    ({ got }) => got.code ?? got,
    "refused",
    200,
  ],
  [
    "a file's type comes from its extension",
    file("a.png"),
    undefined,
    (side) => partsOf(last(side))[0].type,
    "application/octet-stream",
    "image/png",
  ],
  ["unknown headers do not cross origins", { headers: { "x-api-key": "a" } }, away, sent("x-api-key"), true, false],
  ["cookies follow a redirect", {}, withCookie, sent("cookie"), false, true],
  [
    "a declared charset is used",
    {},
    typed("text/plain; charset=latin1", Buffer.from([0xe9])),
    shownBody,
    "\ufffd",
    "é",
  ],
  [
    "a cut-off gzip stream is an error",
    {},
    reply(gzipSync("text").subarray(0, -8), { "content-encoding": "gzip" }),
    shownBody,
    "text",
    "refused",
  ],
  ["a 407 is a result", {}, status(407), shownBody, "refused", "status 407"],
];

for (const [title, params, handler, look, ...expected] of intended) {
  test(`unlike fetch: ${title}`, async (t) => {
    assert.deepEqual((await both(t, params, handler)).map(look), expected);
  });
}
