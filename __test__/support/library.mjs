import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));

/** The public function. */
export const request = (...args) => require("../../lib/index.cjs").executeHttpRequest(...args);

/** The entry that an agent's adapter uses: `call(params, options, agent)`. */
export const agentCall = (...args) => require("../../lib/call.cjs").call(...args);

/** What a result's text holds before its first empty line. */
export const headOf = ({ text }) => text.split("\n\n", 1)[0];

/** What a result's text holds after its first empty line. */
export const bodyOf = (result) => result.text.slice(headOf(result).length + 2);

/** The lines between `Headers:` and the body. */
export function shownHeaders(result) {
  const lines = headOf(result).split("\n");
  return lines.slice(lines.findIndex((line) => line.startsWith("Headers")) + 1);
}

export const headerOf = ({ details }, name) => details.headers.find((header) => header.name === name)?.value;

/** Everything that a result holds or points to, as one string. */
export function everythingIn(result) {
  const { path, viewPath } = result.details.body;
  const files = [path, viewPath].filter(Boolean).map((file) => readFileSync(file, "latin1"));
  return [result.text, JSON.stringify(result), ...files].join("\n");
}
