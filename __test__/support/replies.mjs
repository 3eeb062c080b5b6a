// Handlers for `serve`.
import { sleep } from "./waiting.mjs";

/** Answers with a body, its length and exactly these other headers. */
export const reply =
  (body = "", headers = {}, status = 200) =>
  (_req, res) => {
    res.writeHead(status, { "content-length": Buffer.byteLength(body), ...headers });
    res.end(Buffer.from(body));
  };

export const typed = (type, body, status = 200) => reply(body, { "content-type": type }, status);

export const json = (value, status = 200) => typed("application/json", JSON.stringify(value), status);

export const status = (code, headers = {}) => reply(`status ${code}`, headers, code);

export const redirect = (code, location, headers = {}) => reply("", { location, ...headers }, code);

/** Never answers. */
export const silence = () => {};

/** Picks a handler by the path without its query. */
export const routes = (table) => (req, res, seen) => (table[req.url.split("?")[0]] ?? status(404))(req, res, seen);

/** Uses each handler once, and the last one from then on. */
export function inTurn(...handlers) {
  let turn = 0;
  return (req, res, seen) => handlers[Math.min(turn++, handlers.length - 1)](req, res, seen);
}

/** Sends each piece by itself, with no length. */
export const drip =
  (pieces, headers = {}, gapMs = 5) =>
  async (_req, res) => {
    res.writeHead(200, headers);
    for (const piece of pieces) {
      res.write(piece);
      await sleep(gapMs);
    }
    res.end();
  };

/** Sends the start of a body with no length, and stays open. */
export const staysOpen =
  (start, headers = {}) =>
  (_req, res) => {
    res.writeHead(200, headers);
    res.write(start);
  };

/** Declares the whole body, sends its first half, and goes quiet. */
export const stallsHalfway = (body, headers = {}) =>
  staysOpen(body.slice(0, body.length / 2), { "content-length": body.length, ...headers });

/** Declares the whole body, sends its first half, and closes. */
export const dropsHalfway =
  (body, headers = {}) =>
  (req, res) => {
    res.writeHead(200, { "content-length": body.length, ...headers });
    res.write(body.slice(0, body.length / 2), () => req.socket.end());
  };

/** Closes the connection without an answer. */
export const hangUp = (req) => req.socket.destroy();

/** Sends `piece` again and again, as fast as the client reads, up to `limit` bytes. `seen.sent` counts them. */
export const floods =
  (piece, headers = {}, limit = 1 << 30) =>
  (_req, res, seen) => {
    res.writeHead(200, headers);
    seen.sent = 0;
    const pump = () => {
      while (!res.destroyed && seen.sent < limit) {
        seen.sent += piece.length;
        if (!res.write(piece)) return res.once("drain", pump);
      }
      res.end();
    };
    pump();
  };

/** Answers `Range: bytes=N-` with a 206, and any other request with the whole body. */
export const ranged =
  (body, headers = {}) =>
  (req, res) => {
    const start = /^bytes=(\d+)-$/.exec(req.headers.range)?.[1];
    if (start === undefined) return reply(body, headers)(req, res);
    const range = `bytes ${start}-${body.length - 1}/${body.length}`;
    reply(body.slice(Number(start)), { "content-range": range, ...headers }, 206)(req, res);
  };

/** Holds every request until `release()`, then answers with `handler`. */
export function held(handler) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return Object.assign((...args) => released.then(() => handler(...args)), { release });
}

/** Redirects to the `to` of the query, if there is one. */
export const redirectsOnRequest = (req, res) => {
  const to = new URL(req.url, "http://base.test").searchParams.get("to");
  (to ? redirect(307, to) : reply("ok"))(req, res);
};
