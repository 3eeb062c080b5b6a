"use strict";
// Writes a call's arguments as the strings that the core reads. It refuses only what JSON would lose on the way.

const { homedir } = require("node:os");
const { resolve } = require("node:path");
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
const wellFormed = (json) => json.replace(/\\(?:\\|(ud[89a-f]..))/g, (written, half) => (half ? "\uFFFD" : written));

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

  let [rest, payload] = [params, ""];
  if (json !== undefined) [rest, payload] = [{ ...rest, json: true }, stringify(json, "json", "HTTP_INVALID_PARAMS")];
  if (typeof body === "string") [rest, payload] = [{ ...rest, body: "" }, body];
  return { params: wellFormed(stringify(rest, "a parameter", "HTTP_INVALID_PARAMS")), payload };
}

/**
 * The environment is read here because under Bun a change to `process.env` never reaches native code.
 * @param {HttpOptions} options
 * @param {Agent | undefined} agent
 * @param {string} helper
 */
function marshalContext({ cwd, config = {} }, agent, helper) {
  requirePlain(config, "the configuration", "HTTP_CONFIG_ERROR");
  if (cwd !== undefined && typeof cwd !== "string") throw failure("HTTP_INVALID_PARAMS", "cwd must be a string");
  /** @type {Record<string, string>} */
  const env = {};
  for (const name of config.secrets ? VARIABLES.concat(Object.keys(config.secrets)) : VARIABLES) {
    const value = process.env[name];
    if (typeof value === "string") env[name] = value;
  }
  const context = {
    cwd: cwd === undefined ? process.cwd() : resolve(cwd),
    home: homedir(),
    helper,
    config,
    env,
    agent: agent ? { ...agent, canApprove: agent.approve !== undefined } : {},
  };
  return stringify(context, "the configuration", "HTTP_CONFIG_ERROR");
}

module.exports = { marshalContext, marshalParams };
