import assert from "node:assert/strict";
import { test } from "node:test";
import { headOf, reply, request, requestFrom, serveRaw, shownHeaders, status } from "./support/index.mjs";

const noisy = {
  "content-security-policy": "default-src 'self'",
  "strict-transport-security": "max-age=1",
  nel: "{}",
  "report-to": "{}",
  "access-control-expose-headers": "link",
};
const useful = {
  link: "</2>; rel=next",
  "x-ratelimit-remaining": "4",
  "retry-after": "1",
  location: "/1",
  "set-cookie": "a=b",
  "x-unheard-of": "a",
};
const all = { ...noisy, ...useful };
const answer = `HTTP/1.1 200 OK\r\n${Object.entries(all)
  .map(([name, value]) => `${name}: ${value}\r\n`)
  .join("")}\r\n`;

async function shown(t, format, showHeaders) {
  const result = await request({ url: (await serveRaw(t, answer)).url, format }, { config: { showHeaders } });
  assert.equal(result.details.headers.length, Object.keys(all).length);
  const names = shownHeaders(result).map((line) => line.split(":")[0]);
  return { result, names: names.filter((name) => name in all).sort() };
}

test("readable leaves out the noise and counts it", async (t) => {
  const { result, names } = await shown(t, "readable");
  assert.deepEqual(names, Object.keys(useful).sort());
  assert.match(headOf(result), /\b5 [a-z]/);
});

test('raw shows every header, and so does showHeaders: ["*"]', async (t) => {
  assert.deepEqual((await shown(t, "raw")).names, Object.keys(all).sort());
  assert.deepEqual((await shown(t, "readable", ["*"])).names, Object.keys(all).sort());
});

test("showHeaders picks by name in any case, in both formats", async (t) => {
  for (const format of ["raw", "readable"]) {
    assert.deepEqual((await shown(t, format, ["NEL", "Link", "absent"])).names, ["link", "nel"]);
    assert.deepEqual((await shown(t, format, [])).names, []);
  }
});

test("readable shows a request id only on a failure", async (t) => {
  const shownOn = async (code) =>
    shownHeaders(await requestFrom(t, status(code, { "x-github-request-id": "7" }), { format: "readable" }));
  assert.ok(!(await shownOn(200)).includes("x-github-request-id: 7"));
  assert.ok((await shownOn(500)).includes("x-github-request-id: 7"));
});

test("a saved response does not repeat its headers in the text", async (t) => {
  const { details } = await requestFrom(t, reply("[1]", { "content-type": "application/json", ...useful }), {
    jq: ".",
  });
  const names = shownHeaders(await request({ url: details.body.path, jq: ".[0]" })).map((line) => line.split(":")[0]);
  assert.deepEqual(
    names.filter((name) => name === "content-type" || name in useful),
    ["content-type"],
  );
});
