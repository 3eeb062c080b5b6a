// This library, through its public function.

import { createRequire } from "node:module";

/** @import { Job, Send } from "../types.d.ts" */

const require = createRequire(import.meta.url);

/** @type {(job: Job) => Send} */
export function load({ contender, cwd, config }) {
  /** @type {typeof import("pi-http-native")} */
  const { executeHttpRequest } = require(`${contender.root}/lib/index.cjs`);
  // Pi gives every call a signal.
  const options = { cwd, config, signal: new AbortController().signal };
  return async (params) => {
    const { text, details } = await executeHttpRequest(params, options);
    return {
      status: details.status,
      text,
      header: (wanted) => details.headers.find(({ name }) => name === wanted)?.value,
    };
  };
}
