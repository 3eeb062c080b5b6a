import assert from "node:assert/strict";
import { mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  assertIncludes,
  bodyOf,
  fails,
  needsPosix,
  redirectsOnRequest,
  request,
  serve,
  serveEveryHost,
  serveSocket,
  tempFolder,
} from "./support/index.mjs";

const FILE = ".http-allowlist.json";
const listing = (...allow) => JSON.stringify({ allow });

/** `get(url, params)` calls under these lists; `passes(host)` tells whether the host was reached or blocked. */
async function setUp(t, { allow, file }) {
  const server = await serveEveryHost(t, redirectsOnRequest);
  const folder = tempFolder(t, file === undefined ? {} : { [FILE]: file });
  const get = (url, params) => request({ url, ...params }, { cwd: folder.root, config: { ...server.config, allow } });
  const passes = async (host) => {
    const before = server.requests.length;
    const { code } = await get(`http://${host}/`).catch((error) => error);
    assert.equal(code, server.requests.length > before ? undefined : "HTTP_BLOCKED", host);
    return !code;
  };
  return { server, folder, get, passes };
}

for (const [entries, allowed, refused] of [
  [
    ["api.origin.test"],
    ["api.origin.test", "API.Origin.test.", "api.origin.test:443"],
    ["origin.test", "a.api.origin.test", "xapi.origin.test", "api.origin.test.other.test", "api.origin.test:8443"],
  ],
  [["*.origin.test"], ["a.origin.test", "a.b.origin.test"], ["origin.test", "notorigin.test", "a.origin.test:8080"]],
  [["Origin.TEST.:8443"], ["origin.test:8443"], ["origin.test", "origin.test:8444"]],
  [["bücher.test"], ["xn--bcher-kva.test", "BÜCHER.test"], ["bucher.test"]],
  [["*"], ["origin.test", "other.test:8443"], []],
  [[], [], ["origin.test"]],
]) {
  for (const [source, lists] of [
    ["config.allow", { allow: entries }],
    ["the file", { file: listing(...entries) }],
  ]) {
    test(`${JSON.stringify(entries)} in ${source}`, async (t) => {
      const { passes } = await setUp(t, lists);
      for (const host of allowed) assert.ok(await passes(host), `${host} should pass`);
      for (const host of refused) assert.ok(!(await passes(host)), `${host} should be blocked`);
    });
  }
}

test("with no list, every name passes", async (t) => {
  assert.ok(await (await setUp(t, {})).passes("origin.test:8080"));
});

test("a host must pass both lists, and the refusal names what to edit", async (t) => {
  const { folder, get, passes } = await setUp(t, {
    allow: ["both.test", "config.test"],
    file: listing("both.test", "file.test"),
  });
  assert.ok(await passes("both.test"));
  await fails(get("http://file.test/"), "HTTP_BLOCKED", /file\.test/, /allow/);
  assertIncludes((await fails(get("http://config.test/"), "HTTP_BLOCKED", /config\.test/)).message, folder.path(FILE));
});

test("loopback needs an entry too, which then covers every port; an address needs its own", async (t) => {
  const server = await serve(t);
  const under = (allow, url) => request({ url }, { config: { allow } });
  await fails(under(["origin.test"], server.named("localhost")), "HTTP_BLOCKED");
  await fails(under(["localhost"], server.url), "HTTP_BLOCKED");
  await fails(under(["localhost:1"], server.named("localhost")), "HTTP_BLOCKED");
  assert.equal(server.connections, 0);
  assert.equal(bodyOf(await under(["localhost"], server.named("localhost"))), "ok");
  for (const spelling of ["127.0.0.1", "127.1", "0x7f000001"]) {
    assert.equal(bodyOf(await under(["127.0.0.1"], server.named(spelling))), "ok");
  }
});

test("every hop is checked, and a blocked one sees no connection, even from the pool", async (t) => {
  const [first, second] = [await serve(t, redirectsOnRequest), await serve(t)];
  const url = `${first.named("a.localhost")}/?to=${second.named("b.localhost")}`;
  const blocked = () =>
    fails(request({ url, retries: 2 }, { config: { allow: ["a.localhost"] } }), "HTTP_BLOCKED", /b\.localhost/, /307/);
  await blocked();
  assert.deepEqual([first.requests.length, second.connections], [1, 0]);
  await request({ url });
  await blocked();
  assert.equal(second.requests.length, 1);
});

test("a socket's name needs an entry", async (t) => {
  const server = await serveSocket(t);
  const under = (allow) => request({ url: "http://app/" }, { config: { allow, sockets: { app: server.socketPath } } });
  await fails(under(["localhost"]), "HTTP_BLOCKED");
  assert.equal(bodyOf(await under(["app"])), "ok");
});

test("under a list, a Host header is refused", async (t) => {
  for (const lists of [{ allow: ["origin.test"] }, { file: listing("origin.test") }]) {
    const { server, get } = await setUp(t, lists);
    await fails(get("http://origin.test/", { headers: { HOST: "other.test" } }), "HTTP_BLOCKED", /Host/);
    assert.equal(server.connections, 0);
  }
});

test("making, editing and removing the file each count from the next call", async (t) => {
  const { folder, passes } = await setUp(t, {});
  assert.ok(await passes("b.test"));
  const path = folder.write(FILE, listing("a.test"));
  utimesSync(path, 1e9, 1e9);
  assert.ok(!(await passes("b.test")));
  folder.write(FILE, listing("b.test"));
  utimesSync(path, 1e9, 1e9);
  assert.deepEqual([await passes("a.test"), await passes("b.test")], [false, true]);
  rmSync(path);
  assert.ok(await passes("a.test"));
});

test("an edit that keeps the size and the times counts, however long the file had been unchanged", async (t) => {
  const { folder, passes } = await setUp(t, {});
  for (const [listed, other] of [
    ["a.test", "b.test"],
    ["b.test", "a.test"],
  ]) {
    utimesSync(folder.write(FILE, listing(listed)), 1e9, 1e9);
    await sleep(120);
    assert.deepEqual([await passes(other), await passes(listed)], [false, true]);
  }
});

test("a file with a BOM, CRLF, capitals and spaces reads like a clean one", async (t) => {
  const { passes } = await setUp(t, { file: '\ufeff{\r\n\t"allow": [\r\n\t\t" Origin.Test "\r\n\t]\r\n}\r\n\r\n' });
  assert.deepEqual([await passes("origin.test"), await passes("other.test")], [true, false]);
});

for (const [title, file, cause] of [
  ["is empty", "", /./],
  ["is cut off", '{\n"allow": ["origin.test"', /line 2/],
  ["has a misspelt key", '{"alow": ["origin.test"]}', /alow|allow/],
  ["has no list", "{}", /allow/],
  ["has a null list", '{"allow": null}', /allow|null/],
  ["is a bare list", '[["origin.test"]]', /./],
  ["has the key twice", '{"allow": [], "allow": ["origin.test"]}', /allow/],
  ["has a string for a list", '{"allow": "origin.test"}', /allow/],
  ["has an entry with a path", listing("origin.test", "other.test/api"), /other\.test\/api/],
  ["has a wildcard in the middle", listing("origin.test", "api.*.test"), /api\.\*\.test/],
]) {
  test(`a file that ${title} allows nothing, and the error names it`, async (t) => {
    const { server, folder, get } = await setUp(t, { file });
    const { message } = await fails(get("http://origin.test/"), "HTTP_CONFIG_ERROR", cause);
    assertIncludes(message, folder.path(FILE));
    assert.equal(server.connections, 0);
  });
}

test("a file that cannot be read allows nothing", needsPosix("unprivileged links"), async (t) => {
  for (const make of [mkdirSync, (path) => symlinkSync("missing", path)]) {
    const { folder, get } = await setUp(t, {});
    make(folder.path(FILE));
    await fails(get("http://origin.test/"), "HTTP_CONFIG_ERROR", /http-allowlist/);
  }
});

test("a download may not make or replace the file", needsPosix("unprivileged links"), async (t) => {
  const file = listing("origin.test");
  const { server, folder, get } = await setUp(t, { file });
  symlinkSync(FILE, folder.path("link"));
  symlinkSync(".", folder.path("here"));
  for (const downloadPath of [FILE, `@./new/../${FILE}`, "link", `here/${FILE}`]) {
    await fails(get("http://origin.test/", { downloadPath, overwrite: true }), "HTTP_BLOCKED", /may not write/);
  }
  assert.deepEqual([server.connections, folder.read(FILE)], [0, file]);
  await fails((await setUp(t, {})).get("http://origin.test/", { downloadPath: FILE }), "HTTP_BLOCKED");
});

test("a download may not replace the file that the allowlist links to", needsPosix("unprivileged links"), async (t) => {
  const { folder, get } = await setUp(t, {});
  symlinkSync(folder.write("shared/list.json", listing("origin.test")), folder.path(FILE));
  await fails(get("http://origin.test/", { downloadPath: "shared/list.json", overwrite: true }), "HTTP_BLOCKED");
});
