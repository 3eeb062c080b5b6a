import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "../support/index.mjs";
import { startPi } from "./support.mjs";

const pi = await startPi({ after }, { files: { "a.txt": "file content" } });

/** `fields` is an object, or the JSON text of some fields where the digits matter. */
async function send(t, fields) {
  const { url, requests } = await serve(t);
  const result = await pi.http(typeof fields === "string" ? `{"url":"${url}",${fields}}` : { url, ...fields });
  return { result, requests };
}

const JSON_TYPE = "application/json";
const FORM_TYPE = "application/x-www-form-urlencoded;charset=UTF-8";
const TEXT_TYPE = "text/plain;charset=UTF-8";
const filler = { body: "", json: null, form: {}, files: {}, bodyFile: "", downloadPath: "", overwrite: false };
const exactJson = '{ "z": 1736184243098437392, "2": 1.00, "1": [] }';

const repairs = [
  ["a JSON object", { json: { a: 1 } }, "POST", JSON_TYPE, '{"a":1}'],
  ["an object as a string in json", { json: '{"a":1}' }, "POST", JSON_TYPE, '{"a":1}'],
  ["an array as a string in json", { json: " [1]" }, "POST", JSON_TYPE, " [1]"],
  ["a JSON string's digits and order", { json: exactJson }, "POST", JSON_TYPE, exactJson],
  [
    "a JSON string with its own type",
    { json: "[1]", headers: { "Content-TYPE": "a/b+json" } },
    "POST",
    "a/b+json",
    "[1]",
  ],
  ["plain text in json", { json: "hello" }, "POST", JSON_TYPE, '"hello"'],
  ["an object in body", { body: { a: 1 } }, "POST", JSON_TYPE, '{"a":1}'],
  ["an array in body", { body: [1, null] }, "POST", JSON_TYPE, "[1,null]"],
  ["false in json", { json: false }, "POST", JSON_TYPE, "false"],
  ["the largest exact integer", { json: [2 ** 53 - 1] }, "POST", JSON_TYPE, "[9007199254740991]"],
  ["a form as a string", { form: '{"a":"b c","n":1,"none":null,"e":""}' }, "POST", FORM_TYPE, "a=b+c&n=1&e="],
  ["a body among filler", { ...filler, json: '{"a":null}' }, "POST", JSON_TYPE, '{"a":null}'],
  ["filler on a GET", { ...filler, method: "GET" }, "GET", undefined, ""],
  [
    "filler with no method",
    { ...filler, method: "", jq: "", sha256: "", format: null, headers: [] },
    "GET",
    undefined,
    "",
  ],
  ["a lone {} with no method", { json: {} }, "GET", undefined, ""],
  ["a lone '{}' with no method", { json: "{}", form: "{}" }, "GET", undefined, ""],
  ["a lone {} on a lower-case get", { method: "get", json: {} }, "GET", undefined, ""],
  ["a lone {} on a POST", { method: "POST", json: {} }, "POST", JSON_TYPE, "{}"],
  ["a lone '{}' on a POST", { method: "POST", json: "{}" }, "POST", JSON_TYPE, "{}"],
  ["a lone null on a PUT", { method: "PUT", json: null }, "PUT", JSON_TYPE, "null"],
  ["a lone empty text on a PUT", { method: "PUT", body: "" }, "PUT", TEXT_TYPE, ""],
  ["a lone empty path on a POST", { method: "POST", bodyFile: "" }, "POST", undefined, ""],
  ["several empty bodies on a POST", { ...filler, method: "POST" }, "POST", undefined, ""],
];

for (const [title, fields, ...expected] of repairs) {
  test(`sends ${title}`, async (t) => {
    const { result, requests } = await send(t, fields);
    assert.equal(result.isError, false, result.text);
    const seen = requests.map(({ method, headers, body }) => [method, headers["content-type"], String(body)]);
    assert.deepEqual(seen, [expected]);
  });
}

test("parses headers and files given as strings, and leaves out a null header", async (t) => {
  const { requests } = await send(t, { headers: '{"X-A":"1","X-B":2,"X-C":null}', files: '{"doc":"@a.txt"}' });
  const [{ headers, body }] = requests;
  assert.deepEqual([headers["x-a"], headers["x-b"], headers["x-c"]], ["1", "2", undefined]);
  assert.match(String(body), /name="doc"; filename="a.txt".*\r\n\r\nfile content\r\n/s);
});

const refusals = [
  [
    "a rounded integer in json",
    '"json":{"a":[{"id":9007199254740993}]}',
    /^HTTP_INVALID_PARAMS: json.*"id".*as a string/,
  ],
  ["a rounded integer in body", '"body":{"id":-9007199254740993}', /^HTTP_INVALID_PARAMS: body.*as a string/],
  ["a rounded integer in a form", { form: '{"id":1736184243098437392}' }, /^HTTP_INVALID_PARAMS: form.*as a string/],
  ["broken JSON in a string", { json: '{"a":1,}' }, /^HTTP_INVALID_PARAMS: json .*does not parse/],
  ["two bodies", { json: '{"a":1}', form: { b: "2" } }, /^HTTP_INVALID_BODY: .*json/],
  ["a body on a GET", { method: "GET", json: '{"a":1}' }, /^HTTP_INVALID_BODY: /],
  ["headers that are not JSON", { headers: "X-A: 1" }, /headers: expected object/],
  ["an unknown parameter", { query: { a: "1" } }, /query: unknown field/],
  ["a budget past Pi's limit", { maxBytes: 51_201 }, /maxBytes: .*51200/],
];

for (const [title, fields, message] of refusals) {
  test(`refuses ${title}, and sends nothing`, async (t) => {
    const { result, requests } = await send(t, fields);
    assert.match(result.text, message);
    assert.equal(result.isError, true);
    assert.deepEqual(requests, []);
  });
}
