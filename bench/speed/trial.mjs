// Runs one contender on one piece of work in a fresh process, and checks that it really did that work.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { capture } from "../../scripts/shell.mjs";
import { generate, SECRET } from "./data.mjs";
import { tlsFixture } from "./servers.mjs";

/** @import { Contender, Job, Measures, Outcome, Work } from "./types.d.ts" */
/** @typedef {{ folder: string, servers: Awaited<ReturnType<typeof import("./servers.mjs").startServers>>, wrapper: string[] }} Bench */

const worker = fileURLToPath(new URL("worker.mjs", import.meta.url));
const caPath = tlsFixture("ca.pem");
const MULTIPART_OVERHEAD = 1024;

/** @type {(bench: Bench, work: Work, contender: Contender, cwd: string) => Job} */
function jobFor({ folder, servers }, work, contender, cwd) {
  const file = join(folder, work.file);
  if (!existsSync(file)) generate(work.file, file);
  const origin = servers.origin(work.server);
  const hops = work.redirects ? `/${"x".repeat(work.redirects)}` : "";
  // Loopback never goes through a proxy. nginx answers an absolute URL itself, so this name is never looked up.
  const params = { ...work.params, url: (work.viaProxy ? "http://origin.test" : origin) + work.path + hops };
  /** @type {NonNullable<Job["config"]>} */
  const config = {};
  if (work.kind === "download") params.downloadPath = join(cwd, "download");
  if (work.kind === "upload") params.files = { file };
  if (work.checksum) params.sha256 = capture("openssl", ["sha256", "-r", file]).slice(0, 64);
  if (work.viaProxy) config.proxy = origin;
  if (work.masked) {
    config.secrets = { BENCH_TOKEN: ["127.0.0.1"] };
    params.headers = { authorization: `Bearer \${BENCH_TOKEN}` };
  }
  if (work.allowlistSize) {
    const others = Array.from({ length: work.allowlistSize - 1 }, (_, index) => `*.service-${index}.test`);
    config.allow = [...others, "127.0.0.1"];
    writeFileSync(join(cwd, ".http-allowlist.json"), JSON.stringify({ allow: config.allow }));
  }
  return { ...work, file, params, config, contender, cwd, caPath };
}

/** @type {(job: Job, outcome: Outcome, requests: number) => void} */
function checkWork(job, { text, seen }, requests) {
  const [protocol, sentBytes] = seen.split(",");
  assert.equal(protocol, job.server === "http2" ? "HTTP/2.0" : "HTTP/1.1", "the protocol");
  if (job.kind === "upload") {
    const overhead = Number(sentBytes) - statSync(job.file).size;
    assert.ok(overhead > 0 && overhead < MULTIPART_OVERHEAD, `the sink received ${sentBytes} bytes`);
    return;
  }
  assert.equal(requests, (job.warmUp + job.calls) * (1 + (job.redirects ?? 0)), "requests that nginx counted");
  assert.equal(Number(sentBytes), JSON.stringify(job.params.json)?.length ?? 0, "the request body's length");
  if (job.params.downloadPath) {
    assert.equal(spawnSync("cmp", ["-s", job.file, job.params.downloadPath]).status, 0, "the downloaded file");
    return;
  }
  const served = readFileSync(job.file);
  const body = String(job.file.endsWith(".gz") ? gunzipSync(served) : served);
  if (job.masked) assert.ok(!text.includes(SECRET), "the secret shows");
  assert.ok(text.endsWith(job.masked ? String(body.split(SECRET).at(-1)) : body), "the body differs");
}

/** @type {(bench: Bench, work: Work, contender: Contender) => Promise<Measures>} */
export async function runTrial(bench, work, contender) {
  const cwd = mkdtempSync(join(bench.folder, "trial-"));
  const job = jobFor(bench, work, contender, cwd);
  const [jobPath, outcomePath] = [join(cwd, "job.json"), join(cwd, "outcome.json")];
  writeFileSync(jobPath, JSON.stringify(job));
  // No proxy or other setting of the user's reaches a contender. impit has no way to add a root, only to replace them.
  const trust = contender.adapter === "impit" ? { SSL_CERT_FILE: caPath } : { NODE_EXTRA_CA_CERTS: caPath };
  const env = { PATH: process.env.PATH, BENCH_TOKEN: SECRET, ...(job.params.url.startsWith("https") && trust) };

  const requestsBefore = await bench.servers.requestCount();
  const [program, ...args] = [...bench.wrapper, contender.program, worker, jobPath, outcomePath];
  const [code, signal] = await once(spawn(program, args, { env, stdio: "inherit", timeout: 300_000 }), "exit");
  assert.equal(signal ?? code, 0, "the process's exit");
  /** @type {Outcome} */
  const outcome = JSON.parse(readFileSync(outcomePath, "utf8"));
  checkWork(job, outcome, (await bench.servers.requestCount()) - requestsBefore);
  rmSync(cwd, { recursive: true });
  return outcome.measures;
}
