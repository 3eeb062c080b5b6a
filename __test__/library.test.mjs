import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { bodyOf, inChild, packageRoot, refusingUrl, request, serve, startChild, tempFolder } from "./support/index.mjs";

test("the package gives the same function to import and require", async () => {
  const imported = await import("pi-http-native");
  const required = createRequire(import.meta.url)("pi-http-native");
  assert.equal(typeof imported.executeHttpRequest, "function");
  assert.equal(imported.executeHttpRequest, required.executeHttpRequest);
  assert.deepEqual(Object.keys(required), ["executeHttpRequest"]);
});

test("a result is plain data, with text and details alone", async (t) => {
  const server = await serve(t);
  const result = await request({ url: server.url });
  assert.deepEqual(Object.keys(result).sort(), ["details", "text"]);
  assert.deepEqual(JSON.parse(JSON.stringify(result)), result);
});

test("frozen arguments work, and later changes to them do not reach the call", async (t) => {
  const server = await serve(t);
  const value = { n: 1 };
  const params = Object.freeze({ url: server.url, json: value, headers: Object.freeze({ a: "b" }) });
  const call = request(params, Object.freeze({ config: Object.freeze({}) }));
  value.n = 2;
  await call;
  assert.equal(`${server.requests[0].body}`, '{"n":1}');
});

test("concurrent calls each get their own answer", async (t) => {
  const server = await serve(t, (req, res, { body }) => res.end(`${req.url} ${body}`));
  const ids = Array.from({ length: 100 }, (_, id) => id);
  const results = await Promise.all(ids.map((id) => request({ url: `${server.url}/${id}`, body: `body ${id}` })));
  assert.deepEqual(
    results.map(bodyOf),
    ids.map((id) => `/${id} body ${id}`),
  );
});

test("a pending call keeps the process alive, and an idle pool does not", async (t) => {
  const server = await serve(t, (_req, res) => setTimeout(() => res.end("late"), 200));
  const main = (request, { url }) => request({ url });
  const { code, stderr, value } = await startChild(t, main, { url: server.url }).finished;
  assert.equal(bodyOf(value), "late");
  assert.equal(code, 0);
  assert.equal(stderr, "");
});

test("a process ends after a failed call, and after one with a signal and a progress callback", async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t);
  const main = async (request, { url, refusing, cwd }) => {
    await request({ url, downloadPath: "a" }, { cwd, signal: new AbortController().signal, onProgress() {} });
    await request({ url: refusing });
  };
  const input = { url: server.url, refusing: await refusingUrl(t), cwd: folder.root };
  assert.equal((await inChild(t, main, input)).code, "HTTP_REQUEST_FAILED");
  assert.equal(folder.read("a"), "ok");
});

test("workers make calls beside the main thread, which goes on after they end", async (t) => {
  const server = await serve(t, (req, res) => res.end(req.url));
  const main = async (request, { url, root }) => {
    const { Worker } = require("node:worker_threads");
    const source = `const { parentPort, workerData: { root, url } } = require("node:worker_threads");
      require(root).executeHttpRequest({ url }).then(({ text }) => parentPort.postMessage(text));`;
    const inWorker = (path) =>
      new Promise((resolve, reject) => {
        const worker = new Worker(source, { eval: true, workerData: { root, url: url + path } });
        worker.on("error", reject).on("message", (text) => worker.on("exit", () => resolve(text)));
      });
    const texts = await Promise.all([inWorker("/a"), inWorker("/b")]);
    return [...texts, (await request({ url: `${url}/main` })).text, await inWorker("/c")];
  };
  const texts = await inChild(t, main, { url: server.url, root: packageRoot });
  assert.deepEqual(
    texts.map((text) => bodyOf({ text })),
    ["/a", "/b", "/main", "/c"],
  );
});
