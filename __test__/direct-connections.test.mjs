import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertIncludes,
  assertLacks,
  inChild,
  needsNamespaces,
  reply,
  serve,
  tempFolder,
  withHosts,
} from "./support/index.mjs";

// These calls go direct to a name that is not loopback, so each runs in a child whose names come from a file.
const hosts = "127.0.0.1 localhost origin.test api.origin.test notorigin.test\n";

/** Makes each `[url, variables, config]` call, and gives its body or its error's message. */
function outcomesOf(t, calls) {
  const main = async (request, calls) => {
    const outcomes = [];
    for (const [url, variables = {}, config] of calls) {
      Object.assign(process.env, variables);
      const { text, message } = await request({ url }, { config }).catch((error) => error);
      outcomes.push(message ?? text.split("\n\n")[1]);
      for (const name of Object.keys(variables)) delete process.env[name];
    }
    return outcomes;
  };
  return inChild(t, main, calls, { wrapper: withHosts(tempFolder(t), hosts) });
}

test("NO_PROXY takes curl's forms and undici's", needsNamespaces, async (t) => {
  const [server, proxy] = [await serve(t, reply("direct")), await serve(t, reply("proxied"))];
  const cases = [
    ["origin.test", "origin.test", "direct"],
    ["origin.test", "api.origin.test", "direct"],
    ["origin.test", "notorigin.test", "proxied"],
    [".origin.test", "api.origin.test", "direct"],
    [".origin.test", "origin.test", "direct"],
    ["*.origin.test", "api.origin.test", "direct"],
    ["api.origin.test", "origin.test", "proxied"],
    ["other.test , ORIGIN.test.", "origin.test", "direct"],
    ["other.test origin.test", "origin.test", "direct"],
    [`origin.test:${server.port}`, "origin.test", "direct"],
    ["origin.test:1", "origin.test", "proxied"],
    ["*", "origin.test", "direct"],
    [",", "origin.test", "proxied"],
  ];
  const calls = cases.map(([list, host], index) => [
    server.named(host),
    { HTTP_PROXY: proxy.url, [index % 2 ? "NO_PROXY" : "no_proxy"]: list },
  ]);
  const outcomes = await outcomesOf(t, calls);
  assert.deepEqual(
    cases.map(([list, host], index) => [list, host, outcomes[index]]),
    cases,
  );
});

test("proxy: false goes direct, and so does http under HTTPS_PROXY alone", needsNamespaces, async (t) => {
  const [server, proxy] = [await serve(t, reply("direct")), await serve(t, reply("proxied"))];
  const url = server.named("origin.test");
  const calls = [
    [url, { HTTP_PROXY: proxy.url }, { proxy: false }],
    [url, { HTTP_PROXY: proxy.url }],
    [url, { HTTPS_PROXY: proxy.url }],
  ];
  assert.deepEqual(await outcomesOf(t, calls), ["direct", "proxied", "direct"]);
});

test("an invalid proxy variable is an error, never a direct connection", needsNamespaces, async (t) => {
  const server = await serve(t);
  const values = ["ftp://127.0.0.1:1", "http://ann:hunter2@127.0.0.1:port", "http://["];
  const calls = values.map((value) => [server.named("origin.test"), { HTTP_PROXY: value }]);
  for (const message of await outcomesOf(t, calls)) {
    assert.match(message, /^HTTP_CONFIG_ERROR: .*HTTP_PROXY/i);
    assertLacks(message, "hunter2");
  }
  assert.equal(server.connections, 0);
});

test("a name that does not resolve is reported as DNS's failure", needsNamespaces, async (t) => {
  const [message] = await outcomesOf(t, [["http://unknown.test/"]]);
  assert.match(message, /^HTTP_REQUEST_FAILED: .*DNS/);
  assertIncludes(message, "unknown.test");
  assertLacks(message, "may have");
});
