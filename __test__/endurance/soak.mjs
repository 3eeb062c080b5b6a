// npm run soak [-- --calls N], or `bun __test__/endurance/soak.mjs`: load, workers and scarce descriptors, on Linux.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";
import {
  bodyOf,
  busyHelpers,
  caPath,
  descriptors,
  fails,
  inChild,
  inParallel,
  isBun,
  noise,
  packageRoot,
  request,
  scoped,
  seeded,
  setEnv,
  sha256,
  sleep,
  tempFolder,
  trusting,
  until,
} from "../support/index.mjs";

const calls = Number(parseArgs({ options: { calls: { type: "string", default: "1000000" } } }).values.calls);
const ROUNDS = 10;
const fileDigest = sha256(noise(100_000));

function residentMiB() {
  if (isBun) {
    Bun.gc(true);
  } else {
    setFlagsFromString("--expose-gc");
    runInNewContext("gc")();
  }
  return Math.round(process.memoryUsage.rss() / 2 ** 20);
}

/** Each kind of call, with its share of a thousand. Every answer is checked. */
function mixOf(folder, [plain]) {
  const config = { ca: [caPath], allow: ["127.0.0.1"], secrets: { SOAK_TOKEN: ["127.0.0.1"] }, retryDelayMs: 0 };
  // One signal for the whole run, as an agent's session has.
  const options = { cwd: folder.root, config, signal: new AbortController().signal };
  const shows = async (params, expected) => assert.equal(bodyOf(await request(params, options)).trim(), expected);
  const shares = [
    [500, (url, id) => shows({ url: `${url}/echo`, json: { id } }, `{"id":${id}}`)],
    [200, (url, id) => shows({ url: `${url}/length?${id}`, headers: { a: "${SOAK_TOKEN}" } }, "0")],
    [100, (url, id) => shows({ url: `${url}/moved`, form: { id: `${id}` } }, `id=${id}`)],
    [100, async (url) => assert.equal(JSON.parse(bodyOf(await request({ url: `${url}/gzip` }, options))).last, "end")],
    [30, (url) => shows({ url: `${url}/busy`, retries: 1, insecure: true }, "status 503")],
    [30, (url) => fails(request({ url, retries: 9 }, options), "HTTP_INVALID_PARAMS")],
    [10, (url) => fails(request({ url: url.replace("127.0.0.1", "localhost") }, options), "HTTP_BLOCKED")],
    [10, (url) => shows({ url: `${url}/length`, bodyFile: "upload" }, "100000")],
    [
      10,
      async (url, id) => {
        const params = { url: `${url}/file`, downloadPath: `${id}`, sha256: fileDigest };
        rmSync((await request(params, { ...options, onProgress() {} })).details.body.path);
      },
    ],
    [3, () => fails(request({ url: `${plain}/broken`, body: "a" }, options), "HTTP_REQUEST_FAILED")],
    [3, (url) => fails(request({ url: `${url}/never`, timeoutMs: 20 }, options), "HTTP_TIMEOUT")],
    [
      3,
      (url) => fails(request({ url: `${url}/never` }, { ...options, signal: AbortSignal.timeout(5) }), "HTTP_ABORTED"),
    ],
    [1, (url) => shows({ url: `${url}/gzip`, jq: ".last" }, "end")],
  ];
  return shares.flatMap(([share, call]) => Array(share).fill(call));
}

async function mixedCalls(t, urls) {
  setEnv(t, { SOAK_TOKEN: "a value for the soak" });
  const folder = tempFolder(t, { upload: noise(100_000) });
  const mix = mixOf(folder, urls);
  const sizes = [];
  for (let round = 0; round < ROUNDS; round++) {
    // 377 shares no factor with 1,000, so each thousand calls holds the whole mix, shuffled.
    await inParallel(calls / ROUNDS, 32, (id) => mix[(id * 377) % mix.length](urls[id % urls.length], id));
    sizes.push(residentMiB());
    console.log(`  ${((round + 1) * calls) / ROUNDS} calls: ${sizes.at(-1)} MiB, ${descriptors().length} descriptors`);
  }
  assert.deepEqual(folder.list(), ["upload"]);
  assert.ok(Math.min(...sizes.slice(-3)) <= Math.max(...sizes.slice(0, 3)) + 8, "memory is not flat");
}

async function crowd(_t, urls) {
  for (const url of urls) {
    const call = () => request({ url: `${url}/crowd`, timeoutMs: 120_000 }, trusting);
    const results = await Promise.all(Array.from({ length: 1000 }, call));
    assert.deepEqual(new Set(results.map(bodyOf)), new Set(["together"]));
  }
}

async function workers(t, [url]) {
  const folder = tempFolder(t);
  const source = `const { parentPort, workerData: { root, url, cwd, id } } = require("node:worker_threads");
    const { executeHttpRequest: request } = require(root);
    request({ url: url + "/never", downloadPath: String(id) }, { cwd, onProgress() {} });
    request({ url: url + "/gzip", jq: "last(range(1e18))" });
    const again = () => request({ url: url + "/echo", body: "a" }).then(again);
    request({ url: url + "/echo" }).then(() => parentPort.postMessage("busy")).then(again);`;
  const below = seeded("workers");
  await inParallel(200, 4, async (id) => {
    const worker = new Worker(source, { eval: true, workerData: { root: packageRoot, url, cwd: folder.root, id } });
    await once(worker, "message");
    await sleep(below(20));
    await worker.terminate();
  });
  await until(() => folder.list().length === 0 && busyHelpers().length === 0, 5000);
  assert.equal(bodyOf(await request({ url: `${url}/echo`, body: "alive" })), "alive");
}

async function scarceDescriptors(t, [url]) {
  const main = async (request, { url, cwd }) => {
    const fs = require("node:fs");
    const kinds = [
      { url: `${url}/gzip`, jq: ".last" },
      { url: `${url}/length`, bodyFile: "upload" },
      { url: `${url}/file`, downloadPath: "out", overwrite: true },
    ];
    const round = () =>
      Promise.all(
        kinds.map((params) =>
          request(params, { cwd }).then(
            ({ text }) => text,
            (error) => error.message,
          ),
        ),
      );
    await request({ url: `${url}/echo` });
    const taken = [];
    try {
      while (taken.length < 1000) taken.push(fs.openSync(`${cwd}/upload`));
    } catch {}
    const starved = [];
    for (let freed = 0; freed < 12; freed++) {
      starved.push(...(await round()));
      fs.closeSync(taken.pop());
    }
    for (const descriptor of taken) fs.closeSync(descriptor);
    return { starved, after: await round() };
  };
  const folder = tempFolder(t, { upload: "abc" });
  const wrapper = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh"];
  const { starved, after } = await inChild(t, main, { url, cwd: folder.root }, { wrapper });
  const errors = starved.filter((text) => !text.startsWith("HTTP 200"));
  assert.ok(errors.length > 0, "descriptors never ran out");
  for (const message of errors) assert.match(message, /^HTTP_[A-Z_]+: .*open files/is);
  for (const text of after) assert.match(text, /^HTTP 200/);
  assert.deepEqual([bodyOf({ text: after[0] }).trim(), folder.list()], ["end", ["out", "upload"]]);
}

const server = spawn("node", [fileURLToPath(new URL("soak-server.mjs", import.meta.url))], {
  stdio: ["pipe", "pipe", "inherit"],
});
const urls = JSON.parse(await once(server.stdout, "data"));
console.log(isBun ? `Bun ${process.versions.bun}` : `Node ${process.versions.node}`);
try {
  for (const [title, stage] of [
    [`${calls} mixed calls`, mixedCalls],
    ["1,000 at once over each protocol", crowd],
    ["200 workers terminated in mid-call", workers],
    ["running out of descriptors", scarceDescriptors],
  ]) {
    const start = performance.now();
    await scoped((t) => stage(t, urls));
    console.log(`ok ${title} (${Math.round((performance.now() - start) / 1000)} s)`);
  }
} finally {
  server.stdin.end();
}
