import assert from "node:assert/strict";

/** The parts of a request that a server saw: each one's `disposition`, `type` and `content`. Checks the framing. */
export function partsOf({ headers, body }) {
  const [, boundary] = /boundary="?([^";]+)/.exec(headers["content-type"]);
  const [preamble, ...parts] = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`);
  assert.equal(preamble, "");
  assert.equal(parts.pop(), "--\r\n");
  return parts.map((part) => {
    const end = part.indexOf("\r\n\r\n");
    const head = Buffer.from(part.slice(0, end), "latin1").toString();
    const field = (name) => new RegExp(`\r\n${name}: (.*)`, "i").exec(head)?.[1];
    return {
      disposition: field("content-disposition"),
      type: field("content-type"),
      content: Buffer.from(part.slice(end + 4), "latin1"),
    };
  });
}
