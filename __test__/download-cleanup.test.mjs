import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  assertSameBytes,
  drip,
  dropsHalfway,
  fails,
  hangUp,
  held,
  inChild,
  inTurn,
  needsNamespaces,
  needsPosix,
  noise,
  packageRoot,
  reply,
  request,
  requestInChild,
  serve,
  stallsHalfway,
  startChild,
  tempFolder,
  until,
  withSmallDisk,
} from "./support/index.mjs";

const content = noise(400_000);

async function setUp(t, handler) {
  const [server, folder] = [await serve(t, handler), tempFolder(t, { out: "old" })];
  return {
    server,
    folder,
    params: { url: server.url, downloadPath: folder.path("out"), overwrite: true },
    started: () => until(() => server.requests.length > 0 && folder.list().length === 2),
    assertUntouched: () => assert.deepEqual([folder.list(), folder.read("out")], [["out"], "old"]),
  };
}

for (const [title, handler, code, extra] of [
  ["a timeout", stallsHalfway(content), "HTTP_TIMEOUT", { timeoutMs: 150 }],
  ["a dropped connection", dropsHalfway(content), "HTTP_REQUEST_FAILED"],
  ["a hang-up before the answer", hangUp, "HTTP_REQUEST_FAILED"],
  [
    "a cut-off gzip stream",
    reply(gzipSync(content).subarray(0, -9), { "content-encoding": "gzip" }),
    "HTTP_REQUEST_FAILED",
  ],
]) {
  test(`${title} leaves the old file and nothing else`, async (t) => {
    const { params, assertUntouched } = await setUp(t, handler);
    await fails(request({ ...params, ...extra }), code);
    assertUntouched();
  });
}

test("an abort leaves the old file and nothing else", async (t) => {
  const { params, started, assertUntouched } = await setUp(t, stallsHalfway(content));
  const controller = new AbortController();
  const call = request(params, { signal: controller.signal });
  await started();
  controller.abort();
  await fails(call, "HTTP_ABORTED");
  assertUntouched();
});

test("a failed clean-up does not replace the first error", needsPosix("removal of open files"), async (t) => {
  const { server, folder, params, started } = await setUp(t, stallsHalfway(content));
  const call = request(params);
  await started();
  rmSync(folder.root, { recursive: true });
  for (const socket of server.open) socket.destroy();
  await fails(call, "HTTP_REQUEST_FAILED");
});

test("process.exit() leaves the old file and nothing else", async (t) => {
  const { params, started, assertUntouched } = await setUp(t, stallsHalfway(content));
  const main = (request, params) => {
    process.stdin.once("data", () => process.exit(7));
    return request(params);
  };
  const { child, finished } = startChild(t, main, params);
  await started();
  child.stdin.write("exit");
  assert.equal((await finished).code, 7);
  assertUntouched();
});

test("an uncaught exception leaves the old file and nothing else", async (t) => {
  const { params, started, assertUntouched } = await setUp(t, stallsHalfway(content));
  const main = (request, params) => {
    process.stdin.once("data", () => JSON.parse("{"));
    return request(params);
  };
  const { child, finished } = startChild(t, main, params);
  await started();
  child.stdin.write("throw");
  assert.equal((await finished).code, 1);
  assertUntouched();
});

test("a terminated worker leaves nothing, and the main thread's download goes on", async (t) => {
  const { server, folder, params, started, assertUntouched } = await setUp(t, stallsHalfway(content));
  const late = held(reply("the main thread's"));
  const other = { url: (await serve(t, late)).url, downloadPath: tempFolder(t).path("other") };
  const main = async (request, { root, params, other }) => {
    const { Worker } = require("node:worker_threads");
    const source = `const { root, params } = require("node:worker_threads").workerData;
      require(root).executeHttpRequest(params, { onProgress() {} });`;
    const worker = new Worker(source, { eval: true, workerData: { root, params } });
    process.stdin.once("data", () => worker.terminate());
    return request(other);
  };
  const { child, finished } = startChild(t, main, { root: packageRoot, params, other });
  await started();
  child.stdin.end("terminate");
  await until(() => folder.list().length === 1 && server.open.size === 0);
  assertUntouched();
  late.release();
  const { code, value } = await finished;
  assert.deepEqual([code, value.details.body.bytes], [0, 17]);
});

test("a killed process leaves the target as it was, and the next download works", async (t) => {
  const { folder, params, started } = await setUp(t, inTurn(stallsHalfway(content), reply(content)));
  const { child, finished } = startChild(t, (request, params) => request(params), params);
  await started();
  child.kill("SIGKILL");
  await finished;
  assert.equal(folder.read("out"), "old");
  await request(params);
  assertSameBytes(folder.bytes("out"), content);
});

test("a folder that cannot be written is refused before anything is sent", needsNamespaces, async (t) => {
  const { server, folder, params, assertUntouched } = await setUp(t, reply(content));
  chmodSync(folder.root, 0o555);
  // A user namespace with no mapping takes away root's right to ignore modes.
  const outcome = await requestInChild(t, params, {}, { wrapper: ["unshare", "--user"] });
  chmodSync(folder.root, 0o755);
  assert.equal(outcome.code, "HTTP_DOWNLOAD_FAILED");
  assert.match(outcome.message, /permission denied/i);
  assert.equal(server.connections, 0);
  assertUntouched();
});

test(
  "a full disk leaves the old file and nothing else, with or without a declared length",
  needsNamespaces,
  async (t) => {
    const large = noise(3_000_000);
    const server = await serve(t, { "/length": reply(large), "/chunks": drip([large]) });
    const { root } = tempFolder(t);
    const main = async (request, { url, cwd }) => {
      const fs = require("node:fs");
      fs.writeFileSync(`${cwd}/out`, "old");
      const outcomes = [];
      for (const path of ["/length", "/chunks"]) {
        const params = { url: url + path, downloadPath: "out", overwrite: true, retries: 2 };
        const { code, message } = await request(params, { cwd }).catch((error) => error);
        outcomes.push([code, /space/i.test(message), fs.readdirSync(cwd), fs.readFileSync(`${cwd}/out`, "utf8")]);
      }
      return outcomes;
    };
    const outcomes = await inChild(t, main, { url: server.url, cwd: root }, { wrapper: withSmallDisk(root) });
    assert.deepEqual(outcomes, Array(2).fill(["HTTP_DOWNLOAD_FAILED", true, ["out"], "old"]));
    assert.equal(server.requests.length, 2);
  },
);
