// The cheapest ways that JavaScript has to send a file and to save one.

import { closeSync, createReadStream, openSync, statSync, writeSync } from "node:fs";

const BOUNDARY = "bench-boundary-7d1c";
const HEAD = Buffer.from(`--${BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="file.bin"\r\n\r\n`);
const TAIL = Buffer.from(`\r\n--${BOUNDARY}--\r\n`);

/** @param {string} path */
async function* parts(path) {
  yield HEAD;
  yield* createReadStream(path, { highWaterMark: 2 ** 20 });
  yield TAIL;
}

/**
 * The method, headers and body for a call, in the form that both undici and impit take.
 * @param {import("pi-http-native").HttpParams} params
 * @returns {{ method: "GET" | "POST", headers?: Record<string, string>, body?: any }}
 */
export function requestFor({ json, files }) {
  if (json !== undefined)
    return { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(json) };
  if (!files) return { method: "GET" };
  const length = String(HEAD.length + statSync(files.file).size + TAIL.length);
  const headers = { "content-type": `multipart/form-data; boundary=${BOUNDARY}`, "content-length": length };
  return { method: "POST", headers, body: parts(files.file) };
}

/**
 * Blocks the JS thread, which a tool must not, but is quicker than a write stream.
 * @param {AsyncIterable<Uint8Array>} body
 * @param {string} path
 */
export async function save(body, path) {
  const file = openSync(path, "w");
  for await (const chunk of body) writeSync(file, chunk);
  closeSync(file);
  return "";
}
