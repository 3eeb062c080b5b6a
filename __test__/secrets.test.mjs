import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertLacks,
  assertNote,
  caPath,
  everythingIn,
  fails,
  inTurn,
  redirect,
  redirectsOnRequest,
  reply,
  request,
  serve,
  serveHttps,
  serveProxy,
  setEnv,
} from "./support/index.mjs";

const TOKEN = "s3cr3t/T+k=n&x y";
const bound = (...hosts) => ({ config: { ca: [caPath], secrets: { TEST_TOKEN: hosts } } });
const bearer = { authorization: "Bearer ${TEST_TOKEN}" };

async function setUp(t, handler, start = serve) {
  setEnv(t, { TEST_TOKEN: TOKEN, TEST_OTHER: "other-secret" });
  return start(t, handler);
}

test("a name in a header takes its value, and in the query its encoded value", async (t) => {
  const server = await setUp(t);
  const url = `${server.url}/?a=1&key=\${TEST_TOKEN}&b=2`;
  const result = await request(
    { url, headers: { ...bearer, twice: "${TEST_TOKEN}:${TEST_TOKEN}" } },
    bound("127.0.0.1"),
  );
  const [seen] = server.requests;
  assert.deepEqual([seen.headers.authorization, seen.headers.twice], [`Bearer ${TOKEN}`, `${TOKEN}:${TOKEN}`]);
  assert.deepEqual(Object.fromEntries(new URL(seen.url, url).searchParams), { a: "1", key: TOKEN, b: "2" });
  assertLacks(everythingIn(result), "s3cr3t");
});

test("the value is read at each call", async (t) => {
  const server = await setUp(t);
  await request({ url: server.url, headers: bearer }, bound("127.0.0.1"));
  setEnv(t, { TEST_TOKEN: "rotated-value" });
  await request({ url: server.url, headers: bearer }, bound("127.0.0.1"));
  assert.equal(server.requests[1].headers.authorization, "Bearer rotated-value");
});

test("without config.secrets a name is only text", async (t) => {
  const server = await setUp(t);
  await request({ url: server.url, headers: bearer });
  assert.equal(server.requests[0].headers.authorization, bearer.authorization);
});

test("a body, a path and other uses of $ are never expanded", async (t) => {
  const server = await setUp(t);
  const params = { url: `${server.url}/\${TEST_TOKEN}`, body: "${TEST_TOKEN}", headers: { a: "$TEST_TOKEN ${ ${}" } };
  await request(params, bound("127.0.0.1"));
  const [{ url, body, headers }] = server.requests;
  assert.deepEqual([decodeURI(url), `${body}`, headers.a], ["/${TEST_TOKEN}", params.body, params.headers.a]);
});

for (const [title, params, options, variables, cause] of [
  ["a name that is not bound", { headers: { a: "${TEST_OTHER}" } }, bound("127.0.0.1"), {}, /TEST_OTHER/],
  ["a name with none bound", { headers: bearer }, { config: { secrets: {} } }, {}, /TEST_TOKEN/],
  ["a name bound to another host", { headers: bearer }, bound("localhost"), {}, /TEST_TOKEN/],
  ["an unset name", { headers: bearer }, bound("127.0.0.1"), { TEST_TOKEN: undefined }, /TEST_TOKEN/],
  ["an empty value", { headers: bearer }, bound("127.0.0.1"), { TEST_TOKEN: "" }, /TEST_TOKEN/],
  ["a Host header beside a name", { headers: { ...bearer, Host: "other.test" } }, bound("127.0.0.1"), {}, /Host/],
]) {
  test(`${title} is HTTP_BLOCKED, and nothing is sent`, async (t) => {
    const server = await setUp(t);
    setEnv(t, variables);
    const { message } = await fails(request({ url: server.url, ...params }, options), "HTTP_BLOCKED", cause);
    assert.doesNotMatch(message, /s3cr3t|other-secret/);
    assert.equal(server.connections, 0);
  });
}

test("beyond loopback, a secret travels only over verified https", async (t) => {
  const server = await setUp(t, undefined, serveHttps);
  const proxy = await serveProxy(t, { "origin.test:443": server.port });
  const options = { config: { ...bound("origin.test").config, proxy: proxy.url } };
  await fails(request({ url: "http://origin.test/", headers: bearer }, options), "HTTP_BLOCKED", /https/);
  await fails(
    request({ url: "https://origin.test/", headers: bearer, insecure: true }, options),
    "HTTP_BLOCKED",
    /insecure|verified/,
  );
  assert.equal(proxy.connections, 0);
  await request({ url: "https://origin.test/", headers: bearer }, options);
  assert.equal(server.requests[0].headers.authorization, `Bearer ${TOKEN}`);
});

test("a secret follows a redirect within its origin, and is dropped on the way to another", async (t) => {
  const server = await setUp(t, redirectsOnRequest);
  const url = `${server.named("a.localhost")}/?to=${encodeURIComponent(`/?to=${server.named("b.localhost")}`)}`;
  await request({ url, headers: bearer }, bound("a.localhost"));
  assert.deepEqual(
    server.requests.map(({ headers }) => headers.authorization),
    [`Bearer ${TOKEN}`, `Bearer ${TOKEN}`, undefined],
  );
});

test("a secret in a header that crosses origins still keeps to its hosts", async (t) => {
  const [first, second] = [await setUp(t, redirectsOnRequest), await serve(t)];
  const url = `${first.named("a.localhost")}/?to=${second.named("b.localhost")}`;
  await request({ url, headers: { "user-agent": "${TEST_TOKEN}" } }, bound("a.localhost")).catch(() => {});
  assert.equal(first.requests[0].headers["user-agent"], TOKEN);
  assertLacks(JSON.stringify(second.requests), "s3cr3t");
});

test("a redirect that copies the query does not carry the secret to an unbound host", async (t) => {
  const second = await serve(t);
  const first = await setUp(t, (req, res) => redirect(302, second.named("b.localhost") + req.url)(req, res));
  const call = request({ url: `${first.named("a.localhost")}/?key=\${TEST_TOKEN}` }, bound("a.localhost"));
  assertLacks((await fails(call, "HTTP_BLOCKED", /TEST_TOKEN/)).message, "s3cr3t");
  assert.equal(second.connections, 0);
});

test("a name in a Location or a cookie is never expanded", async (t) => {
  const server = await setUp(
    t,
    inTurn(redirect(302, "/?key=${TEST_TOKEN}", { "set-cookie": "a=${TEST_TOKEN}" }), reply()),
  );
  await request({ url: server.url, headers: { "x-key": "${TEST_TOKEN}" } }, bound("127.0.0.1"));
  const { url, headers } = server.requests[1];
  assert.deepEqual([decodeURI(url), headers.cookie], ["/?key=${TEST_TOKEN}", "a=${TEST_TOKEN}"]);
});

test("a value that no header can hold is refused without being shown", async (t) => {
  const server = await setUp(t);
  setEnv(t, { TEST_TOKEN: "s3cr3t\r\nx-injected: 1" });
  const error = await request({ url: server.url, headers: bearer }, bound("127.0.0.1")).catch((reason) => reason);
  assert.match(error.message, /^HTTP_.*(TEST_TOKEN|authorization)/);
  assertLacks(error.message, "s3cr3t");
  assert.equal(server.connections, 0);
});

test("Basic credentials with a name are encoded, and their echo is masked", async (t) => {
  const server = await setUp(t, (req, res) => res.end(req.headers.authorization));
  for (const user of ["a", "an", "ann"]) {
    const result = await request(
      { url: server.url, headers: { authorization: `Basic ${user}:\${TEST_TOKEN}` } },
      bound("127.0.0.1"),
    );
    const encoded = btoa(`${user}:${TOKEN}`);
    assert.equal(server.requests.at(-1).headers.authorization, `Basic ${encoded}`);
    assertLacks(everythingIn(result), encoded.slice(8, 14));
  }
});

test("a bound name without braces is sent as text, with a note", async (t) => {
  const server = await setUp(t);
  const result = await request(
    { url: server.url, headers: { authorization: "Bearer $TEST_TOKEN" } },
    bound("127.0.0.1"),
  );
  assert.equal(server.requests[0].headers.authorization, "Bearer $TEST_TOKEN");
  assertNote(result, /\$\{TEST_TOKEN\}/);
});
