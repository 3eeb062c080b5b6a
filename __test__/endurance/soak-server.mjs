// The soak's servers, in a process of their own so that their memory is not counted. Prints its URLs as a JSON line.
import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { hangUp, noise, protocols, redirect, reply, scoped, silence, status } from "../support/index.mjs";

const document = JSON.stringify({ text: "日本語 and more ".repeat(500), last: "end" });
const waiting = [];

const handlers = {
  "/echo": (_req, res, { body }) => res.end(body),
  "/length": (_req, res, { body }) => res.end(`${body.length}`),
  "/gzip": reply(gzipSync(document), { "content-encoding": "gzip", "content-type": "application/json" }),
  "/moved": redirect(307, "/echo", { "set-cookie": "a=b" }),
  "/file": reply(noise(100_000)),
  "/busy": status(503),
  "/never": silence,
  "/broken": hangUp,
  // Answers only once 1,000 requests are open together.
  "/crowd": (_req, res) => {
    if (waiting.push(res) === 1000) for (const each of waiting.splice(0)) each.end("together");
  },
};

await scoped(async (t) => {
  const servers = await Promise.all(protocols.map(([, start]) => start(t, handlers)));
  const forget = setInterval(() => {
    for (const { requests } of servers) requests.length = 0;
  }, 100);
  t.after(() => clearInterval(forget));
  console.log(JSON.stringify(servers.map(({ url }) => url)));
  await once(process.stdin.resume(), "end");
});
