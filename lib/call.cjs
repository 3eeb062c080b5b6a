"use strict";
// One call as a promise, with its signal, its progress and its questions.

const { Kind, answer, cancel, describeSettings, start } = require("./core.cjs");
const { failure, withCode } = require("./errors.cjs");
const { loadNative } = require("./loader.cjs");
const { marshalParams } = require("./marshal.cjs");

/** @import { Agent, AgentResult, HttpOptions, HttpParams } from "./types.d.ts" */

const ABORTED_TOO = "HTTP_ABORTED: the call was aborted, and";

/** @param {HttpOptions} options */
function checkOptions(options) {
  if (typeof options !== "object" || options === null)
    throw failure("HTTP_INVALID_PARAMS", "options must be an object");
  const { signal, onProgress } = options;
  if (signal !== undefined && typeof signal?.addEventListener !== "function") {
    throw failure("HTTP_INVALID_PARAMS", "signal must be an AbortSignal");
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw failure("HTTP_INVALID_PARAMS", "onProgress must be a function");
  }
  if (signal?.aborted) throw failure("HTTP_ABORTED", "the call was aborted. Nothing was sent");
}

/**
 * @param {HttpParams} params
 * @param {HttpOptions} [options]
 * @param {Agent} [agent]
 * @returns {Promise<AgentResult>}
 */
function call(params, options = {}, agent = undefined) {
  return new Promise((resolve, reject) => {
    checkOptions(options);
    const { signal, onProgress } = options;
    /** @type {{ error: unknown } | undefined} What a callback threw, which ends the call. */
    let thrown;
    /** @type {AbortController | undefined} */
    let ended;

    const abort = () => cancel(id);
    /** @param {() => unknown} callback */
    async function guarded(callback) {
      try {
        await callback();
      } catch (error) {
        thrown ??= { error };
        abort();
      }
    }

    const id = start(marshalParams(params), options, agent, (kind, text, json) => {
      if (kind === Kind.progress) {
        if (!thrown) guarded(() => onProgress?.(JSON.parse(json)));
      } else if (kind === Kind.question) {
        ended ??= new AbortController();
        const whenEnded = ended.signal;
        guarded(async () => answer(id, String(await agent?.approve?.(JSON.parse(json), whenEnded))));
      } else {
        signal?.removeEventListener("abort", abort);
        ended?.abort();
        if (kind === Kind.done) resolve(Object.assign({ text }, JSON.parse(json)));
        else if (thrown) reject(thrown.error);
        // The signal may have fired while a timeout was on its way here, and an abort wins.
        else reject(withCode(new Error(signal?.aborted ? text.replace(/^HTTP_TIMEOUT:/, ABORTED_TOO) : text)));
      }
    });
    signal?.addEventListener("abort", abort);
  });
}

/**
 * The file that the core would take `path` for.
 * @param {string} path
 * @param {string} cwd
 * @returns {string}
 */
const resolvePath = (path, cwd) => loadNative().addon.resolvePath(path, cwd);

module.exports = { call, describeSettings, resolvePath };
