import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import {
  agentCall,
  assertIncludes,
  bodyOf,
  caPath,
  fails,
  request,
  serve,
  serveHttps,
  setEnv,
  tempFolder,
} from "./support/index.mjs";

const { describeSettings } = createRequire(import.meta.url)("../lib/call.cjs");

for (const [config, ...patterns] of [
  [{ allowlist: [] }, /allowlist/],
  [{ allow: "origin.test" }, /allow/],
  [{ allow: null }, /allow/],
  [{ allow: [5] }, /allow/],
  [{ allow: [""] }, /allow/],
  [{ allow: ["origin.test:port"] }, /origin\.test:port/],
  [{ allow: ["*origin.test"] }, /\*origin\.test/],
  [{ secrets: { TOKEN: "origin.test" } }, /secrets/, /TOKEN/],
  [{ secrets: ["TOKEN"] }, /secrets/],
  [{ proxy: true }, /proxy/],
  [{ ca: "ca.pem" }, /ca/],
  [{ clientCerts: { "origin.test": { cert: "a.pem" } } }, /clientCerts/, /key/],
  [{ sockets: { app: 5 } }, /sockets/],
  [{ maxRedirects: -1 }, /maxRedirects/],
  [{ maxRedirects: 21 }, /maxRedirects/],
  [{ retryDelayMs: "300" }, /retryDelayMs/],
  [{ retryBackoff: "linear" }, /retryBackoff/, /fixed/],
  [{ rateLimitMs: -1 }, /rateLimitMs/],
  [{ showHeaders: "link" }, /showHeaders/],
  [{ format: "pretty" }, /format/],
  ["allow"],
  [[]],
]) {
  test(`the configuration ${JSON.stringify(config)} is HTTP_CONFIG_ERROR, and nothing is sent`, async (t) => {
    const server = await serve(t);
    await fails(request({ url: server.url }, { config }), "HTTP_CONFIG_ERROR", ...patterns);
    assert.throws(() => describeSettings({ config }), { code: "HTTP_CONFIG_ERROR" });
    assert.equal(server.connections, 0);
  });
}

test("a CA file that is missing or holds no certificate is named, and works once it is mended", async (t) => {
  const [server, folder] = [await serveHttps(t), tempFolder(t, { "text.pem": "not a certificate" })];
  for (const name of ["missing.pem", "text.pem"]) {
    const call = () => request({ url: server.url }, { config: { ca: [folder.path(name)] } });
    assertIncludes((await fails(call(), "HTTP_CONFIG_ERROR")).message, name);
    folder.write(name, readFileSync(caPath));
    assert.equal(bodyOf(await call()), "ok");
  }
});

test("a change to the same config object counts from the next call", async (t) => {
  const server = await serve(t);
  const config = { allow: ["127.0.0.1"] };
  await request({ url: server.url }, { config });
  config.allow.pop();
  await fails(request({ url: server.url }, { config }), "HTTP_BLOCKED");
});

test("settings from a file are named by it, and their paths start from its folder", async (t) => {
  const [server, folder] = [await serveHttps(t), tempFolder(t, { "user/ca.pem": readFileSync(caPath) })];
  const settingsPath = folder.path("user/settings.json");
  const under = (config) => agentCall({ url: server.url }, { cwd: folder.root, config }, { settingsPath });
  assert.equal(bodyOf(await under({ ca: ["ca.pem"] })), "ok");
  assertIncludes((await fails(under({ unknown: 1 }), "HTTP_CONFIG_ERROR")).message, settingsPath);
  assertIncludes((await fails(under({ allow: [] }), "HTTP_BLOCKED")).message, settingsPath);
});

test("the description gives lists, proxy, trust and secret names, and no value or password", (t) => {
  setEnv(t, { TEST_TOKEN: "s3cr3t-value", HTTPS_PROXY: "http://ann:hunter2@proxy.test:3128" });
  const folder = tempFolder(t, { ".http-allowlist.json": '{"allow": ["file.test"]}' });
  const config = { allow: ["config.test"], secrets: { TEST_TOKEN: ["bound.test"] }, ca: [caPath] };
  const text = describeSettings({ cwd: folder.root, config });
  for (const part of ["file.test", "config.test", "TEST_TOKEN", "bound.test", "proxy.test:3128", caPath]) {
    assertIncludes(text, part);
  }
  assert.match(text, /HTTPS_PROXY/i);
  assert.doesNotMatch(text, /s3cr3t|hunter2/);
});
