// npm run bench:views: the time of each view against the usual tool for it, side by side.
// docs/readable.md gives the method. It fails if a contender's answer is wrong, and never on a time.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { executeHttpRequest } from "../lib/index.cjs";
import { root } from "../scripts/shell.mjs";
import { bodyOf, documentation, githubIssues, html, json, nodeApi, printTable, startServer } from "./corpus.mjs";
import { loadTool } from "./speed/contenders/tool.mjs";
import { median } from "./speed/statistics.mjs";

/** @import { HttpResult } from "pi-http-native" */
/** @import { Response } from "./corpus.mjs" */
/** @typedef {() => Promise<() => string>} Contender Its output is read after the clock has stopped. */

/** @type {new () => { turndown(html: string): string }} */
const Turndown = createRequire(import.meta.url)("turndown");

const serve = await startServer();
const folder = mkdtempSync(join(tmpdir(), "bench-views-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** @param {string[]} args */
async function jq(...args) {
  const { stdout } = await promisify(execFile)("jq", args, { maxBuffer: 1 << 30 });
  return () => stdout;
}

const tool = await loadTool(root, folder);

/**
 * Three ways to one view: a whole call of the library, the view alone of the copy that it saved, and a call of the tool.
 * @param {Response} response
 * @param {string} view
 * @param {string} [jq]
 * @returns {Contender[]}
 */
function ours(response, view, jq) {
  let path = "";
  /** @param {Promise<HttpResult>} call */
  async function viewOf(call) {
    const { text, details } = await call;
    assert.equal(details.body.view, view);
    path = String(details.body.path);
    return details.body.viewPath ? () => readFileSync(String(details.body.viewPath), "utf8") : () => bodyOf(text);
  }
  const maxBytes = view === "outline" ? undefined : 64 << 20;
  const library = (/** @type {string} */ url) => viewOf(executeHttpRequest({ url, format: "readable", jq, maxBytes }));
  return [() => library(serve(response)), () => library(path), () => viewOf(tool({ url: serve(response), jq }))];
}

/**
 * Each contender's times in milliseconds, over rounds in turn after a warm-up.
 * @param {Contender[]} contenders
 * @param {number} rounds
 * @param {(outputs: string[]) => void} check
 */
async function race(contenders, rounds, check) {
  /** @type {number[][]} */
  const times = contenders.map(() => []);
  const warmUp = Math.ceil(rounds / 3);
  for (let round = 0; round < warmUp + rounds; round++) {
    const outputs = [];
    for (const [index, contender] of contenders.entries()) {
      const start = performance.now();
      const output = await contender();
      times[index].push(performance.now() - start);
      outputs.push(output());
    }
    check(outputs);
  }
  return times.map((all) => all.slice(warmUp));
}

/** @type {(string | number)[][]} */
const rows = [];

/**
 * @param {string} work
 * @param {Buffer} body
 * @param {string} rival
 * @param {number[][]} times
 */
function record(work, body, rival, times) {
  const size = body.length < 1e6 ? `${Math.round(body.length / 1e3)} KB` : `${(body.length / 1e6).toFixed(1)} MB`;
  const [call, alone, inTool, theirs] = times.map(median);
  const cell = (/** @type {number} */ ms) => `${ms.toFixed(1)} ms, ${(theirs / ms).toFixed(1)}x`;
  rows.push([work, size, `${rival}, ${theirs.toFixed(0)} ms`, cell(alone), cell(call), cell(inTool)]);
}

/**
 * @param {string} title
 * @param {Buffer} body
 * @param {string} filter
 * @param {number} rounds
 */
async function raceJson(title, body, filter, rounds) {
  const file = join(folder, "body.json");
  writeFileSync(file, body);
  const outlining = [...ours(json(body), "outline"), () => jq("length", file)];
  const outlines = await race(outlining, rounds, (all) =>
    assert.ok(all.slice(0, 3).every((text) => /^\.: /.test(text))),
  );
  record(`Outline, ${title}`, body, "jq length", outlines);
  const filtering = [...ours(json(body), "jq", filter), () => jq("-cr", filter, file)];
  const filtered = await race(filtering, rounds, (all) => assert.ok(all[0] && new Set(all).size === 1));
  record(`Filter, ${title}`, body, "jq", filtered);
}

/**
 * @param {string} title
 * @param {string} page
 * @param {string} phrase Something that both must keep.
 * @param {number} rounds
 */
async function racePage(title, page, phrase, rounds) {
  const [body, turndown] = [Buffer.from(page), new Turndown()];
  const theirs = async () => {
    const markdown = turndown.turndown(page);
    return () => markdown;
  };
  const converting = [...ours(html(body), "markdown"), theirs];
  const check = (/** @type {string[]} */ outputs) => assert.ok(outputs.every((output) => output.includes(phrase)));
  record(`Markdown, ${title}`, body, "turndown", await race(converting, rounds, check));
}

const select = ".[] | select(.number % 100 == 7) | {number, title, user: .user.login}";
await raceJson("GitHub issues", Buffer.from(githubIssues(2140).body), select, 15);
await raceJson("GitHub issues", Buffer.from(githubIssues(21_400).body), select, 5);
await raceJson(
  "Node.js API",
  Buffer.from(nodeApi().body),
  '[.modules[].methods[]?.name | select(test("Sync$"))] | unique',
  15,
);

const sphinx = readFileSync(documentation("python3.11-doc", "python3.11/html/library/json.html"), "utf8");
const docBook = readFileSync(documentation("postgresql-doc-15", "postgresql-doc-15/html/libpq-exec.html"), "utf8");
await racePage("Sphinx", sphinx, "lightweight data interchange format", 45);
await racePage("Sphinx ten times over", sphinx.repeat(10), "lightweight data interchange format", 9);
await racePage("DocBook", docBook, "Submits a command to the server", 45);

const runtime = "bun" in process.versions ? `Bun ${process.versions.bun}` : `Node ${process.version}`;
console.log(`${runtime}, ${(await jq("--version"))().trim()}, ${cpus().length} x ${cpus()[0].model}\n`);
printTable(["Work", "Size", "Against", "The view alone", "A call of the library", "A call of the tool"], rows);
