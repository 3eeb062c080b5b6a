import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fails, inChild, isWindows, partsOf, request, serve, tempFolder } from "./support/index.mjs";

const { resolvePath } = createRequire(import.meta.url)("../lib/call.cjs");

test("paths resolve against cwd, without a leading @", async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t, { "in.txt": "content", "work/@scope/a": "scoped" });
  const options = { cwd: folder.path("work") };
  const { details } = await request({ url: server.url, bodyFile: "@../in.txt", downloadPath: "@./out/é 1" }, options);
  await request({ url: server.url, files: { a: `@${folder.path("in.txt")}`, b: "./@scope/a" } }, options);
  assert.equal(`${server.requests[0].body}`, "content");
  assert.deepEqual(
    partsOf(server.requests[1]).map(({ content }) => `${content}`),
    ["content", "scoped"],
  );
  assert.equal(details.body.path, folder.path("work/out/é 1"));
  assert.equal(resolvePath("@./out/é 1", options.cwd), details.body.path);
});

test("the default cwd is the process's at the time of the call, and ~/ is the home folder", async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t, { "home/in.txt": "from home", "work/keep": "" });
  const main = async (request, { url, work }) => {
    await request({ url });
    process.chdir(work);
    await request({ url, bodyFile: "~/in.txt", downloadPath: "here" });
    await request({ url, downloadPath: "@~/there" });
    await request({ url, downloadPath: "~tilde" });
  };
  // Bun would keep its cache there too.
  const env = { HOME: folder.path("home"), USERPROFILE: folder.path("home"), BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" };
  assert.equal(await inChild(t, main, { url: server.url, work: folder.path("work") }, { env }), null);
  assert.equal(`${server.requests[1].body}`, "from home");
  assert.deepEqual(folder.list("work"), ["here", "keep", "~tilde"]);
  assert.deepEqual(folder.list("home"), ["in.txt", "there"]);
});

test("a Git Bash path names a drive on Windows, and only there", (t) => {
  assert.equal(resolvePath("/c/tmp/a.zip", tempFolder(t).root), isWindows ? "C:\\tmp\\a.zip" : "/c/tmp/a.zip");
});

test("a path with a NUL is refused", async (t) => {
  const server = await serve(t);
  const folder = tempFolder(t, { a: "content" });
  await fails(request({ url: server.url, bodyFile: "a\0b" }, { cwd: folder.root }), "HTTP_FILE_ERROR");
  await fails(request({ url: server.url, downloadPath: "c\0d" }, { cwd: folder.root }), "HTTP_INVALID_DOWNLOAD");
  assert.deepEqual(folder.list(), ["a"]);
});
