"use strict";

const { call } = require("./call.cjs");

/** @type {typeof import("./types.d.ts").executeHttpRequest} */
function executeHttpRequest(params, options) {
  return call(params, options);
}

module.exports = { executeHttpRequest };
