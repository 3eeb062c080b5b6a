// curl: one process makes all the calls, on kept connections. Calls with a gap between them get a process each.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../statistics.mjs";

/** @import { Job, Outcome } from "../types.d.ts" */

/**
 * @param {Job} job
 * @param {number} calls
 */
function runCurl({ params, cwd, caPath, concurrency, server }, calls) {
  const args = ["-q", "--no-progress-meter", "--fail", "--fail-early", "--compressed", "--cacert", caPath];
  args.push(server === "http2" ? "--http2" : "--http1.1", "--write-out", "%{stderr}%header{x-seen}\n");
  if (params.insecure) args.push("--insecure");
  if (params.json) args.push("--json", JSON.stringify(params.json));
  if (params.files) args.push("--form", `file=@"${params.files.file}"`, "--header", "Expect:");
  if (params.downloadPath) args.push("--output", params.downloadPath);
  if (concurrency) args.push("--parallel", "--parallel-immediate", "--parallel-max", String(concurrency));

  const [bodiesPath, reportPath] = [join(cwd, "curl.out"), join(cwd, "curl.err")];
  const outputs = [openSync(bodiesPath, "w"), openSync(reportPath, "w")];
  const start = performance.now();
  const { status, error } = spawnSync("time", ["-f", "%U %S %M", "curl", ...args, `${params.url}?[1-${calls}]`], {
    stdio: ["ignore", ...outputs],
  });
  const wall = performance.now() - start;
  for (const output of outputs) closeSync(output);
  assert.ifError(error);
  const report = readFileSync(reportPath, "utf8").trimEnd().split("\n");
  assert.equal(status, 0, report.join("\n"));

  const [user, system, peakKiB] = String(report.at(-1)).split(" ").map(Number);
  const bodies = readFileSync(bodiesPath);
  const text = bodies.subarray(-bodies.length / calls).toString();
  // GNU time counts in steps of 10 ms, which says nothing about a short process.
  const cpu = wall < 100 ? undefined : ((user + system) * 1000) / calls;
  return { measures: { wall: wall / calls, cpu, peakMiB: peakKiB / 1024 }, text, seen: report[0] };
}

/** @type {(job: Job) => Promise<Outcome>} */
export async function measure(job) {
  if (job.params.downloadPath) {
    runCurl(job, job.warmUp);
    rmSync(job.params.downloadPath);
    return runCurl(job, job.calls);
  }
  // With no JIT to warm, the warm-up calls are timed too: they spread the cost of starting.
  if (!job.gapMs) return runCurl(job, job.warmUp + job.calls);
  runCurl(job, job.warmUp);
  const outcomes = [];
  for (let call = 0; call < job.calls; call++) {
    await sleep(job.gapMs);
    outcomes.push(runCurl(job, 1));
  }
  const wall = median(outcomes.map(({ measures }) => measures.wall));
  return { ...outcomes[0], measures: { ...outcomes[0].measures, wall } };
}
