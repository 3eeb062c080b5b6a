// npm start [URL]: builds, then makes one real request, to a small local server when no URL is given.

import { once } from "node:events";
import { createServer } from "node:http";
import { executeHttpRequest } from "../lib/index.cjs";
import { installAndBuild } from "./setup.mjs";
import { fail } from "./shell.mjs";

async function serveGreeting() {
  const server = createServer((request, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ hello: request.headers["user-agent"] }));
  });
  await once(server.unref().listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}/hello`;
}

installAndBuild();
try {
  const { text } = await executeHttpRequest({ url: process.argv[2] ?? (await serveGreeting()), format: "readable" });
  // A server's escape sequences must not drive the terminal.
  console.log(text.replace(/\r(?=\n)/g, "").replace(/[^\P{Cc}\n\t]/gu, "\uFFFD"));
} catch (error) {
  fail(/** @type {Error} */ (error).message);
}
