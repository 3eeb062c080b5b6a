import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import {
  assertLacks,
  bodyOf,
  fails,
  headerOf,
  needsProgram,
  noise,
  request,
  setEnv,
  startProgram,
  tempFolder,
  until,
} from "../support/index.mjs";

const python = process.env.HTTPBIN_PYTHON;
const installed = needsProgram(python, "set HTTPBIN_PYTHON to a Python that has httpbin");

test("httpbin", installed, async (t) => {
  const { child, output } = startProgram(t, python, ["-c", "from httpbin import app; app.run('127.0.0.1', 0)"]);
  const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output())?.[0];
  await until(() => address() || child.exitCode !== null);
  assert.ok(address(), output());
  const get = (path, params, options) => request({ url: address() + path, ...params }, options);
  const echoed = async (...args) => JSON.parse(bodyOf(await get(...args)));

  await t.test("a query, JSON and a form are understood", async () => {
    const fields = { "a b": "c+d&é=日\n" };
    assert.deepEqual((await echoed("/get?q=é 日")).args, { q: "é 日" });
    assert.deepEqual((await echoed("/patch", { method: "patch", json: fields })).json, fields);
    assert.deepEqual((await echoed("/post", { form: fields })).form, fields);
  });

  await t.test("multipart is understood, after a 307 too", async (t) => {
    const bytes = noise(5000);
    const folder = tempFolder(t, { "é.txt": "héllo", "a.png": bytes });
    const params = { form: { "first name": "Ann", 名: "日本" }, files: { "my text": "é.txt", image: "a.png" } };
    const { form, files } = await echoed("/redirect-to?url=/post&status_code=307", params, { cwd: folder.root });
    assert.deepEqual(form, params.form);
    assert.deepEqual(files, { "my text": "héllo", image: `data:image/png;base64,${bytes.toString("base64")}` });
  });

  await t.test("gzip, deflate and brotli are decoded", async () => {
    assert.equal((await echoed("/gzip")).gzipped, true);
    assert.equal((await echoed("/deflate")).deflated, true);
    assert.equal((await echoed("/brotli")).brotli, true);
  });

  await t.test("redirects and their cookies are followed", async () => {
    assert.equal((await get("/absolute-redirect/5")).details.redirects.length, 5);
    assert.deepEqual((await echoed("/cookies/set?a=1&b=2")).cookies, { a: "1", b: "2" });
    assert.deepEqual((await echoed("/cookies/delete?a", { headers: { cookie: "a=1; b=2" } })).cookies, { b: "2" });
  });

  await t.test("a secret is accepted, and its echo is masked", async (t) => {
    setEnv(t, { TEST_TOKEN: "s3cr3t/é+value" });
    const options = { config: { secrets: { TEST_TOKEN: ["127.0.0.1"] } } };
    const result = await get("/anything?key=${TEST_TOKEN}", {}, options);
    assert.match(JSON.parse(bodyOf(result)).args.key, /TEST_TOKEN/);
    assertLacks(result.text, "s3cr3t");
  });

  await t.test("streams, images and ranges", async (t) => {
    assert.equal(bodyOf(await get("/stream/3", { jq: ".id" })).trim(), "0\n1\n2");
    for (const type of ["png", "jpeg", "webp"]) {
      const result = await get(`/image/${type}`, { format: "readable" });
      assert.equal(`${statSync(result.details.body.path).size}`, headerOf(result, "content-length"));
    }
    const folder = tempFolder(t);
    await get("/range/26", { headers: { range: "bytes=23-" }, downloadPath: folder.path("out") });
    assert.equal(folder.read("out"), "xyz");
  });

  await t.test("a slow answer runs into the deadline", async () => {
    await fails(get("/drip?duration=5&numbytes=5&delay=0", { timeoutMs: 300 }), "HTTP_TIMEOUT");
  });
});
