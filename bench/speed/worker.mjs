// One contender does one job in this process, on Node or on Bun, and writes the outcome to a file.

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./statistics.mjs";

/** @import { Job, Outcome, Reply, Send } from "./types.d.ts" */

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

let callCount = 0;
/** @type {Reply} */
let last;

/** @param {Send} send */
async function call(send) {
  const { params } = job;
  // A new file each time: replacing one costs a sync.
  const reply = await send(
    params.downloadPath ? { ...params, downloadPath: params.downloadPath + (callCount++ || "") } : params,
  );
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

/** @type {(load: (job: Job) => Send) => Promise<Outcome>} */
async function measure(load) {
  if (job.cold) await import("undici");
  let send = job.cold ? undefined : load(job);
  if (send) await backToBack(send, job.warmUp);

  const residentMiB = memoryMiB("VmRSS");
  const before = clocks();
  send ??= load(job);
  const latency = job.gapMs ? await spacedOut(send, job.gapMs) : void (await backToBack(send, job.calls));
  const after = clocks();
  const peakMiB = memoryMiB("VmHWM");

  const each = (/** @type {keyof typeof before} */ clock) => (after[clock] - before[clock]) / job.calls;
  const times = { wall: latency ?? each("wall"), cpu: each("cpu"), jsThread: each("jsThread") };
  const measures = { ...times, peakMiB, addedMiB: peakMiB - residentMiB };
  return { measures, text: last.text, seen: String(last.header("x-seen")) };
}

const adapter = await import(`./contenders/${job.contender.adapter}.mjs`);
writeFileSync(process.argv[3], JSON.stringify(await (adapter.measure?.(job) ?? measure(adapter.load))));
process.exit();
