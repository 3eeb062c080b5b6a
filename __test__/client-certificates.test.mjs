import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  bodyOf,
  caPath,
  fails,
  identity,
  identityPaths,
  protocols,
  redirect,
  request,
  serveHttps,
  tempFolder,
  trusting,
} from "./support/index.mjs";

const demanding = { requestCert: true, rejectUnauthorized: true, ca: readFileSync(caPath) };
const greet = (req, res) => res.end(req.socket.getPeerCertificate()?.subject?.CN ?? "nobody");
const showingTo = (host, paths = identityPaths("client")) => ({
  config: { ca: [caPath], clientCerts: { [host]: paths } },
});

for (const [protocol, start] of protocols.slice(1)) {
  test(`${protocol}: a server that demands a certificate gets it, and only from a call that has it`, async (t) => {
    const server = await start(t, greet, { tls: demanding });
    const url = server.named("a.localhost");
    assert.equal(bodyOf(await request({ url }, showingTo("A.localhost"))), "test client");
    await fails(request({ url }, trusting), "HTTP_REQUEST_FAILED");
    assert.equal(server.requests.length, 1);
  });
}

test("the certificate is for its host alone, on every hop", async (t) => {
  const tls = { ...demanding, rejectUnauthorized: false };
  const hop = (req, res) => redirect(302, server.named(req.url.slice(1)))(req, res);
  const server = await serveHttps(t, { "/": greet, "/a.localhost": hop, "/b.localhost": hop }, { tls });
  const options = showingTo("a.localhost");
  assert.equal(bodyOf(await request({ url: `${server.named("a.localhost")}/b.localhost` }, options)), "nobody");
  assert.equal(bodyOf(await request({ url: `${server.named("b.localhost")}/a.localhost` }, options)), "test client");
});

test("one file may hold both certificate and key", async (t) => {
  const server = await serveHttps(t, greet, { tls: demanding });
  const both = tempFolder(t).write("both.pem", Object.values(identity("client")).join(""));
  assert.equal(
    bodyOf(await request({ url: server.url }, showingTo("127.0.0.1", { cert: both, key: both }))),
    "test client",
  );
});

test("a missing file, a file with no key and a key of another certificate are HTTP_CONFIG_ERROR", async (t) => {
  const server = await serveHttps(t, greet, { tls: demanding });
  const { cert } = identityPaths("client");
  for (const [key, cause] of [
    [tempFolder(t).path("missing.key"), /missing\.key/],
    [cert, /client\.pem/],
    [identityPaths("server").key, /key/i],
  ]) {
    await fails(request({ url: server.url }, showingTo("127.0.0.1", { cert, key })), "HTTP_CONFIG_ERROR", cause);
  }
  assert.equal(server.connections, 0);
});
