import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNote,
  assertSameBytes,
  noise,
  protocols,
  request,
  serve,
  tempFolder,
  trusting,
} from "./support/index.mjs";

const TEXT = "text/plain;charset=UTF-8";
const JSON_TYPE = "application/json";
const FORM = "application/x-www-form-urlencoded;charset=UTF-8";
const awkward = { z: 1, a: [1.5, 1e21, -0, Number.NaN], when: new Date(0), gone: undefined, text: "é\u2028\ud800\0" };
const fields = { z: "a b+c&d=e", "na me": "日本\r\n", empty: "", marks: "*-._~!'()" };

const bodies = [
  ["a string", { body: "héllo\r\n\0日本" }, TEXT, "héllo\r\n\0日本"],
  ["an empty string", { body: "" }, TEXT, ""],
  ["a string with half a surrogate pair", { body: "a\ud800b" }, TEXT, "a\ufffdb"],
  ["a string that looks like JSON", { body: '{"a": 1}' }, TEXT, '{"a": 1}'],
  ["JSON as JSON.stringify writes it", { json: awkward }, JSON_TYPE, JSON.stringify(awkward)],
  ["JSON with toJSON", { json: { toJSON: () => [1] } }, JSON_TYPE, "[1]"],
  ["a JSON string", { json: '{"a":1}' }, JSON_TYPE, '"{\\"a\\":1}"'],
  ...["", false, 0, null, {}, []].map((v) => [`JSON ${JSON.stringify(v)}`, { json: v }, JSON_TYPE, JSON.stringify(v)]),
  ["a form", { form: fields }, FORM, `${new URLSearchParams(fields)}`],
  ["an empty form", { form: {} }, FORM, ""],
];

for (const [title, params, type, sent] of bodies) {
  test(`${title} is a POST with its type and length`, async (t) => {
    const server = await serve(t);
    await request({ url: server.url, ...params });
    const [{ method, headers, body }] = server.requests;
    assert.deepEqual(
      [method, headers["content-type"], headers["content-length"], `${body}`],
      ["POST", type, `${Buffer.byteLength(sent)}`, sent],
    );
  });
}

for (const [protocol, start] of protocols) {
  test(`${protocol}: a bodiless POST, PUT or PATCH has Content-Length 0 and no type`, async (t) => {
    const server = await start(t);
    for (const method of ["POST", "PUT", "PATCH"]) await request({ url: server.url, method }, trusting);
    assert.deepEqual(
      server.requests.map(({ headers }) => [headers["content-length"], headers["content-type"]]),
      Array(3).fill(["0", undefined]),
    );
  });

  test(`${protocol}: a caller's Content-Length never cuts or pads the body`, async (t) => {
    const server = await start(t);
    for (const length of ["2", "999"]) {
      await request({ url: server.url, body: "0123456789", headers: { "Content-Length": length } }, trusting);
      assert.equal(`${server.requests.at(-1).body}`, "0123456789");
      assert.equal(server.requests.at(-1).headers["content-length"], "10");
    }
  });

  test(`${protocol}: a body of several MiB arrives whole`, async (t) => {
    const server = await start(t);
    const body = noise(1_500_000).toString("hex");
    await request({ url: server.url, method: "DELETE", body }, trusting);
    assertSameBytes(server.requests[0].body, body);
  });
}

test("a caller's Content-Length on a GET is not sent", async (t) => {
  const server = await serve(t);
  await request({ url: server.url, headers: { "content-length": "5" } });
  assert.equal(server.requests[0].headers["content-length"], undefined);
});

test("a caller's Transfer-Encoding does not change the framing", async (t) => {
  const server = await serve(t);
  await request({ url: server.url, body: "abc", headers: { "transfer-encoding": "chunked" } });
  const [{ headers, body }] = server.requests;
  assert.deepEqual([headers["content-length"], headers["transfer-encoding"], `${body}`], ["3", undefined, "abc"]);
});

test("Expect: 100-continue works", async (t) => {
  const server = await serve(t);
  const result = await request({ url: server.url, body: "abc", headers: { expect: "100-continue" } });
  assert.equal(result.details.status, 200);
  assert.equal(`${server.requests[0].body}`, "abc");
});

test("curl's @file in body is sent as text, with a note when that file exists", async (t) => {
  const [server, folder] = [await serve(t), tempFolder(t, { "data.json": "{}" })];
  assertNote(await request({ url: server.url, body: "@data.json" }, { cwd: folder.root }), /bodyFile/);
  assert.equal(`${server.requests[0].body}`, "@data.json");
  assert.deepEqual((await request({ url: server.url, body: "@ann" }, { cwd: folder.root })).details.notes, []);
});
