// undici's request, tuned: one pool made in advance, wide HTTP/2 windows, and no signal, limit or formatting.

import { gunzipSync } from "node:zlib";
import { Pool } from "undici";
import { requestFor, save } from "./bodies.mjs";

/** @import { Job, Send } from "../types.d.ts" */

/** @type {(job: Job) => Send} */
export function load({ params: { url, insecure }, server }) {
  const { origin, pathname: path } = new URL(url);
  const http2 = { allowH2: server === "http2", initialWindowSize: 2 ** 24, connectionWindowSize: 2 ** 24 };
  const pool = new Pool(origin, { ...http2, connect: { rejectUnauthorized: !insecure } });
  return async (params) => {
    const highWaterMark = params.downloadPath ? 2 ** 20 : undefined;
    const { statusCode, headers, body } = await pool.request({ path, highWaterMark, ...requestFor(params) });
    let text;
    if (params.downloadPath) text = await save(body, params.downloadPath);
    else if (headers["content-encoding"]) text = gunzipSync(await body.bytes(), { chunkSize: 65_536 }).toString();
    else text = await body.text();
    return { status: statusCode, text, header: (name) => String(headers[name]) };
  };
}
