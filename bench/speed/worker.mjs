// One contender does one job in this process, on Node or on Bun, and writes the outcome to a file.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./statistics.mjs";

/** @import { Job, Outcome, Reply, Send } from "./types.d.ts" */

const LOADED_BY_PI = ["undici", "node:crypto", "node:fs/promises", "node:module", "node:stream/promises", "node:zlib"];

/** @type {Job} */
const job = JSON.parse(readFileSync(process.argv[2], "utf8"));

/** From /proc, because `resourceUsage().maxRSS` starts at the parent's. @param {"VmRSS" | "VmHWM"} field */
const memoryMiB = (field) =>
  Number.parseInt(readFileSync("/proc/self/status", "utf8").split(`${field}:`)[1], 10) / 1024;

function clocks() {
  const milliseconds = (/** @type {NodeJS.CpuUsage} */ { user, system }) => (user + system) / 1000;
  const cpu = milliseconds(process.cpuUsage());
  return { cpu, jsThread: milliseconds(/** @type {any} */ (process).threadCpuUsage()), wall: performance.now() };
}

let downloads = 0;
/** A new file each time: replacing one costs a sync. @param {number} index */
const downloadPath = (index) => `${job.params.downloadPath}${index || ""}`;
/** @type {Reply} */
let last;

/** @param {Send} send */
async function call(send) {
  const { params } = job;
  const reply = await send(params.downloadPath ? { ...params, downloadPath: downloadPath(downloads++) } : params);
  if (reply.status !== 200) throw new Error(`Status ${reply.status}: ${reply.text}`);
  last = reply;
}

/** @type {(send: Send, count: number) => Promise<unknown>} */
function backToBack(send, count) {
  let left = count;
  const lane = async () => {
    while (left-- > 0) await call(send);
  };
  return Promise.all(Array.from({ length: job.concurrency ?? 1 }, lane));
}

/** Gives the median time of a call. @type {(send: Send, gapMs: number) => Promise<number>} */
async function spacedOut(send, gapMs) {
  const times = [];
  while (times.length < job.calls) {
    await sleep(gapMs);
    const start = performance.now();
    await call(send);
    times.push(performance.now() - start);
  }
  return median(times);
}

/**
 * A virtual machine may hand idle memory back to its host, and whoever fills the page cache next pays several times
 * a download's own cost to get it again. Deleting a first file leaves the timed one that memory.
 * @param {Send} send
 */
async function warmUp(send) {
  await backToBack(send, job.warmUp);
  while (downloads > 0) rmSync(downloadPath(--downloads));
}

const importAdapter = () => import(`./contenders/${job.contender.adapter}.mjs`);
/** @returns {Promise<Send>} */
const load = async () => (await importAdapter()).load(job);

/** @returns {Promise<Outcome>} */
async function measure() {
  // Pi has loaded these before any tool's first call.
  if (job.cold) for (const name of LOADED_BY_PI) await import(name);
  // The TypeScript design's file is the layer itself, so its load is timed. The others' only call a library.
  if (job.contender.adapter !== "typescript") await importAdapter();
  let send = job.cold ? undefined : await load();
  if (send) await warmUp(send);

  const residentMiB = memoryMiB("VmRSS");
  const before = clocks();
  send ??= await load();
  const latency = job.gapMs ? await spacedOut(send, job.gapMs) : void (await backToBack(send, job.calls));
  const after = clocks();
  const peakMiB = memoryMiB("VmHWM");

  const each = (/** @type {keyof typeof before} */ clock) => (after[clock] - before[clock]) / job.calls;
  const times = { wall: latency ?? each("wall"), cpu: each("cpu"), jsThread: each("jsThread") };
  const measures = { ...times, peakMiB, addedMiB: peakMiB - residentMiB };
  return { measures, text: last.text, seen: String(last.header("x-seen")) };
}

const outcome = job.contender.adapter === "curl" ? (await importAdapter()).measure(job) : measure();
writeFileSync(process.argv[3], JSON.stringify(await outcome));
process.exit();
