import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertLacks,
  bodyOf,
  caPath,
  fails,
  redirect,
  refusingUrl,
  reply,
  request,
  serve,
  serveHttp2,
  serveHttps,
  serveProxy,
  serveSocks,
  serveTcp,
  setEnv,
  trusting,
} from "./support/index.mjs";

/** `origin.test` over http and https, which only a proxy given `ports` can reach. */
async function origins(t) {
  const [plain, secure] = [await serve(t, reply("plain")), await serveHttps(t, reply("secure"))];
  return { plain, secure, ports: { "origin.test:80": plain.port, "origin.test:443": secure.port } };
}

const through = (proxy) => ({ config: { ca: [caPath], proxy } });
const withUserinfo = (url, userinfo) => url.replace("//", `//${userinfo}@`);
const targetsOf = ({ seen }) => seen.map(({ method, target }) => `${method} ${target}`);

async function assertBothArrive(options) {
  assert.equal(bodyOf(await request({ url: "http://origin.test/a?b" }, options)), "plain");
  assert.equal(bodyOf(await request({ url: "https://origin.test/a?b" }, options)), "secure");
}

for (const secure of [false, true]) {
  test(`an ${secure ? "https" : "http"} proxy gets absolute URLs for http and CONNECT for https`, async (t) => {
    const proxy = await serveProxy(t, (await origins(t)).ports, { secure });
    await assertBothArrive(through(proxy.url));
    assert.deepEqual(targetsOf(proxy), ["GET http://origin.test/a?b", "CONNECT origin.test:443"]);
  });
}

test("a tunnel hides the request's headers, carries HTTP/2, and still checks the certificate", async (t) => {
  const server = await serveHttp2(t);
  const proxy = await serveProxy(t, { "origin.test:443": server.port });
  const params = { url: "https://origin.test/", headers: { authorization: "Bearer a" } };
  assert.equal(bodyOf(await request(params, through(proxy.url))), "ok");
  assert.equal(proxy.seen[0].headers.authorization, undefined);
  await fails(request(params, { config: { proxy: proxy.url } }), "HTTP_REQUEST_FAILED", /certificate/);
});

test("credentials reach the proxy decoded, and never the origin or the result", async (t) => {
  const { secure, ports } = await origins(t);
  const proxy = await serveProxy(t, ports, { credentials: "ann:p@ss:word" });
  const options = through(withUserinfo(proxy.url, "ann:p%40ss%3Aword"));
  await assertBothArrive(options);
  assert.equal(secure.requests[0].headers["proxy-authorization"], undefined);
  assert.doesNotMatch(JSON.stringify(await request({ url: "http://origin.test/" }, options)), /word/);
});

test("SOCKS5 gets names, not addresses, with or without credentials", async (t) => {
  const { ports } = await origins(t);
  const open = await serveSocks(t, ports);
  await assertBothArrive(through(open.url));
  assert.deepEqual(open.seen, ["origin.test:80", "origin.test:443"]);
  const guarded = await serveSocks(t, ports, { credentials: "ann:p@ss" });
  await assertBothArrive(through(withUserinfo(guarded.url, "ann:p%40ss").replace("socks5", "socks5h")));
});

test("a proxy's failure names the proxy and never its password", async (t) => {
  const [http, socks] = [
    await serveProxy(t, {}, { credentials: "a:b" }),
    await serveSocks(t, {}, { credentials: "a:b" }),
  ];
  for (const [proxy, cause] of [
    [http.url, /407|auth/i],
    [socks.url, /auth|credentials/i],
    [await refusingUrl(t), /refused/i],
  ]) {
    const call = request({ url: "https://origin.test/" }, through(withUserinfo(proxy, "ann:hunter2")));
    const { message } = await fails(call, "HTTP_REQUEST_FAILED", /proxy/i, cause);
    assertLacks(message, "hunter2");
    assertLacks(message, btoa("ann:hunter2"));
  }
});

test("a proxy's own answer is a result for http, and an error for a tunnel", async (t) => {
  const options = through((await serveProxy(t)).url);
  assert.equal((await request({ url: "http://origin.test/" }, options)).details.status, 502);
  await fails(request({ url: "https://origin.test/" }, options), "HTTP_REQUEST_FAILED", /proxy/i);
});

test("a silent proxy runs into the deadline", async (t) => {
  const options = through((await serveTcp(t)).url);
  await fails(request({ url: "https://origin.test/", timeoutMs: 100 }, options), "HTTP_TIMEOUT", /proxy/i);
});

for (const spell of [(name) => name, (name) => name.toLowerCase()]) {
  test(`${spell("HTTP_PROXY")} and ${spell("HTTPS_PROXY")} beat ${spell("ALL_PROXY")}, and are read at each call`, async (t) => {
    const { ports } = await origins(t);
    const [all, http, https] = [await serveProxy(t, ports), await serveProxy(t, ports), await serveProxy(t, ports)];
    setEnv(t, { [spell("ALL_PROXY")]: all.url });
    await assertBothArrive(trusting);
    setEnv(t, { [spell("HTTP_PROXY")]: http.url, [spell("HTTPS_PROXY")]: https.url });
    await assertBothArrive(trusting);
    assert.equal(all.seen.length, 2);
    assert.deepEqual(
      [targetsOf(http), targetsOf(https)],
      [["GET http://origin.test/a?b"], ["CONNECT origin.test:443"]],
    );
  });
}

test("a value without a scheme is an http proxy, and an empty one is no setting", async (t) => {
  const proxy = await serveProxy(t, (await origins(t)).ports);
  setEnv(t, { ALL_PROXY: ` localhost:${proxy.port} `, HTTP_PROXY: "", HTTPS_PROXY: "" });
  await assertBothArrive(trusting);
});

test("config.proxy beats the environment", async (t) => {
  const { ports } = await origins(t);
  const [configured, inherited] = [await serveProxy(t, ports), await serveProxy(t, ports)];
  setEnv(t, { HTTP_PROXY: inherited.url, HTTPS_PROXY: inherited.url });
  await assertBothArrive(through(configured.url));
  assert.equal(inherited.connections, 0);
});

test("loopback never goes through a proxy, on any hop", async (t) => {
  const [local, proxy] = [await serve(t, reply("direct")), await serveProxy(t)];
  setEnv(t, { HTTP_PROXY: proxy.url });
  for (const name of ["127.0.0.1", "localhost", "app.localhost", "127.1"]) {
    assert.equal(bodyOf(await request({ url: local.named(name) })), "direct");
    assert.equal(bodyOf(await request({ url: local.named(name) }, through(proxy.url))), "direct");
  }
  assert.equal(proxy.connections, 0);
  await request({ url: (await serve(t, redirect(302, "http://origin.test/"))).url });
  assert.deepEqual(targetsOf(proxy), ["GET http://origin.test/"]);
});

test("an invalid config.proxy is an error that keeps the password out", async (t) => {
  const server = await serve(t);
  for (const proxy of ["ftp://ann:hunter2@127.0.0.1:1", "http://ann:hunter2@127.0.0.1:99999", "http://"]) {
    assertLacks(
      (await fails(request({ url: server.url }, through(proxy)), "HTTP_CONFIG_ERROR", /proxy/)).message,
      "hunter2",
    );
  }
  assert.equal(server.connections, 0);
});
