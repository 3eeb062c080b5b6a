// Loopback servers that record what they saw and close when the test ends. `t` is anything with an `after` method.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import tls from "node:tls";
import { identity } from "./certificates.mjs";
import { isWindows } from "./environment.mjs";
import { request } from "./library.mjs";
import { reply, routes } from "./replies.mjs";

/**
 * An HTTP/1.1 server. `handler` is `(req, res, seen)`, or an object of those by path, and runs once the body is in.
 * Each `seen` in `requests` has `method`, `url`, `headers`, `rawHeaders`, `httpVersion`, `body` (a Buffer) and `at`.
 * Options: `readBody: false` leaves the body to the handler; `host` or `socketPath` say where to listen.
 */
export function serve(t, handler, options = {}) {
  return serveRequests(t, http.createServer(serverOptions), "http", handler, options);
}

/** As `serve`, over TLS. `options.tls` replaces or adds to the certificate that the private CA issued. */
export function serveHttps(t, handler, options = {}) {
  const server = https.createServer({ ...serverOptions, ...identity(), ...options.tls });
  return serveRequests(t, server, "https", handler, options);
}

/** As `serveHttps`, speaking only HTTP/2. */
export function serveHttp2(t, handler, options = {}) {
  return serveRequests(t, http2.createSecureServer({ ...identity(), ...options.tls }), "https", handler, options);
}

/** A TCP server, or with `options.tls` a TLS one, that hands each connection to `onSocket`. */
export async function serveTcp(t, onSocket = () => {}, options = {}) {
  const accept = (socket) => onSocket(socket.on("error", () => {}));
  const server = options.tls ? tls.createServer(options.tls, accept) : net.createServer(accept);
  return listen(t, server, options.tls ? "https" : "http", options);
}

/**
 * Answers each request head with exact bytes and closes: `answer` is a Latin-1 string or a Buffer. Or it is
 * `(socket, head)`, which writes what it likes. `heads` holds the request heads as sent.
 */
export async function serveRaw(t, answer, options = {}) {
  const heads = [];
  const respond = typeof answer === "function" ? answer : (socket) => socket.end(answer, "latin1");
  const onSocket = (socket) => {
    let pending = "";
    socket.on("data", (chunk) => {
      pending += chunk.toString("latin1");
      const end = pending.indexOf("\r\n\r\n");
      if (end < 0) return;
      heads.push(pending.slice(0, end));
      pending = "";
      respond(socket, heads.at(-1));
    });
  };
  return Object.assign(await serveTcp(t, onSocket, options), { heads });
}

/** A server that `http://NAME/` reaches through `config.sockets`: a host that is not loopback, without DNS. */
export async function serveSocket(t, handler) {
  const name = `http-test-${randomUUID().slice(0, 8)}`;
  const socketPath = isWindows ? `\\\\.\\pipe\\${name}` : join(tmpdir(), `${name}.sock`);
  return Object.assign(await serve(t, handler, { socketPath }), { socketPath });
}

/** As `serve`, over each protocol: `[title, serve]`. */
export const protocols = [
  ["HTTP/1.1", serve],
  ["HTTPS", serveHttps],
  ["HTTP/2", serveHttp2],
];

/** A URL that refuses connections. Its port is the near end of a live connection, so no other server can take it. */
export async function refusingUrl(t) {
  const { port } = await serveTcp(t);
  const holder = net.connect({ port, host: "127.0.0.1", localAddress: "127.0.0.1" }).on("error", () => {});
  t.after(() => holder.destroy());
  await once(holder, "connect");
  return `http://127.0.0.1:${holder.localPort}`;
}

// Idle connections stay open, so that a closed one is always the client's doing.
const serverOptions = { keepAliveTimeout: 0, maxHeaderSize: 1 << 20 };

async function serveRequests(t, server, scheme, handler = reply("ok"), options = {}) {
  const respond = typeof handler === "function" ? handler : routes(handler);
  const requests = [];
  server.on("request", (req, res) => {
    const { method, url, headers, rawHeaders, httpVersion } = req;
    const seen = { method, url, headers, rawHeaders, httpVersion, at: performance.now() };
    requests.push(seen);
    req.on("error", () => {});
    res.on("error", () => {});
    if (options.readBody === false) return respond(req, res, seen);
    const chunks = [];
    req.on("data", (chunk) => chunks.push(chunk));
    req.on("end", () => respond(req, res, Object.assign(seen, { body: Buffer.concat(chunks) })));
  });
  return Object.assign(await listen(t, server, scheme, options), { requests });
}

async function listen(t, server, scheme, { host = "127.0.0.1", socketPath }) {
  const open = new Set();
  const state = { server, connections: 0, open };
  server.on("connection", (socket) => {
    state.connections++;
    open.add(socket);
    socket.on("error", () => {}).on("close", () => open.delete(socket));
  });
  t.after(() => {
    server.close();
    for (const socket of open) socket.destroy();
  });
  await once(server.listen(socketPath ?? { host, port: 0 }), "listening");
  const { port } = server.address();
  return Object.assign(state, {
    port,
    /** The origin, with no trailing slash. */
    url: `${scheme}://${net.isIPv6(host) ? `[${host}]` : host}:${port}`,
    /** The same server under another name, such as `a.localhost`. */
    named: (name) => `${scheme}://${name}:${port}`,
  });
}

/** Starts a server for one handler and makes one call to it. */
export const requestFrom = async (t, handler, params, options) =>
  request({ url: (await serve(t, handler)).url, ...params }, options);
