// Reads one upload a connection and answers with the count of its bytes, at as little cost as Node allows.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, Socket } from "node:net";
import { createServer as createSecureServer } from "node:tls";

/**
 * Gives the function that takes each piece of a request.
 * @param {(response: string) => void} answer
 * @returns {(length: number, piece: Buffer) => void}
 */
function counter(answer) {
  let declared = -1;
  let received = 0;
  return (length, piece) => {
    received += length;
    if (declared < 0) {
      const head = piece.toString("latin1", 0, piece.indexOf("\r\n\r\n") + 4);
      declared = Number(/^content-length: (\d+)/im.exec(head)?.[1] ?? 0);
      received -= head.length;
    }
    if (received < declared) return;
    answer(`HTTP/1.1 200 OK\r\nconnection: close\r\nx-seen: HTTP/1.1,${received}\r\ncontent-length: 0\r\n\r\n`);
  };
}

const buffer = Buffer.allocUnsafe(2 ** 20);
const plain = createServer({ pauseOnConnect: true }, (/** @type {any} */ accepted) => {
  // A server's own socket cannot take `onread`, and allocates for every read.
  const onread = { buffer, callback: counter((response) => socket.end(response)) };
  const socket = new Socket(/** @type {{}} */ ({ handle: accepted._handle, onread })).on("error", () => {});
});

const [cert, key] = process.argv.slice(2).map((path) => readFileSync(path));
const secure = createSecureServer({ cert, key }, (socket) => {
  const count = counter((response) => socket.end(response));
  socket.on("data", (piece) => count(piece.length, piece)).on("error", () => {});
});

/** @param {import("node:net").Server} server */
async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

process.on("disconnect", () => process.exit());
process.send?.({ sink: await listen(plain), secureSink: await listen(secure) });
