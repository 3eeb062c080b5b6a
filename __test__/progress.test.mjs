import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import {
  drip,
  fails,
  noise,
  request,
  requestFrom,
  serve,
  sleep,
  stallsHalfway,
  tempFolder,
  until,
} from "./support/index.mjs";

const pieces = Array(100).fill(Buffer.alloc(1000));

function assertSound(reports, phase, totalBytes, elapsedMs) {
  assert.ok(reports.length >= 1, "no progress was reported");
  assert.ok(reports.length <= elapsedMs / 100 + 2, `${reports.length} reports in ${elapsedMs} ms`);
  for (const [index, report] of reports.entries()) {
    assert.deepEqual([report.phase, report.totalBytes], [phase, totalBytes]);
    assert.ok(report.bytes >= (reports[index - 1]?.bytes ?? 0) && report.bytes <= (totalBytes ?? Infinity));
  }
  assert.ok(reports.at(-1).bytes > 0);
}

for (const totalBytes of [100_000, undefined]) {
  test(`a download of ${totalBytes ?? "unknown"} bytes reports at most 10 times a second, and never after its end`, async (t) => {
    const server = await serve(t, drip(pieces, totalBytes && { "content-length": totalBytes }, 3));
    const reports = [];
    const params = { url: server.url, downloadPath: tempFolder(t).path("out") };
    const { details } = await request(params, { onProgress: (report) => reports.push(report) });
    const atEnd = reports.length;
    assertSound(reports, "download", totalBytes, details.durationMs);
    await sleep(120);
    assert.equal(reports.length, atEnd);
  });
}

test("an upload reports its bytes and its total", async (t) => {
  const reports = [];
  const readOnceReported = async (req, res) => {
    await until(() => reports.some(({ bytes }) => bytes > 0));
    req.resume().on("end", () => res.end());
  };
  const server = await serve(t, readOnceReported, { readBody: false });
  const bodyFile = tempFolder(t).write("big.bin", "");
  truncateSync(bodyFile, 48 << 20);
  const { details } = await request({ url: server.url, bodyFile }, { onProgress: (report) => reports.push(report) });
  assertSound(reports, "upload", 48 << 20, details.durationMs);
});

test("a callback that throws ends the call with its error, and leaves no file", async (t) => {
  const [server, folder] = [await serve(t, stallsHalfway(noise(100_000))), tempFolder(t)];
  const thrown = new Error("from the callback");
  const onProgress = () => {
    throw thrown;
  };
  await assert.rejects(
    request({ url: server.url, downloadPath: folder.path("out") }, { onProgress }),
    (e) => e === thrown,
  );
  assert.deepEqual(folder.list(), []);
});

test("the last bytes before a pause are reported", async (t) => {
  const twoPieces = (_req, res) => res.write("a", () => setTimeout(() => res.write("b"), 20));
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: ({ bytes }) => bytes === 2 && controller.abort() };
  await fails(
    requestFrom(t, twoPieces, { downloadPath: tempFolder(t).path("out"), timeoutMs: 10_000 }, options),
    "HTTP_ABORTED",
  );
});
