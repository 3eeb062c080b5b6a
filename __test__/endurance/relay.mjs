// A relay in front of a real server, which breaks the bytes on their way to the client.
import net from "node:net";
import { noise, serveTcp, sleep } from "../support/index.mjs";

/** What each fault does to the client's socket, in place of sending `rest`. Only a drip lets the stream go on. */
export const wireFaults = {
  reset: (client) => client.resetAndDestroy(),
  stall: (client) => client.pause(),
  "half-close": (client) => client.end(),
  garbage: (client) => client.end(noise(16)),
  async drip(client, rest) {
    for (const byte of rest.subarray(0, 40)) {
      client.write(Buffer.from([byte]));
      await sleep(1);
    }
    client.write(rest.subarray(40));
  },
};

/**
 * `arm(offset)` strikes after that many more bytes from the server, and `strike()` strikes the newest connection at
 * once (a drip, at its next bytes). Either works one time; `struck` resolves with the client's socket.
 */
export async function serveRelay(t, port, fault, { onConnect } = {}) {
  let remaining = Infinity;
  let hasStruck = false;
  let newest;
  let announce;
  const struck = new Promise((resolve) => {
    announce = resolve;
  });

  async function strike({ client, origin } = newest, rest = undefined) {
    if (hasStruck) return;
    if (fault === "drip" && !rest) return arm(0);
    hasStruck = true;
    origin.pause();
    if (fault !== "drip") client.unpipe(origin).resume();
    await new Promise((resolve) => client.write("", resolve));
    announce(client);
    if (!client.destroyed) await wireFaults[fault](client, rest);
    if (fault === "drip") origin.resume();
  }

  const server = await serveTcp(t, (client) => {
    const origin = net.connect({ port, host: "127.0.0.1", noDelay: true }).on("error", () => client.destroy());
    const link = { client, origin };
    newest = link;
    client.setNoDelay().on("close", () => origin.destroy());
    client.pipe(origin);
    origin.on("end", () => client.end());
    origin.on("data", (chunk) => {
      if (hasStruck || chunk.length <= remaining) {
        remaining -= chunk.length;
        client.write(chunk);
      } else {
        client.write(chunk.subarray(0, remaining));
        strike(link, chunk.subarray(remaining));
      }
    });
    onConnect?.();
  });
  const arm = (offset) => {
    remaining = offset;
  };
  return Object.assign(server, { arm, strike, struck, hasStruck: () => hasStruck });
}
