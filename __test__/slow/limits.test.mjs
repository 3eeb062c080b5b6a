import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import {
  assertNote,
  bodyOf,
  fails,
  floods,
  gzipBomb,
  inChild,
  json,
  needsLinux,
  noise,
  redirect,
  reply,
  request,
  requestFrom,
  serve,
  serveHttp2,
  serveRaw,
  tempFolder,
  trusting,
  typed,
} from "../support/index.mjs";

const KiB = 2 ** 10;
const MiB = 2 ** 20;

/** Makes the calls in a new process. Gives each one's details or error, and how far they raised its peak memory. */
async function measured(t, ...calls) {
  const main = async (request, { warmUp, calls }) => {
    await request({ url: warmUp });
    // Linux's maxRSS starts at the parent's size, which would hide any growth below it.
    const peakKiB = () => /VmHWM:\s*(\d+)/.exec(require("node:fs").readFileSync("/proc/self/status", "utf8"))[1];
    const before = peakKiB();
    const outcomes = [];
    for (const params of calls) {
      const { details, code, message } = await request(params).catch((error) => error);
      outcomes.push(details ?? { code, message });
    }
    return { outcomes, addedMiB: (peakKiB() - before) / 1024 };
  };
  const measurement = await inChild(t, main, { warmUp: (await serve(t)).url, calls });
  assert.ok(measurement.outcomes, measurement.message);
  return measurement;
}

const measurable = needsLinux("/proc");

const counting = (req, res) => {
  let bytes = 0;
  req.on("data", (chunk) => {
    bytes += chunk.length;
  });
  req.on("end", () => res.end(`${bytes}`));
};

const refusal = { code: /^HTTP_(INVALID_PARAMS|INVALID_BODY|REQUEST_FAILED)$/ };

test("a URL of 64 KiB", async (t) => {
  const server = await serve(t);
  const sized = (length) => ({ url: `${server.url}/`.padEnd(length, "a") });
  await assert.rejects(request(sized(64 * KiB + 1)), { ...refusal, message: /64 KiB/ });
  assert.equal(server.connections, 0);
  assert.equal(bodyOf(await request(sized(64 * KiB - 2))), "ok");
  await fails(requestFrom(t, redirect(302, sized(64 * KiB + 1).url)), "HTTP_REQUEST_FAILED", /64 KiB/);
});

test("request headers of 256 KiB", async (t) => {
  const server = await serve(t);
  const sized = (length) => ({ url: server.url, headers: { a: "a".repeat(length / 2), b: "b".repeat(length / 2) } });
  await assert.rejects(request(sized(256 * KiB + 2)), { ...refusal, message: /256 KiB/ });
  assert.equal(server.connections, 0);
  await request(sized(255 * KiB));
  assert.equal(server.requests[0].headers.b.length, (255 * KiB) / 2);
});

test("an inline body of 256 MiB", async (t) => {
  const server = await serve(t, counting, { readBody: false });
  await assert.rejects(request({ url: server.url, body: "a".repeat(256 * MiB + 1) }), {
    ...refusal,
    message: /256 MiB/,
  });
  assert.equal(server.connections, 0);
  assert.equal(bodyOf(await request({ url: server.url, body: "a".repeat(256 * MiB) })), `${256 * MiB}`);
});

const numbered = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`x-${index}`, "a"]));

test("1,000 response headers", async (t) => {
  const answer = (count) => `HTTP/1.1 200 OK\r\n${Object.keys(numbered(count)).join(": a\r\n")}: a\r\n\r\n`;
  assert.equal((await request({ url: (await serveRaw(t, answer(1000))).url })).details.headers.length, 1000);
  await fails(request({ url: (await serveRaw(t, answer(1001))).url }), "HTTP_REQUEST_FAILED", /header/i, /1,?000/);
});

test("1,000 response headers over HTTP/2", async (t) => {
  const server = await serveHttp2(t, (req) => {
    req.stream.respond(numbered(Number(req.url.slice(1))), { sendDate: false, endStream: true });
  });
  const { details } = await request({ url: `${server.url}/999` }, trusting);
  assert.equal(details.headers.filter(({ name }) => name.startsWith("x-")).length, 999);
  await fails(request({ url: `${server.url}/1001` }, trusting), "HTTP_REQUEST_FAILED", /header/i);
});

test("a header that never ends", async (t) => {
  const server = await serveRaw(t, (socket) => socket.write(`HTTP/1.1 200 OK\r\nx-a: ${"a".repeat(16 * MiB)}`));
  await fails(request({ url: server.url }), "HTTP_REQUEST_FAILED", /head/i);
});

test("a filter of 8 KiB", async (t) => {
  const server = await serve(t, json(1));
  await fails(request({ url: server.url, jq: ". + 1".padEnd(8 * KiB + 1) }), "HTTP_INVALID_PARAMS", /8 KiB/);
  assert.equal(server.connections, 0);
  assert.equal(bodyOf(await request({ url: server.url, jq: ". + 1".padEnd(8 * KiB) })).trim(), "2");
});

test("JSON nested 512 deep", async (t) => {
  const nested = (depth) => typed("application/json", "[".repeat(depth) + "]".repeat(depth));
  assert.equal(bodyOf(await requestFrom(t, nested(512), { jq: "length" })).trim(), "1");
  for (const depth of [513, 200_000]) {
    const result = await requestFrom(t, nested(depth), { jq: "length" });
    assert.match(bodyOf(result), /^\[{513}/);
    assertNote(result, /512/);
  }
});

test("HTML nested 512 deep", async (t) => {
  const nested = (depth) =>
    typed("text/html", `${"<div>".repeat(depth)}${"word ".repeat(2000)}${"</div>".repeat(depth)}`);
  assert.equal((await requestFrom(t, nested(508), { format: "readable" })).details.body.view, "markdown");
  for (const depth of [513, 200_000]) {
    const result = await requestFrom(t, nested(depth), { format: "readable" });
    assert.match(bodyOf(result), /^<div><div>/);
    assertNote(result, /512/);
  }
});

test("1 GiB for one view", measurable, async (t) => {
  const { url } = await serve(t, json(1));
  const { outcomes, addedMiB } = await measured(
    t,
    { url, jq: '"a" * 200000000 | length' },
    { url, jq: '"a" * 1100000000 | length' },
  );
  assert.deepEqual(
    outcomes.map(({ body }) => body.view),
    ["jq", undefined],
  );
  assert.match(outcomes[1].notes.join(), /memory|GiB/);
  assert.ok(addedMiB < 32, `${addedMiB} MiB`);
});

test("64 MiB for readable and jq", async (t) => {
  const sized = (length) => typed("application/json", Buffer.alloc(length, " ").fill("7", length - 1));
  assert.equal(bodyOf(await requestFrom(t, sized(64 * MiB), { jq: "." })).trim(), "7");
  const over = await requestFrom(t, sized(64 * MiB + 1), { jq: "." });
  assert.deepEqual([over.details.body.view, over.details.body.truncated], [undefined, true]);
  assertNote(over, /64 MiB/);
});

test("an endless body and a gzip bomb each end at 64 MiB, with the host small", measurable, async (t) => {
  const server = await serve(t, {
    "/endless": floods(Buffer.alloc(MiB, "line\n")),
    "/bomb": reply(gzipBomb(8192), { "content-encoding": "gzip" }),
    "/claim": (_req, res) => res.writeHead(200, { "content-length": 2 ** 50 }).write(Buffer.alloc(65 * MiB, "a")),
  });
  const calls = ["/endless", "/bomb", "/claim"].map((path) => ({ url: server.url + path, format: "readable" }));
  const { outcomes, addedMiB } = await measured(t, ...calls);
  for (const { body, notes } of outcomes) {
    assert.equal(body.truncated, true);
    assert.match(notes.join(), /64 MiB/);
  }
  assert.ok(addedMiB < 400, `${addedMiB} MiB`);
});

test("a decoded download of 1 GiB and 100 times its wire size", measurable, async (t) => {
  const server = await serve(t, (req, res) =>
    reply(gzipBomb(Number(req.url.slice(1))), { "content-encoding": "gzip" })(req, res),
  );
  const folder = tempFolder(t);
  const download = (mebibytes) => ({ url: `${server.url}/${mebibytes}`, downloadPath: folder.path(`${mebibytes}`) });
  const { outcomes, addedMiB } = await measured(t, download(1025), download(1024));
  assert.equal(outcomes[0].code, "HTTP_DOWNLOAD_FAILED");
  assert.match(outcomes[0].message, /1 GiB|100 times/);
  assert.deepEqual([folder.list(), statSync(folder.path("1024")).size], [["1024"], 1024 * MiB]);
  assert.ok(addedMiB < 48, `${addedMiB} MiB`);
});

test("transfers run in constant memory", measurable, async (t) => {
  const [source, sink] = [
    await serve(t, floods(noise(MiB), {}, 512 * MiB)),
    await serve(t, counting, { readBody: false }),
  ];
  const path = tempFolder(t).path("big.bin");
  const calls = [
    { url: source.url, downloadPath: path },
    { url: sink.url, bodyFile: path },
    { url: sink.url, files: { a: path } },
  ];
  const { outcomes, addedMiB } = await measured(t, ...calls);
  assert.deepEqual(
    outcomes.map((details) => details.status),
    [200, 200, 200],
  );
  assert.equal(statSync(path).size, 512 * MiB);
  assert.ok(addedMiB < 48, `${addedMiB} MiB`);
});

test("saved responses are bounded at 512 MiB, oldest out first", async (t) => {
  const server = await serve(t, typed("application/zip", Buffer.alloc(60 * MiB)));
  const main = async (request, url) => {
    const paths = [];
    for (let i = 0; i < 9; i++) paths.push((await request({ url, format: "readable" })).details.body.path);
    const { code } = await request({ url: paths[0] }).catch((error) => error);
    return { kept: paths.map((path) => require("node:fs").existsSync(path)), code };
  };
  const { kept, code } = await inChild(t, main, server.url);
  assert.deepEqual(kept, [false, ...Array(8).fill(true)]);
  assert.match(code, /^HTTP_/);
});

test("saved responses take disk, not memory", measurable, async (t) => {
  const { url } = await serve(t, typed("application/zip", noise(100_000)));
  const { outcomes, addedMiB } = await measured(t, ...Array(2000).fill({ url, format: "readable" }));
  assert.ok(outcomes.every(({ body }) => body.path));
  assert.ok(addedMiB < 48, `${addedMiB} MiB`);
});
