import assert from "node:assert/strict";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  assertIncludes,
  assertNote,
  assertSameBytes,
  bodyOf,
  codings,
  drip,
  fails,
  held,
  inChild,
  inTurn,
  needsPosix,
  noise,
  protocols,
  ranged,
  redirect,
  reply,
  request,
  serve,
  serveSocket,
  sha256,
  tempFolder,
  trusting,
  typed,
  until,
  zstd,
} from "./support/index.mjs";

const content = noise(300_000);

/** A server and a folder, and `download(params, options)`, which saves to `out` there. */
async function setUp(t, handler = reply(content), files = {}, start = serve) {
  const [server, folder] = [await start(t, handler), tempFolder(t, files)];
  const download = (params, options) =>
    request({ url: server.url, downloadPath: "out", ...params }, { cwd: folder.root, ...trusting, ...options });
  return { server, folder, download };
}

for (const [protocol, start] of protocols) {
  test(`${protocol}: a download is saved whole in new folders, whatever maxBytes says`, async (t) => {
    const large = noise(5_000_001);
    const { server, folder, download } = await setUp(t, reply(large), {}, start);
    const result = await download({ downloadPath: "a/b/out.bin", maxBytes: 10 });
    const path = folder.path("a/b/out.bin");
    assert.deepEqual(result.details.body, { encoding: "file", bytes: large.length, truncated: false, path });
    assertIncludes(result.text, path);
    assert.ok(result.text.length < 1000);
    assertSameBytes(folder.bytes("a/b/out.bin"), large);
    assert.deepEqual(folder.list("a/b"), ["out.bin"]);
    assert.equal(server.requests[0].headers["accept-encoding"], "identity");
  });
}

test("text is saved as sent: no charset, no view", async (t) => {
  const page = Buffer.from(`<p>caf\xe9</p>\r\n`.repeat(2000), "latin1");
  const { folder, download } = await setUp(t, typed("text/html; charset=latin1", page));
  await download({ format: "readable" });
  assertSameBytes(folder.bytes("out"), page);
});

test("the answer to a POST, after a redirect and with no length, is saved", async (t) => {
  const { folder, download } = await setUp(t, inTurn(redirect(303, "/report"), drip(["a", "b"])));
  await download({ json: {} });
  assert.equal(folder.read("out"), "ab");
});

test("an empty 200 makes an empty file", async (t) => {
  const { folder, download } = await setUp(t, reply(""));
  await download({ sha256: sha256("") });
  assert.equal(folder.read("out"), "");
});

test("an existing target is refused before anything is sent, unless overwrite", async (t) => {
  const { server, folder, download } = await setUp(t, reply("new"), { out: "the old content" });
  assertIncludes((await fails(download(), "HTTP_DOWNLOAD_FAILED", /overwrite/)).message, folder.path("out"));
  assert.deepEqual([server.connections, folder.read("out")], [0, "the old content"]);
  await download({ overwrite: true });
  assert.deepEqual([folder.list(), folder.read("out")], [["out"], "new"]);
});

test("a target that cannot be a file is refused before anything is sent", async (t) => {
  const { server, folder, download } = await setUp(t, reply("new"), { "dir/a": "", file: "" });
  for (const downloadPath of ["dir", "file/below", "n".repeat(300)]) {
    await fails(download({ downloadPath, overwrite: true, method: "POST" }), "HTTP_DOWNLOAD_FAILED");
  }
  for (const downloadPath of ["", "new-folder/"]) await fails(download({ downloadPath }), "HTTP_INVALID_DOWNLOAD");
  assert.deepEqual([server.connections, folder.list()], [0, ["dir", "file"]]);
});

test("a socket is never replaced by a file", needsPosix("socket files"), async (t) => {
  const { download } = await setUp(t);
  const { socketPath } = await serveSocket(t);
  await fails(download({ downloadPath: socketPath, overwrite: true }), "HTTP_DOWNLOAD_FAILED");
  assert.ok(statSync(socketPath).isSocket());
});

test("the longest name that the file system takes works", needsPosix("255-byte names in deep folders"), async (t) => {
  const { folder, download } = await setUp(t, reply("a"));
  const names = ["n".repeat(255), "日".repeat(85)];
  for (const downloadPath of names) await download({ downloadPath });
  assert.deepEqual(folder.list(), names);
});

test("the server has no say in the file's name", async (t) => {
  const { folder, download } = await setUp(t, reply("a", { "content-disposition": 'attachment; filename="other"' }));
  await download();
  assert.deepEqual(folder.list(), ["out"]);
});

test("until the end, the bytes are beside the target and the old file is whole", async (t) => {
  const rest = held((_req, res) => res.end("half"));
  const inTwo = (req, res) => {
    res.write("first ");
    rest(req, res);
  };
  const { folder, download } = await setUp(t, inTwo, { out: "old" });
  const call = download({ overwrite: true });
  await until(() => folder.list().length === 2);
  assert.equal(folder.read("out"), "old");
  rest.release();
  await call;
  assert.deepEqual([folder.list(), folder.read("out")], [["out"], "first half"]);
});

test("of racing downloads without overwrite, exactly one wins", async (t) => {
  const together = held((_req, res, { body }) => res.end(body));
  const { server, folder, download } = await setUp(t, together);
  const racing = Promise.allSettled(["0", "1", "2", "3"].map((body) => download({ body })));
  await until(() => server.requests.length === 4);
  together.release();
  const codes = (await racing).map(({ reason }) => reason?.code ?? "won");
  assert.deepEqual(codes.toSorted(), [...Array(3).fill("HTTP_DOWNLOAD_FAILED"), "won"]);
  assert.deepEqual([folder.list(), folder.read("out")], [["out"], `${codes.indexOf("won")}`]);
});

test("a new file gets 0666 less the umask", needsPosix("umask"), async (t) => {
  const { server, folder } = await setUp(t);
  const main = async (request, { url, cwd }) => {
    for (const mask of ["022", "002", "077"]) {
      process.umask(Number.parseInt(mask, 8));
      await request({ url, downloadPath: mask }, { cwd });
    }
  };
  await inChild(t, main, { url: server.url, cwd: folder.root });
  assert.deepEqual(
    ["022", "002", "077"].map((name) => statSync(folder.path(name)).mode & 0o777),
    [0o644, 0o664, 0o600],
  );
});

test("a replaced file keeps its mode", needsPosix("modes"), async (t) => {
  const { folder, download } = await setUp(t, reply("new"), { out: "old" });
  for (const mode of [0o777, 0o600]) {
    chmodSync(folder.path("out"), mode);
    await download({ overwrite: true });
    assert.equal(statSync(folder.path("out")).mode & 0o777, mode);
  }
});

test("a symbolic link is written through, and counts as existing", needsPosix("unprivileged links"), async (t) => {
  const { folder, download } = await setUp(t, reply("new"), { "real/file": "old" });
  for (const [link, target] of [
    ["out", "real/file"],
    ["dangling", "real/missing"],
  ]) {
    symlinkSync(target, folder.path(link));
    await fails(download({ downloadPath: link }), "HTTP_DOWNLOAD_FAILED");
    await download({ downloadPath: link, overwrite: true });
    assert.ok(lstatSync(folder.path(link)).isSymbolicLink());
    assert.equal(folder.read(target), "new");
  }
  symlinkSync("loop", folder.path("loop"));
  await fails(download({ downloadPath: "loop", overwrite: true }), "HTTP_DOWNLOAD_FAILED");
});

for (const [code, body, headers] of [
  [404, "no such page"],
  [500, "broken"],
  [302, "no location"],
  [304, ""],
  [204, ""],
  [205, ""],
  [206, "part", { "content-range": "bytes 0-3/100" }],
]) {
  test(`a ${code} is shown and not saved`, async (t) => {
    const { folder, download } = await setUp(t, reply(body, headers, code), { out: "old" });
    const result = await download({ overwrite: true, sha256: sha256("other") });
    assert.deepEqual([result.details.status, bodyOf(result), result.details.body.encoding], [code, body, "utf-8"]);
    assertNote(result, /saved/);
    assert.deepEqual([folder.list(), folder.read("out")], [["out"], "old"]);
  });
}

test("a 206 that the caller asked for is saved", async (t) => {
  const { folder, download } = await setUp(t, ranged("0123456789"));
  await download({ headers: { Range: "bytes=6-" } });
  assert.equal(folder.read("out"), "6789");
});

test("sha256 passes in either case, and a mismatch gives both digests and keeps the old file", async (t) => {
  const { server, folder, download } = await setUp(t, reply(content), { out: "old" });
  const wrong = sha256("other");
  const patterns = [new RegExp(wrong), new RegExp(sha256(content))];
  await fails(download({ overwrite: true, sha256: wrong, retries: 2 }), "HTTP_DOWNLOAD_FAILED", ...patterns);
  assert.deepEqual([server.requests.length, folder.list(), folder.read("out")], [1, ["out"], "old"]);
  await download({ overwrite: true, sha256: sha256(content).toUpperCase() });
  assertSameBytes(folder.bytes("out"), content);
});

for (const [title, coding, encode] of codings) {
  test(`a download that comes as ${title} anyway is decoded, with a note`, async (t) => {
    const { folder, download } = await setUp(t, reply(encode(content), { "content-encoding": coding }));
    const result = await download({ sha256: sha256(content) });
    assertSameBytes(folder.bytes("out"), content);
    assert.equal(result.details.body.bytes, content.length);
    assertNote(result, /gzip|deflate|br|zstd/);
  });
}

for (const [downloadPath, coding] of [
  ["a.tar.gz", "gzip"],
  ["A.TGZ", "x-gzip"],
  ["a.br", "br"],
  ["a.tar.zst", "zstd"],
]) {
  test(`${downloadPath} sent with Content-Encoding ${coding} stays packed, with a note`, async (t) => {
    const archive = codings.find(([title]) => title === coding)[2]("inside");
    const { folder, download } = await setUp(t, reply(archive, { "content-encoding": coding }));
    assertNote(await download({ downloadPath, sha256: sha256(archive) }), /gzip|br|zstd/);
    assertSameBytes(folder.bytes(downloadPath), archive);
  });
}

test("an archive under another coding loses only that coding", async (t) => {
  const archive = gzipSync("inside");
  const { folder, download } = await setUp(t, reply(zstd(archive), { "content-encoding": "zstd" }));
  await download({ downloadPath: "a.gz" });
  assertSameBytes(folder.bytes("a.gz"), archive);
});

test('a digest may start with "sha256:", and is still checked', async (t) => {
  const { folder, download } = await setUp(t);
  await fails(download({ sha256: `sha256:${sha256("other")}` }), "HTTP_DOWNLOAD_FAILED");
  await download({ sha256: `sha256:${sha256(content)}` });
  assertSameBytes(folder.bytes("out"), content);
});
