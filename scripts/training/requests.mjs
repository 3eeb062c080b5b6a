// Work for the addon, against servers on loopback.

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { root } from "../shell.mjs";
import { inScript, lockFile, manual, page } from "./bodies.mjs";

/** @import { AddressInfo } from "node:net" */
/** @import { HttpConfig, HttpParams } from "pi-http-native" */

const fixture = (/** @type {string} */ name) => join(root, "fixtures/tls", name);
const file = randomBytes(16 << 20);
const JSON_TYPE = { "content-type": "application/json; charset=utf-8" };
const TEXT_TYPE = { "content-type": "text/plain" };

/** @type {Record<string, [status: number, headers: Record<string, string>, body: string | Buffer]>} */
const ANSWERS = {
  item: [200, { ...JSON_TYPE, etag: 'W/"1"', vary: "Accept", "x-ratelimit-remaining": "59" }, '{"name":"é","ok":true}'],
  status: [200, JSON_TYPE, '{"status":"up"}'],
  missing: [404, TEXT_TYPE, "Not found"],
  moved: [302, { location: "/item", "set-cookie": "visit=1; Path=/" }, ""],
  ascii: [200, JSON_TYPE, lockFile.slice(0, 40_000)],
  prose: [200, TEXT_TYPE, manual],
  cyrillic: [200, TEXT_TYPE, inScript(0x430)],
  kana: [200, TEXT_TYPE, inScript(0x3042)],
  legacy: [200, { "content-type": "text/plain; charset=windows-1252" }, Buffer.from(manual, "latin1")],
  gzip: [200, { ...TEXT_TYPE, "content-encoding": "gzip" }, gzipSync(manual)],
  br: [200, { ...TEXT_TYPE, "content-encoding": "br" }, brotliCompressSync(manual)],
  page: [200, { "content-type": "text/html" }, page],
  json: [200, JSON_TYPE, lockFile],
  file: [200, { "content-type": "application/octet-stream" }, file],
};

/** @type {(request: http.IncomingMessage | http2.Http2ServerRequest, response: any) => void} */
function answer(request, response) {
  const [status, headers, body] = ANSWERS[String(request.url).split(/[/?]/)[1]];
  // As from most servers, what is compressed comes in chunks.
  const length = headers["content-encoding"] ? {} : { "content-length": Buffer.byteLength(body) };
  request.resume().on("end", () => response.writeHead(status, { ...headers, ...length }).end(body));
}

async function startServers() {
  const identity = { cert: readFileSync(fixture("server.pem")), key: readFileSync(fixture("server.key")) };
  const servers = [
    http.createServer(answer),
    https.createServer(identity, answer),
    http2.createSecureServer({ ...identity, maxSessionMemory: 1000 }, answer),
  ];
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  const ports = servers.map((server) => /** @type {AddressInfo} */ (server.address()).port);
  return [`http://127.0.0.1:${ports[0]}`, `https://127.0.0.1:${ports[1]}`, `https://localhost:${ports[2]}`];
}

/** @param {string} folder */
export async function trainRequests(folder) {
  /** @type {typeof import("../../lib/call.cjs")} */
  const { call } = createRequire(import.meta.url)(join(folder, "lib/call.cjs"));
  const cwd = mkdtempSync(join(tmpdir(), "training-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "upload.bin"), file);
  process.env.TRAINING_TOKEN = "training/token+0123456789";
  const hosts = ["localhost", "127.0.0.1"];
  const tool = { textLimit: { bytes: 51_200, lines: 2000 } };

  /** @type {[path: string, times: number, params?: Partial<HttpParams>][]} */
  const work = [
    ["item?page=2", 400],
    ["status", 400],
    [
      "item",
      200,
      { json: { title: "A title", tags: [1, 2] }, headers: { authorization: `Bearer \${TRAINING_TOKEN}` } },
    ],
    ["item", 40, { method: "PUT", form: { a: "b c" }, timeoutMs: 60_000, retries: 1 }],
    ["missing", 40],
    ["moved", 80],
    ...["ascii", "prose", "cyrillic", "kana", "legacy", "gzip", "br"].map(
      (path) => /** @type {[string, number]} */ ([path, 24]),
    ),
    ["page", 8],
    ["json", 8],
    ["json", 8, { jq: ".name" }],
    ["file", 4, { maxBytes: 30_000 }],
    ["prose", 8, { downloadPath: "small", overwrite: true }],
    ["file", 1, { downloadPath: "large", overwrite: true, sha256: createHash("sha256").update(file).digest("hex") }],
    ["status", 1, { files: { file: "upload.bin" } }],
  ];

  /** @type {(origin: string, config: HttpConfig, agent: typeof tool | undefined, atOnce: number) => Promise<void>} */
  async function runAll(origin, config, agent, atOnce) {
    for (const [path, times, params] of work) {
      let left = times;
      const lane = async () => {
        while (left-- > 0) {
          const options = { cwd, config: { ...config, ca: [fixture("ca.pem")] } };
          const { details } = await call({ ...params, url: `${origin}/${path}` }, options, agent);
          assert.equal(details.status, path === "missing" ? 404 : 200);
        }
      };
      await Promise.all(Array.from({ length: params?.downloadPath ? 1 : atOnce }, lane));
    }
  }

  const origins = await startServers();
  for (const origin of origins) for (const atOnce of [1, 16]) await runAll(origin, {}, undefined, atOnce);
  writeFileSync(join(cwd, ".http-allowlist.json"), JSON.stringify({ allow: [...hosts, "*.example.com"] }));
  for (const origin of origins) {
    await runAll(origin, { format: "readable", allow: hosts, secrets: { TRAINING_TOKEN: hosts } }, tool, 2);
  }
}
