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
