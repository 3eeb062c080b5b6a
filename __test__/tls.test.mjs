import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import net from "node:net";
import { test } from "node:test";
import {
  bodyOf,
  caPath,
  fails,
  identity,
  identityPaths,
  inChild,
  needsNamespaces,
  protocols,
  reply,
  request,
  requestInChild,
  serve,
  serveHttps,
  serveRaw,
  serveTcp,
  setEnv,
  tempFolder,
  trusting,
  withSystemRoots,
} from "./support/index.mjs";

const serveAs = (t, name) => serveHttps(t, reply("ok"), { tls: identity(name) });
const trustingOnly = (name) => ({ config: { ca: [identityPaths(name).cert] } });

test("an unknown CA is refused, with the way to trust it", async (t) => {
  const server = await serveHttps(t);
  await fails(request({ url: server.url }), "HTTP_REQUEST_FAILED", /TLS/, /certificate/, /NODE_EXTRA_CA_CERTS/);
  assert.deepEqual([server.requests.length, server.connections], [0, 1]);
});

test("config.ca trusts a CA for that call alone, by address and by name", async (t) => {
  const server = await serveHttps(t);
  assert.equal(bodyOf(await request({ url: server.url }, trusting)), "ok");
  assert.equal(bodyOf(await request({ url: server.named("localhost") }, trusting)), "ok");
  await fails(request({ url: server.url }), "HTTP_REQUEST_FAILED", /certificate/);
});

for (const variable of ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"]) {
  test(`${variable} adds a CA or a self-signed certificate, beside config.ca`, async (t) => {
    const [issued, selfSigned] = [await serveHttps(t), await serveAs(t, "self-signed")];
    for (const [path, options] of [
      [caPath, trustingOnly("self-signed")],
      [identityPaths("self-signed").cert, trusting],
    ]) {
      setEnv(t, { [variable]: path });
      for (const { url } of [issued, selfSigned]) assert.equal(bodyOf(await request({ url }, options)), "ok");
    }
  });
}

test("both variables count at once", async (t) => {
  const [issued, selfSigned] = [await serveHttps(t), await serveAs(t, "self-signed")];
  setEnv(t, { NODE_EXTRA_CA_CERTS: caPath, SSL_CERT_FILE: identityPaths("self-signed").cert });
  for (const { url } of [issued, selfSigned]) assert.equal(bodyOf(await request({ url })), "ok");
});

test("the system's roots count, and SSL_CERT_FILE adds to them", needsNamespaces, async (t) => {
  const { url } = await serveHttps(t);
  const wrapper = withSystemRoots(tempFolder(t), readFileSync(caPath));
  const env = { SSL_CERT_FILE: identityPaths("self-signed").cert };
  assert.equal(bodyOf(await requestInChild(t, { url }, {}, { wrapper, env })), "ok");
});

test("plain HTTP and config.ca work on a machine with no roots", needsNamespaces, async (t) => {
  const urls = [(await serve(t)).url, (await serveHttps(t)).url];
  const main = (request, { urls, options }) =>
    Promise.all([request({ url: urls[0] }), request({ url: urls[1] }, options)]);
  const results = await inChild(t, main, { urls, options: trusting }, { wrapper: withSystemRoots(tempFolder(t), "") });
  assert.deepEqual(results.map(bodyOf), ["ok", "ok"]);
});

test("a bundle with a BOM, CRLF and comments is read, from a relative path", async (t) => {
  const server = await serveHttps(t);
  const bundle = `\ufeff${readFileSync(caPath)}\n# Another\n${identity("self-signed").cert}`.replaceAll("\n", "\r\n");
  const folder = tempFolder(t, { "bundle.pem": bundle });
  assert.equal(bodyOf(await request({ url: server.url }, { cwd: folder.root, config: { ca: ["bundle.pem"] } })), "ok");
});

for (const [name, options, cause] of [
  ["expired", trusting, /expired/i],
  ["wrong-name", trusting, /name|valid for/i],
  ["self-signed", trusting, /certificate/],
  ["self-signed-expired", trustingOnly("self-signed-expired"), /expired/i],
  ["self-signed-wrong-name", trustingOnly("self-signed-wrong-name"), /name|valid for/i],
]) {
  test(`the ${name} certificate is refused, unless the call is insecure`, async (t) => {
    const server = await serveAs(t, name);
    await fails(request({ url: server.url, retries: 2 }, options), "HTTP_REQUEST_FAILED", /TLS/, cause);
    assert.deepEqual([server.requests.length, server.connections], [0, 1]);
    assert.equal(bodyOf(await request({ url: server.url, insecure: true }, options)), "ok");
  });
}

for (const [protocol, start] of protocols.slice(1)) {
  test(`${protocol}: a connection made with insecure serves only insecure calls`, async (t) => {
    const server = await start(t);
    await request({ url: server.url, insecure: true });
    const verified = fails(request({ url: server.url }), "HTTP_REQUEST_FAILED", /certificate/);
    await Promise.all([verified, request({ url: server.url, insecure: true })]);
    assert.deepEqual([server.requests.length, server.connections], [2, 2]);
  });
}

test("TLS 1.2 works, and the host's name is sent", async (t) => {
  const server = await serveHttps(t, (req, res) => res.end(req.socket.servername), { tls: { maxVersion: "TLSv1.2" } });
  assert.equal(bodyOf(await request({ url: server.named("a.localhost") }, trusting)), "a.localhost");
});

for (const ecdhCurve of ["X25519", "P-256", "P-384"]) {
  test(`a server that has only ${ecdhCurve} works`, async (t) => {
    const server = await serveHttps(t, reply("ok"), { tls: { ecdhCurve } });
    assert.equal(bodyOf(await request({ url: server.url }, trusting)), "ok");
  });
}

test("the handshake offers post-quantum keys first, then the quickest", async (t) => {
  let hello;
  const server = await serveTcp(t, (socket) =>
    socket.once("data", (bytes) => {
      hello = bytes;
      socket.destroy();
    }),
  );
  await fails(request({ url: server.url.replace("http", "https") }), "HTTP_REQUEST_FAILED");
  // The supported_groups extension, with X25519MLKEM768, X25519, P-256 and P-384.
  assert.match(hello.toString("hex"), /000a000a000811ec001d00170018/);
});

/** A TLS server whose connections end without close_notify: a relay drops them once the answer has passed. */
async function serveAbrupt(t, answer) {
  const relays = new Set();
  const respond = (socket) =>
    socket.write(answer, () => setTimeout(() => relays.forEach((relay) => void relay.end()), 100));
  const inner = await serveRaw(t, respond, { tls: identity() });
  const outer = await serveTcp(t, (socket) => {
    relays.add(socket);
    socket.pipe(net.connect(inner.port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  return outer.url.replace("http", "https");
}

test("a body that ends at the close needs no close_notify", async (t) => {
  const url = await serveAbrupt(t, "HTTP/1.1 200 OK\r\n\r\nwhole");
  assert.equal(bodyOf(await request({ url }, trusting)), "whole");
});

test("a body with a length or chunks that ends that way is still cut short", async (t) => {
  for (const rest of ["content-length: 9\r\n\r\nhalf", "transfer-encoding: chunked\r\n\r\n4\r\nhalf\r\n"]) {
    await fails(request({ url: await serveAbrupt(t, `HTTP/1.1 200 OK\r\n${rest}`) }, trusting), "HTTP_REQUEST_FAILED");
  }
});
