"use strict";

/**
 * @param {import("./types.d.ts").HttpErrorCode} code
 * @param {string} cause
 */
const failure = (code, cause) => withCode(new Error(`${code}: ${cause}`));

/**
 * The core's messages start with their code.
 * @param {Error} error
 */
function withCode(error) {
  const code = /^HTTP_[A-Z_]+(?=: )/.exec(error.message)?.[0];
  return code ? Object.assign(error, { code }) : error;
}

module.exports = { failure, withCode };
