import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  agentCall,
  bodyOf,
  drip,
  everythingIn,
  fails,
  hangUp,
  headerOf,
  inTurn,
  json,
  redirect,
  refusingUrl,
  reply,
  request,
  requestFrom,
  serve,
  setEnv,
  staysOpen,
  tempFolder,
  typed,
} from "./support/index.mjs";

// No four characters in a row of this appear in a result by chance.
const TOKEN = 'Zq7Xw/Kj9+Vy="Qp zZ';
const config = { secrets: { TEST_TOKEN: ["127.0.0.1"] }, retryDelayMs: 1 };
const headers = { authorization: "Bearer ${TEST_TOKEN}" };
const assertMasked = (text) => assert.doesNotMatch(text, /Zq7X|Kj9[+%]|Qp.{1,3}zZ/);

async function callWithSecret(t, handler, params, agent = {}) {
  setEnv(t, { TEST_TOKEN: TOKEN });
  const server = await serve(t, handler);
  return agentCall({ url: `${server.url}/?key=\${TEST_TOKEN}`, headers, ...params }, { config }, agent);
}

const escaped = JSON.stringify(TOKEN).slice(1, -1);
const hex = (character) => character.charCodeAt(0).toString(16).padStart(2, "0");

for (const [title, echo] of [
  ["as it is", TOKEN],
  ["percent-encoded", encodeURIComponent(TOKEN)],
  ["percent-encoded in lower case", TOKEN.replace(/\W/g, (c) => `%${hex(c)}`)],
  ["percent-encoded in part", encodeURI(TOKEN)],
  ["form-encoded", `${new URLSearchParams({ a: TOKEN })}`.slice(2)],
  ["JSON-escaped", escaped],
  ["JSON-escaped with its slashes", escaped.replaceAll("/", "\\/")],
  ["JSON-escaped by code", TOKEN.replace(/\W/g, (c) => `\\u00${hex(c).toUpperCase()}`)],
]) {
  test(`an echo ${title} is masked, even one byte at a time`, async (t) => {
    const body = `<${echo}|${echo}>`;
    for (const handler of [reply(body), drip([...body], {}, 0)]) {
      const result = await callWithSecret(t, handler);
      assertMasked(everythingIn(result));
      assert.match(bodyOf(result), /^<\S*TEST_TOKEN\S*\|\S*TEST_TOKEN\S*>$/);
    }
  });
}

test("a cut at any place shows no part of the value", async (t) => {
  setEnv(t, { TEST_TOKEN: TOKEN });
  const server = await serve(t, drip([`..${TOKEN.slice(0, 8)}`, `${TOKEN.slice(8)}${".".repeat(50)}`], {}, 1));
  for (let maxBytes = 1; maxBytes < 25; maxBytes++) {
    assert.doesNotMatch(bodyOf(await request({ url: server.url, headers, maxBytes }, { config })), /Z/);
  }
});

test("a stream that stops inside the value shows no part of it", async (t) => {
  const stream = staysOpen(`data: 1\n\ndata: ${TOKEN.slice(0, -1)}`, { "content-type": "text/event-stream" });
  const result = await callWithSecret(t, stream, { format: "readable", timeoutMs: 500 });
  assert.match(bodyOf(result), /^data: 1\n/);
  assertMasked(everythingIn(result));
});

test("text that only starts like the value is kept", async (t) => {
  const body = `${TOKEN.slice(0, -1)}! ${TOKEN.slice(0, 5)}`;
  assert.equal(bodyOf(await callWithSecret(t, reply(body))), body);
});

for (const [title, handler, params] of [
  ["a compressed body", reply(gzipSync(TOKEN), { "content-encoding": "gzip" })],
  ["a UTF-16 body", typed("text/plain", Buffer.from(`\ufeff${TOKEN}`, "utf16le"))],
  ["an outline and its original", json(Array(9000).fill({ token: TOKEN })), { format: "readable" }],
  [
    "Markdown and its original",
    typed("text/html", `<p>${TOKEN}</p>`.repeat(1000)),
    { format: "readable", maxBytes: 500 },
  ],
  ["a saved binary", typed("application/zip", `\0${TOKEN}`.padEnd(2000)), { format: "readable" }],
  ["a filter's error", json(TOKEN), { jq: "error" }],
  ["the page of a download that failed", reply(TOKEN, {}, 401), { downloadPath: true }],
]) {
  test(`the value is masked in ${title}`, async (t) => {
    const downloadPath = params?.downloadPath && tempFolder(t).path("out");
    const result = await callWithSecret(t, handler, { ...params, downloadPath }, { wantsData: true });
    assertMasked(everythingIn(result).replaceAll("\0", ""));
  });
}

test("a view that undoes HTML's escapes does not bring the value back", async (t) => {
  const echo = TOKEN.replaceAll('"', "&quot;").replaceAll("/", "&#x2F;");
  const result = await callWithSecret(t, typed("text/html", `<p>${echo}</p>`.repeat(500)), { format: "readable" });
  assert.equal(result.details.body.view, "markdown");
  assertMasked(result.text);
});

test("the value is masked before base64 and before a filter", async (t) => {
  const binary = await callWithSecret(t, typed("application/zip", `\0${TOKEN}`));
  assert.match(atob(bodyOf(binary)), /TEST_TOKEN/);
  const filtered = await callWithSecret(t, json({ token: TOKEN }), { jq: ".token | @base64" });
  assert.match(atob(bodyOf(filtered).trim()), /TEST_TOKEN/);
});

test("the value is masked in the reason, headers, URLs, cookies and notes", async (t) => {
  const hop = (req, res) =>
    redirect(302, `/next${req.url}`, { "set-cookie": `a=${encodeURIComponent(TOKEN)}` })(req, res);
  const last = (_req, res) =>
    res.writeHead(200, `Hello ${TOKEN}`, { "x-echo": TOKEN, "content-encoding": TOKEN }).end();
  const result = await callWithSecret(t, inTurn(hop, last));
  assertMasked(everythingIn(result).replaceAll("zq7x", "Zq7X"));
  assert.match(headerOf(result, "x-echo"), /TEST_TOKEN/);
});

test("the value is masked in errors", async (t) => {
  const refusing = await refusingUrl(t);
  const onward = (base) => (req, res) => redirect(302, base + req.url)(req, res);
  for (const handler of [hangUp, onward(refusing), onward("http://[bad"), onward("")]) {
    assertMasked((await fails(callWithSecret(t, handler, { retries: 1 }), "HTTP_REQUEST_FAILED")).message);
  }
});

test("the value is masked in a question to the person", async (t) => {
  setEnv(t, { TEST_TOKEN: TOKEN });
  const server = await serve(t);
  const questions = [];
  const approve = async (question) => questions.push(question) && "once";
  await agentCall({ url: `${server.url}/?key=\${TEST_TOKEN}` }, { config: { ...config, allow: [] } }, { approve });
  assert.equal(questions.length, 1);
  assertMasked(JSON.stringify(questions));
});

test("a bound value is masked in a later call that does not name it", async (t) => {
  setEnv(t, { TEST_TOKEN: TOKEN });
  assertMasked(everythingIn(await requestFrom(t, reply(`last request: ${TOKEN}`), {}, { config })));
});

test("a value that starts with another is masked whole", async (t) => {
  setEnv(t, { TEST_SHORT: "shared-start", TEST_LONG: "shared-start-private-end" });
  const secrets = { TEST_SHORT: ["127.0.0.1"], TEST_LONG: ["127.0.0.1"] };
  const params = { headers: { a: "${TEST_SHORT}", b: "${TEST_LONG}" } };
  const result = await requestFrom(t, drip(["shared-start", "-private-end"]), params, { config: { secrets } });
  assert.doesNotMatch(result.text, /shared|private/);
});

test("a download is left as sent", async (t) => {
  const { details } = await callWithSecret(t, reply(TOKEN), { downloadPath: tempFolder(t).path("out") });
  assert.equal(readFileSync(details.body.path, "utf8"), TOKEN);
});
