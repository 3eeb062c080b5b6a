// npm run bench: the speed benchmark. docs/performance.md gives its method.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { pinned } from "../scripts/runtimes.mjs";
import { fail, root } from "../scripts/shell.mjs";
import { rewritePage } from "./speed/page.mjs";
import { tables } from "./speed/report.mjs";
import { startServers } from "./speed/servers.mjs";
import { runTrial } from "./speed/trial.mjs";
import { WORKLOADS } from "./speed/workloads.mjs";

/** @import { Contender, Result, Work, Workload } from "./speed/types.d.ts" */

const [node, bun] = [pinned("node"), pinned("bun")];
/** @type {Contender[]} */
const CONTENDERS = [
  { id: "native", title: "Ours on Node", program: node, adapter: "native", root },
  { id: "native-bun", title: "Ours on Bun", program: bun, adapter: "native", root },
  { id: "typescript", title: "TypeScript design on Node", program: node, adapter: "typescript" },
  { id: "typescript-bun", title: "TypeScript design on Bun", program: bun, adapter: "typescript" },
  { id: "undici", title: "undici.request", program: node, adapter: "undici" },
  { id: "impit", title: "impit", program: node, adapter: "impit" },
  { id: "curl", title: "curl", program: node, adapter: "curl" },
];

/** @type {Contender} */
const TOOL = { id: "tool", title: "The tool in Pi", program: node, adapter: "tool", root };

const USAGE = `npm run bench -- [OPTIONS] [WORKLOAD...]

A workload is one of these, or the words that several start with, such as "download". Default: all.
  ${WORKLOADS.map(({ id }) => id).join(" ")}

-c, --contenders A,B  Some of: ${CONTENDERS.map(({ id }) => id).join(", ")}
-r, --rounds N        Default: 3 to 15, by workload
    --against DIR     Add the library as built in another checkout
    --wrap COMMAND    Run each process under a command, such as "perf record -g -o /tmp/perf.data"
    --json FILE       Save every round's measures
    --write           After a full run, rewrite the figures and the chart in docs/`;

function readArguments() {
  const text = /** @type {const} */ ({ type: "string" });
  const flag = /** @type {const} */ ({ type: "boolean" });
  const options = {
    contenders: { ...text, short: "c" },
    rounds: { ...text, short: "r" },
    against: text,
    wrap: text,
    json: text,
    write: flag,
    help: flag,
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return fail(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
  }
}

/**
 * @template {{ id: string }} T
 * @param {T[]} all
 * @param {string[]} names
 * @param {(id: string, name: string) => boolean} matches
 */
function pick(all, names, matches) {
  const unknown = names.find((name) => !all.some(({ id }) => matches(id, name)));
  if (unknown !== undefined) fail(`Nothing is called "${unknown}".\n\n${USAGE}`);
  return all.filter(({ id }) => names.length === 0 || names.some((name) => matches(id, name)));
}

/** @type {(workload: Workload, contenders: Contender[]) => { label: string, work: Work, contender: Contender }[]} */
function trialsOf({ work, feature, targets }, contenders) {
  if (feature) {
    const [contender] = CONTENDERS;
    return [
      { label: "off", work, contender },
      { label: "on", work: { ...work, ...feature.on }, contender },
      { label: "tool, off", work, contender: TOOL },
      { label: "tool, on", work: { ...work, ...feature.on }, contender: TOOL },
    ];
  }
  const entrants = contenders.filter(({ adapter }) => targets || adapter === "native");
  return entrants.map((contender) => ({ label: contender.id, work, contender }));
}

const { values: options, positionals } = readArguments();
if (options.help) {
  console.log(USAGE);
  process.exit();
}
if (options.rounds && !/^[1-9]\d*$/.test(options.rounds)) fail("--rounds takes a whole number above 0.");
if (options.write && (positionals.length > 0 || options.contenders || options.against))
  fail("--write needs a full run.");
const workloads = pick(WORKLOADS, positionals, (id, name) => `${id}-`.startsWith(`${name}-`));
const contenders = pick(CONTENDERS, options.contenders?.split(",") ?? [], (id, name) => id === name);
if (options.against)
  contenders.push({ ...CONTENDERS[0], id: "against", title: options.against, root: resolve(options.against) });

const folder = mkdtempSync(join(tmpdir(), "http-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const bench = { folder, servers: await startServers(folder), wrapper: options.wrap?.split(" ") ?? [] };

/** @type {Result[]} */
const results = [];
for (const workload of workloads) {
  const start = performance.now();
  const trials = trialsOf(workload, contenders);
  /** @type {Result["samples"]} */
  const samples = Object.fromEntries(trials.map(({ label }) => [label, []]));
  for (let round = 0; round < Number(options.rounds ?? workload.rounds); round++) {
    // Each round starts one contender later, so that none always follows the same one.
    for (const index of trials.keys()) {
      const { label, work, contender } = trials[(index + round) % trials.length];
      const failed = (/** @type {Error} */ error) => fail(`${workload.id}, ${label}: ${error.message}`);
      samples[label].push(await runTrial(bench, work, contender).catch(failed));
    }
  }
  results.push({ workload, samples });
  console.error(`${workload.id}: ${Math.round((performance.now() - start) / 1000)} s`);
}

const report = tables(results, contenders);
console.log(Object.values(report).filter(Boolean).join("\n\n"));
if (options.json) writeFileSync(options.json, JSON.stringify(results));
if (options.write) rewritePage(results, report);
process.exit();
