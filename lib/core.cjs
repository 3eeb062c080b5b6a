"use strict";
// This thread's one connection to the Rust core: starts calls, and hands each its events.

const { withCode } = require("./errors.cjs");
const { loadNative } = require("./loader.cjs");
const { marshalContext } = require("./marshal.cjs");

/** @import { Agent, HttpOptions } from "./types.d.ts" */
/** @typedef {(kind: number, text: string, json: string) => void} Listener */

/** Mirrors `Kind` in src/binding.rs. */
const Kind = { done: 0, failed: 1, progress: 2, question: 3 };

/** @type {Map<number, Listener>} */
const listeners = new Map();
/** @type {any} */
let core;
let lastContext = "";
let lastId = 0;

/** @type {(id: number, ...event: Parameters<Listener>) => void} */
function dispatch(id, kind, text, json) {
  const listener = listeners.get(id);
  if (kind <= Kind.failed && listeners.delete(id) && listeners.size === 0) core.keepAlive(false);
  listener?.(kind, text, json);
}

/**
 * The core, set up for the next call. Settings are parsed again only when they have changed.
 * @param {HttpOptions} options
 * @param {Agent | undefined} agent
 */
function configured(options, agent) {
  const { addon, helperPath } = loadNative();
  if (!core) {
    core = new addon.Core(dispatch);
    process.once("exit", () => core.exit(require("node:worker_threads").isMainThread));
  }
  const context = marshalContext(options, agent, helperPath);
  if (context !== lastContext) core.configure(context);
  lastContext = context;
  return core;
}

/**
 * @param {{ params: string, payload: string }} input
 * @param {HttpOptions} options
 * @param {Agent | undefined} agent
 * @param {Listener} listener
 */
function start({ params, payload }, options, agent, listener) {
  lastId = (lastId + 1) >>> 0;
  const id = lastId;
  try {
    configured(options, agent).start(id, params, payload, options.onProgress !== undefined);
  } catch (error) {
    throw withCode(/** @type {Error} */ (error));
  }
  if (listeners.size === 0) core.keepAlive(true);
  listeners.set(id, listener);
  return id;
}

/** @param {number} id */
const cancel = (id) => core.cancel(id);

/** @type {(id: number, answer: string) => void} */
const answer = (id, answer) => core.answer(id, answer);

/** @type {(options: HttpOptions, agent?: Agent) => string} */
function describeSettings(options, agent) {
  try {
    return configured(options, agent).describeSettings();
  } catch (error) {
    throw withCode(/** @type {Error} */ (error));
  }
}

module.exports = { Kind, answer, cancel, describeSettings, start };
