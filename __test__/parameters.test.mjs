import assert from "node:assert/strict";
import { test } from "node:test";
import { assertLacks, bodyOf, fails, request, serve, tempFolder } from "./support/index.mjs";

const circular = {};
circular.self = circular;
const digest = "0".repeat(64);

const refusals = {
  HTTP_INVALID_PARAMS: [
    ["an unknown parameter", { timeout: 5 }, /timeout/],
    ["a setting given as a parameter", { allow: ["*"] }, /allow/],
    ["no url", { url: undefined }, /url/],
    ["a url that is a number", { url: 5 }, /url/],
    ["a method that is a number", { method: 5 }, /method/],
    ["headers as a string", { headers: "a: b" }, /headers/],
    ["headers as a list", { headers: [["a", "b"]] }, /headers/],
    ["headers as a Headers, which would stringify to nothing", { headers: new Headers({ a: "b" }) }, /headers/],
    ["a form as URLSearchParams, which would stringify to nothing", { form: new URLSearchParams("a=b") }, /form/],
    ["a header value that is an object", { headers: { "x-nested": {} } }, /headers/, /x-nested/],
    ["an object in body", { body: { a: 1 } }, /body/],
    ["a Buffer in body", { body: Buffer.from("a") }, /body/],
    ["a form value that is a list", { form: { tags: ["a"] } }, /form/, /tags/],
    ["a file path that is a number", { files: { upload: 5 } }, /files/, /upload/],
    ["timeoutMs as a string", { timeoutMs: "500" }, /timeoutMs/],
    ["timeoutMs of zero", { timeoutMs: 0 }, /timeoutMs/],
    ["a negative timeoutMs", { timeoutMs: -1 }, /timeoutMs/],
    ["timeoutMs of NaN", { timeoutMs: Number.NaN }, /timeoutMs/],
    ["insecure as a string", { insecure: "false" }, /insecure/],
    ["a negative maxBytes", { maxBytes: -1 }, /maxBytes/],
    ["a fractional maxBytes", { maxBytes: 1.5 }, /maxBytes/],
    ["maxBytes past 64 MiB", { maxBytes: 64 * 2 ** 20 + 1 }, /maxBytes/],
    ["overwrite as a string", { downloadPath: "a", overwrite: "yes" }, /overwrite/],
    ["a sha256 that is too short", { downloadPath: "a", sha256: "abc" }, /sha256/],
    ["a sha256 that is not hex", { downloadPath: "a", sha256: "z".repeat(64) }, /sha256/],
    ["an unknown format", { format: "markdown" }, /format/, /readable/],
    ["jq with raw", { jq: ".", format: "raw" }, /jq/, /raw/],
    ["a filter that does not parse", { jq: ".a | [" }, /jq/],
    ["a filter with an unknown function", { method: "POST", jq: "frobnicate" }, /frobnicate/],
    ["six retries", { retries: 6 }, /retries/, /5/],
    ["negative retries", { retries: -1 }, /retries/],
  ],
  HTTP_INVALID_BODY: [
    ["body with json", { body: "a", json: {} }, /body/, /json/],
    ["an empty body with a null json", { body: "", json: null }, /body/, /json/],
    ["json with form", { json: 0, form: {} }, /json/, /form/],
    ["body with files", { body: "a", files: { a: "in.txt" } }, /files/],
    ["json with files", { json: false, files: { a: "in.txt" } }, /files/],
    ["bodyFile with form", { bodyFile: "in.txt", form: { a: "b" } }, /bodyFile/],
    ["GET with a body", { method: "GET", body: "a" }, /GET/],
    ["get with an empty body", { method: "get", body: "" }, /GET/],
    ["GET with a null json", { method: "GET", json: null }, /GET/],
    ["HEAD with a form", { method: "HEAD", form: {} }, /HEAD/],
    ["GET with bodyFile", { method: "GET", bodyFile: "in.txt" }, /GET/],
    [
      "files under a JSON type",
      { files: { a: "in.txt" }, headers: { "Content-Type": "application/json" } },
      /multipart/,
    ],
  ],
  HTTP_INVALID_DOWNLOAD: [
    ["overwrite without downloadPath", { overwrite: true }, /overwrite/, /downloadPath/],
    ["sha256 without downloadPath", { sha256: digest }, /sha256/, /downloadPath/],
    ["downloadPath with jq", { downloadPath: "a", jq: "." }, /jq/],
    ["downloadPath with HEAD", { downloadPath: "a", method: "head" }, /HEAD/],
  ],
  HTTP_REQUEST_FAILED: [
    ["an empty url", { url: "" }, /url/i],
    ["a url with no host", { url: "http://" }, /url/i],
    ["a url with a port out of range", { url: "http://127.0.0.1:99999/" }, /port/],
    ["an ftp url", (url) => ({ url: url.replace("http", "ftp") }), /ftp/],
    ["a ws url", (url) => ({ url: url.replace("http", "ws") }), /http/],
    ["a data url", { url: "data:text/plain,a" }, /http/],
    ["a url with no scheme", (url) => ({ url: url.replace("http://", "") }), /http/],
    ["CONNECT", { method: "CONNECT" }, /CONNECT/],
    ["connect", { method: "connect" }, /CONNECT/i],
    ["a method with a space", { method: "GET /" }, /method/],
    ["an empty method", { method: "" }, /method/],
    ["a header name with a space", { headers: { "bad name": "a" } }, /bad name/],
    ["an empty header name", { headers: { "": "a" } }, /header/],
    ["a header value with a line break", { headers: { "x-a": "a\r\nx-b: b" } }, /x-a/],
    ["a header value with a NUL", { headers: { "x-a": "a\0b" } }, /x-a/],
  ],
};

for (const [code, cases] of Object.entries(refusals)) {
  for (const [title, params, ...patterns] of cases) {
    test(`${title} is ${code}, and nothing is sent`, async (t) => {
      const server = await serve(t);
      const folder = tempFolder(t, { "in.txt": "content" });
      const given = typeof params === "function" ? params(server.url) : params;
      await fails(request({ url: server.url, ...given }, { cwd: folder.root }), code, ...patterns);
      assert.equal(server.connections, 0);
      assert.deepEqual(folder.list(), ["in.txt"]);
    });
  }
}

test("parameters that are not an object reject rather than throw", async () => {
  for (const params of [undefined, null, "text", 5, []]) await fails(request(params), "HTTP_INVALID_PARAMS");
});

test("a json value that JSON cannot hold is refused", async (t) => {
  const server = await serve(t);
  for (const value of [circular, { n: 1n }, () => {}, Symbol("a")]) {
    await assert.rejects(request({ url: server.url, json: value }), { code: /^HTTP_INVALID_(PARAMS|BODY)$/ });
  }
  assert.equal(server.connections, 0);
});

test("userinfo is refused without repeating the password", async (t) => {
  const server = await serve(t);
  for (const userinfo of ["ann:hunter2@", "ann@", ":hunter2@"]) {
    const url = server.url.replace("//", `//${userinfo}`);
    assertLacks((await fails(request({ url }), "HTTP_REQUEST_FAILED", /authorization/i)).message, "hunter2");
  }
  assert.equal(server.connections, 0);
});

test("undefined parameters are absent", async (t) => {
  const server = await serve(t);
  const names = `method headers body json form files bodyFile timeoutMs insecure maxBytes downloadPath overwrite sha256
    format jq retries`.split(/\s+/);
  const result = await request({ url: server.url, ...Object.fromEntries(names.map((name) => [name, undefined])) });
  assert.equal(bodyOf(result), "ok");
  assert.equal(server.requests[0].method, "GET");
});

test("values at the edge of their range are taken", async (t) => {
  const server = await serve(t);
  const params = { overwrite: false, retries: 5, maxBytes: 64 * 2 ** 20, timeoutMs: 2 ** 31 - 1, insecure: false };
  assert.equal(bodyOf(await request({ url: server.url, ...params })), "ok");
});

test("options of the wrong type are refused", async (t) => {
  const server = await serve(t);
  for (const name of ["cwd", "signal", "onProgress"]) {
    await fails(request({ url: server.url }, { [name]: 5 }), "HTTP_INVALID_PARAMS", new RegExp(name));
  }
  assert.equal(server.connections, 0);
});
