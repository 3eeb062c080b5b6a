// impit, another Rust client behind napi, with one instance for all calls.

import { createRequire } from "node:module";
import { requestFor, save } from "./bodies.mjs";

/** @import { Job, Send } from "../types.d.ts" */

const require = createRequire(import.meta.url);

/** @type {(job: Job) => Send} */
export function load({ params: { insecure }, server }) {
  /** @type {typeof import("impit")} */
  const { Impit } = require("impit");
  // It offers HTTP/2 only when it imitates a browser.
  const browser = server === "http2" ? "chrome" : undefined;
  const client = new Impit({ browser, ignoreTlsErrors: insecure, timeout: 120_000 });
  return async (params) => {
    const response = await client.fetch(params.url, requestFor(params));
    const text = await (params.downloadPath ? save(response.body, params.downloadPath) : response.text());
    return { status: response.status, text, header: (name) => response.headers.get(name) };
  };
}
