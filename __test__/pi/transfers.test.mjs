import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { after, test } from "node:test";
import { needsPosix, noise, reply, serve, sleep, stallsHalfway, until } from "../support/index.mjs";
import { startPi } from "./support.mjs";

const pi = await startPi({ after });

const progressSince = (from) => pi.events.slice(from).filter(({ type }) => type === "tool_execution_update");

test("a download reports bytes, percent and rate while it runs", async (t) => {
  const from = pi.events.length;
  const file = noise(1 << 20);
  const { url } = await serve(t, async (_req, res) => {
    res.writeHead(200, { "content-length": file.length });
    let sent = 0;
    while (progressSince(from).length < 3 && sent < file.length / 2) {
      res.write(file.subarray(sent, sent + 2048));
      sent += 2048;
      await sleep(20);
    }
    res.end(file.subarray(sent));
  });
  const { updates, text } = await pi.http({ url, downloadPath: "slow/file.bin" });
  assert.match(updates[2].content[0].text, /^Downloading [\d.]+KB of 1\.0MB \(\d+%\) at [\d.]+K?B\/s$/);
  assert.ok(text.includes(pi.project.path("slow/file.bin")));
  assert.deepEqual(pi.project.bytes("slow/file.bin"), file);
});

test("an edit of the target waits for its download", async (t) => {
  const { url } = await serve(t, async (req, res) => {
    await sleep(200);
    reply("debug = false")(req, res);
  });
  const results = await pi.turn(
    { name: "http", args: { url, downloadPath: "@app.toml" } },
    { name: "edit", args: { path: "app.toml", edits: [{ oldText: "false", newText: "true" }] } },
  );
  assert.deepEqual(
    results.filter(({ isError }) => isError),
    [],
  );
  assert.equal(pi.project.read("app.toml"), "debug = true");
});

test("a stalled download says so, and Pi's abort closes its socket and leaves no file", async (t) => {
  const from = pi.events.length;
  pi.project.write("kept/file.bin", "old");
  const server = await serve(t, stallsHalfway(noise(100_000)));
  const call = pi.http({ url: server.url, downloadPath: "kept/file.bin", overwrite: true });
  await until(() => progressSince(from).at(-1)?.partialResult.content[0].text.endsWith("waiting for the server"));
  await pi.send({ type: "abort" });
  const { isError, content } = await call;
  assert.equal(isError, true);
  assert.match(content[0].text, /^HTTP_ABORTED: /);
  assert.deepEqual(pi.project.list("kept"), ["file.bin"]);
  assert.equal(pi.project.read("kept/file.bin"), "old");
  await until(() => server.open.size === 0);
});

test("a target that is a link loop fails with the download's code", needsPosix("plain symlinks"), async (t) => {
  symlinkSync("loop", pi.project.path("loop"));
  const { url, requests } = await serve(t);
  const { text } = await pi.http({ url, downloadPath: "loop", overwrite: true });
  assert.match(text, /^HTTP_DOWNLOAD_FAILED: .*loop/);
  assert.deepEqual(requests, []);
});

test("a download cannot write Pi's settings", async (t) => {
  const { url, requests } = await serve(t, reply('{"http":{}}'));
  for (const downloadPath of [pi.home.path("settings.json"), ".pi/settings.json", ".http-allowlist.json"]) {
    const { text } = await pi.http({ url, downloadPath, overwrite: true });
    assert.match(text, /^HTTP_BLOCKED: /, downloadPath);
  }
  assert.deepEqual(requests, []);
});
