// The TypeScript design that this library replaces, written from its description: undici's fetch behind the same
// parameters and result. Under Bun, "undici" is Bun's own fetch.

import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, readFile, rename } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Agent, FormData, fetch } from "undici";

/** @import { Job, Send } from "../types.d.ts" */
/** @import { HttpParams } from "pi-http-native" */
/** @typedef {import("node:stream/web").ReadableStream<Uint8Array>} Body */

/** @param {HttpParams} params */
async function requestBody({ json, files }) {
  if (json !== undefined)
    return { method: "POST", body: JSON.stringify(json), headers: { "content-type": "application/json" } };
  if (!files) return {};
  const body = new FormData();
  for (const [field, path] of Object.entries(files))
    body.append(field, new Blob([await readFile(path)]), basename(path));
  return { method: "POST", body };
}

/**
 * @param {Body} body
 * @param {number} maxBytes
 */
async function readBounded(body, maxBytes) {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) break;
  }
  return new TextDecoder().decode(Buffer.concat(chunks, Math.min(bytes, maxBytes)));
}

/**
 * @param {Body} body
 * @param {string} path
 */
async function save(body, path) {
  await mkdir(dirname(path), { recursive: true });
  const temporary = `${path}.${randomUUID()}`;
  await pipeline(Readable.fromWeb(body), createWriteStream(temporary, { flags: "wx" }));
  await rename(temporary, path);
  return "";
}

/** @type {(job: Job) => Send} */
export function load({ server }) {
  const caller = new AbortController();
  // The design itself stays on HTTP/1.1; `protocol` and `tls` are how Bun takes these two options.
  const http2 = server === "http2" && { dispatcher: new Agent({ allowH2: true }), protocol: "http2" };
  return async (params) => {
    const tls = { rejectUnauthorized: false };
    const insecure = params.insecure ? { dispatcher: new Agent({ connect: tls }), tls } : undefined;
    const signal = AbortSignal.any([caller.signal, AbortSignal.timeout(params.timeoutMs ?? 120_000)]);
    const response = await fetch(params.url, { ...(await requestBody(params)), ...http2, ...insecure, signal });
    const stream = /** @type {Body} */ (response.body);
    const body = await (params.downloadPath ? save(stream, params.downloadPath) : readBounded(stream, 51_200));
    await insecure?.dispatcher.close?.();

    const headers = [...response.headers].map(([name, value]) => ({ name, value }));
    const lines = headers.map(({ name, value }) => `${name}: ${value}`).join("\n");
    const text = `HTTP ${response.status} ${response.statusText}\nURL: ${response.url}\nHeaders:\n${lines}\n\n${body}`;
    return { status: response.status, text, header: (name) => response.headers.get(name) };
  };
}
