import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, symlinkSync, truncateSync } from "node:fs";
import { test } from "node:test";
import {
  assertIncludes,
  assertSameBytes,
  bodyOf,
  descriptors,
  fails,
  needsLinux,
  needsPosix,
  noise,
  partsOf,
  protocols,
  request,
  serve,
  serveTcp,
  tempFolder,
  trusting,
  until,
} from "./support/index.mjs";

for (const [protocol, start] of protocols) {
  test(`${protocol}: files and form make one multipart body, with Content-Length`, async (t) => {
    const server = await start(t);
    const image = noise(2_500_000);
    const folder = tempFolder(t, { "dir/photo.png": image, "empty.txt": "" });
    const params = { form: { title: "héllo", blank: "" }, files: { photo: "dir/photo.png", notes: "empty.txt" } };
    await request({ url: server.url, ...params }, { ...trusting, cwd: folder.root });
    const [seen] = server.requests;
    assert.equal(seen.method, "POST");
    assert.match(seen.headers["content-type"], /^multipart\/form-data; ?boundary=/);
    assert.equal(seen.headers["content-length"], `${seen.body.length}`);
    const [title, blank, photo, notes] = partsOf(seen);
    assert.deepEqual(title, { disposition: 'form-data; name="title"', type: undefined, content: Buffer.from("héllo") });
    assert.equal(blank.content.length + notes.content.length, 0);
    assert.equal(photo.disposition, 'form-data; name="photo"; filename="photo.png"');
    assert.equal(photo.type, "image/png");
    assertSameBytes(photo.content, image);
  });

  test(`${protocol}: bodyFile suits a presigned PUT: raw bytes, a length, the query untouched`, async (t) => {
    const server = await start(t);
    const archive = noise(2_500_000);
    const folder = tempFolder(t, { "a.zip": archive });
    const path = "/o?X-Amz-Credential=AK%2F2024%2fs3&X-Amz-Signature=a%2Bb%3D&b=+&a";
    await request({ url: server.url + path, method: "PUT", bodyFile: folder.path("a.zip") }, trusting);
    const [{ url, headers, body }] = server.requests;
    assert.equal(url, path);
    assert.equal(headers["content-length"], `${archive.length}`);
    assert.equal(headers["transfer-encoding"], undefined);
    assertSameBytes(body, archive);
  });
}

test("the type of bodyFile comes from its extension, unless the caller gives one", async (t) => {
  const server = await serve(t);
  const types = {
    "a.json": /^application\/json/,
    "a.PNG": /^image\/png$/,
    "a.ts": /^(?!video)/,
    "a.unheard-of": /^application\/octet-stream$/,
    bare: /^application\/octet-stream$/,
  };
  const folder = tempFolder(t);
  for (const [name, type] of Object.entries(types)) {
    await request({ url: server.url, bodyFile: folder.write(name, "") });
    assert.match(server.requests.at(-1).headers["content-type"], type);
    assert.equal(server.requests.at(-1).headers["content-length"], "0");
  }
  await request({ url: server.url, bodyFile: folder.path("a.json"), headers: { "Content-Type": "a/b" } });
  assert.equal(server.requests.at(-1).headers["content-type"], "a/b");
});

test("names in a multipart body are written as browsers write them", needsPosix("quotes in file names"), async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t, { 'my "résumé"\n.txt': "a" });
  const params = { form: { "first name": "a", 'q"\r\nx: y': "b" }, files: { "文件[]": 'my "résumé"\n.txt' } };
  await request({ url: server.url, ...params }, { cwd: folder.root });
  assert.deepEqual(
    partsOf(server.requests[0]).map(({ disposition }) => disposition),
    [
      'form-data; name="first name"',
      'form-data; name="q%22%0D%0Ax: y"',
      'form-data; name="文件[]"; filename="my %22résumé%22%0A.txt"',
    ],
  );
});

for (const [given, kept] of [
  ["multipart/form-data", "form-data"],
  ["multipart/form-data; boundary=stale", "form-data"],
  ["Multipart/Related", "related"],
]) {
  test(`a caller's "${given}" keeps its subtype and gets the real boundary`, async (t) => {
    const server = await serve(t);
    const files = { a: tempFolder(t).write("a.txt", "content") };
    await request({ url: server.url, files, headers: { "Content-Type": given } });
    const [seen] = server.requests;
    assert.equal(seen.rawHeaders.filter((name) => /^content-type$/i.test(name)).length, 1);
    assert.match(seen.headers["content-type"], new RegExp(`^multipart/${kept}; ?boundary=(?!stale)[^;]+$`, "i"));
    assert.equal(`${partsOf(seen)[0].content}`, "content");
  });
}

test("an empty files map is still a multipart body", async (t) => {
  const server = await serve(t);
  await request({ url: server.url, files: {}, form: { a: "b" } });
  assert.equal(`${partsOf(server.requests[0])[0].content}`, "b");
});

test("a recorded multipart body can itself be uploaded", async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t);
  await request({ url: server.url, files: { a: folder.write("a", "x") } });
  await request({ url: server.url, files: { a: folder.write("b", server.requests[0].body) } });
  assertSameBytes(partsOf(server.requests[1])[0].content, server.requests[0].body);
});

for (const [name, paramsFor] of [
  ["files", (path) => ({ files: { upload: path } })],
  ["bodyFile", (path) => ({ bodyFile: path })],
]) {
  test(`${name}: a missing file or a folder is HTTP_FILE_ERROR, and nothing is sent`, async (t) => {
    const server = await serve(t);
    const folder = tempFolder(t, { "dir/a": "" });
    for (const path of ["missing.txt", "dir"]) {
      const call = request({ url: server.url, ...paramsFor(path) }, { cwd: folder.root });
      assertIncludes((await fails(call, "HTTP_FILE_ERROR")).message, folder.path(path));
    }
    assert.equal(server.connections, 0);
  });

  test(`${name}: a named pipe is refused rather than waited on`, needsPosix("mkfifo"), async (t) => {
    const server = await serve(t);
    const pipe = tempFolder(t).path("pipe");
    execFileSync("mkfifo", [pipe]);
    await fails(request({ url: server.url, ...paramsFor(pipe) }), "HTTP_FILE_ERROR", /pipe/);
  });

  for (const [verb, change] of [
    ["shrinks", (path) => truncateSync(path, 10)],
    ["grows", (path) => appendFileSync(path, "more")],
  ]) {
    test(`${name}: a file that ${verb} on its way is HTTP_FILE_ERROR, and never arrives as whole`, async (t) => {
      const path = tempFolder(t).write("big.bin", "");
      truncateSync(path, 64 << 20);
      let arrived = false;
      const onRequest = (req, res) => {
        change(path);
        req.resume().on("end", () => {
          arrived = true;
          res.end();
        });
      };
      const server = await serve(t, onRequest, { readBody: false });
      await fails(request({ url: server.url, ...paramsFor(path) }), "HTTP_FILE_ERROR", /big\.bin/, /size|changed/);
      assert.equal(arrived, false);
    });
  }
}

test("a file that reports no size but has content is never sent as empty", needsLinux("/proc"), async (t) => {
  const server = await serve(t);
  await fails(request({ url: server.url, bodyFile: "/proc/self/status" }), "HTTP_FILE_ERROR");
  await fails(request({ url: server.url, files: { a: "/proc/self/status" } }), "HTTP_FILE_ERROR");
});

test("a symbolic link is followed", needsPosix("unprivileged links"), async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t, { real: "content" });
  symlinkSync("real", folder.path("link"));
  await request({ url: server.url, bodyFile: folder.path("link") });
  assert.equal(`${server.requests[0].body}`, "content");
});

test("a refusal that comes before the upload ends is a result", async (t) => {
  const server = await serveTcp(t, (socket) => {
    socket.once("data", () => socket.pause().write("HTTP/1.1 413 Too Large\r\ncontent-length: 7\r\n\r\ntoo big"));
  });
  const path = tempFolder(t).write("big.bin", "");
  truncateSync(path, 64 << 20);
  const result = await request({ url: server.url, bodyFile: path });
  assert.deepEqual([result.details.status, bodyOf(result)], [413, "too big"]);
});

test("an upload that nobody reads lets go of its file when the call ends", needsLinux("/proc"), async (t) => {
  const server = await serveTcp(t, (socket) => socket.pause());
  const bodyFile = tempFolder(t).write("big.bin", "");
  truncateSync(bodyFile, 64 << 20);
  await fails(request({ url: server.url, bodyFile, timeoutMs: 200 }), "HTTP_TIMEOUT");
  await fails(request({ url: server.url, bodyFile }, { signal: AbortSignal.timeout(200) }), "HTTP_ABORTED");
  await until(() => !descriptors().includes(bodyFile));
});
