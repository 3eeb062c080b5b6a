"use strict";
// Writes a call's arguments as the strings that the core reads. It refuses only what JSON would lose on the way.

const { isAbsolute, resolve } = require("node:path");
const { failure } = require("./errors.cjs");

/** @import { Agent, HttpErrorCode, HttpOptions, HttpParams } from "./types.d.ts" */

const VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]
  .flatMap((name) => [name, name.toUpperCase()])
  .concat("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE");

/**
 * A Headers, Map or URLSearchParams would be written as `{}`.
 * @param {unknown} value
 * @param {string} name
 * @param {HttpErrorCode} code
 */
function requirePlain(value, name, code) {
  if (Object.prototype.toString.call(value) !== "[object Object]")
    throw failure(code, `${name} must be a plain object`);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {HttpErrorCode} code
 */
function stringify(value, name, code) {
  try {
    const json = JSON.stringify(value);
    if (json === undefined) throw new Error(`it is a ${typeof value}`);
    return json;
  } catch (error) {
    throw failure(code, `${name} cannot be written as JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * Half a surrogate pair becomes U+FFFD, as in `fetch`.
 * @param {string} json
 */
function wellFormed(json) {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|(ud[89a-f]..))/g, (written, half) => (half ? "\uFFFD" : written));
}

/**
 * The text of `body` or `json` travels apart from the rest, unescaped.
 * @param {HttpParams} params
 */
function marshalParams(params) {
  requirePlain(params, "the parameters", "HTTP_INVALID_PARAMS");
  const { body, json, headers, form, files } = params;
  if (headers !== undefined) requirePlain(headers, "headers", "HTTP_INVALID_PARAMS");
  if (form !== undefined) requirePlain(form, "form", "HTTP_INVALID_PARAMS");
  if (files !== undefined) requirePlain(files, "files", "HTTP_INVALID_PARAMS");

  let rest = params;
  let payload = "";
  if (json !== undefined) {
    rest = { ...rest, json: true };
    payload = stringify(json, "json", "HTTP_INVALID_PARAMS");
  }
  if (typeof body === "string") {
    rest = { ...rest, body: "" };
    payload = body;
  }
  return { params: wellFormed(stringify(rest, "a parameter", "HTTP_INVALID_PARAMS")), payload };
}

/** The last context, and what it was made from. */
let last = { context: "", cwd: "", base: "", configJson: "", agentJson: "", values: /** @type {unknown[]} */ ([]) };

/**
 * The same string again while nothing has changed. The environment is read here because under Bun a change to
 * `process.env` never reaches native code.
 * @param {HttpOptions} options
 * @param {Agent | undefined} agent
 * @param {string} helper
 */
function marshalContext({ cwd = ".", config }, agent, helper) {
  if (config !== undefined) requirePlain(config, "the configuration", "HTTP_CONFIG_ERROR");
  if (typeof cwd !== "string") throw failure("HTTP_INVALID_PARAMS", "cwd must be a string");
  const names = config?.secrets ? VARIABLES.concat(Object.keys(config.secrets)) : VARIABLES;
  const { env } = process;
  const base = isAbsolute(cwd) ? "" : process.cwd();
  const configJson = config ? stringify(config, "the configuration", "HTTP_CONFIG_ERROR") : "{}";
  const agentJson = agent ? JSON.stringify({ ...agent, canApprove: agent.approve !== undefined }) : "{}";

  let isSame = cwd === last.cwd && base === last.base && configJson === last.configJson && agentJson === last.agentJson;
  for (let index = 0; isSame && index < names.length; index++) isSame = env[names[index]] === last.values[index];
  if (isSame) return last.context;

  const values = names.map((name) => env[name]);
  const set = names.map((name, index) => [name, values[index]]).filter(([, value]) => typeof value === "string");
  const surroundings = JSON.stringify({ cwd: resolve(cwd), helper, env: Object.fromEntries(set) });
  const context = `${surroundings.slice(0, -1)},"config":${configJson},"agent":${agentJson}}`;
  last = { context, cwd, base, configJson, agentJson, values };
  return context;
}

module.exports = { marshalContext, marshalParams };
