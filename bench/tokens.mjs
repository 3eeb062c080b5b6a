// npm run bench:tokens [PAGES]: what the readable format saves in tokens, and what it keeps.
// docs/readable.md gives the method. It fails if a page loses text or code, or if a target is missed.

import { createRequire } from "node:module";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { executeHttpRequest } from "../lib/index.cjs";
import {
  bodyOf,
  githubIssues,
  html,
  nodeApi,
  pagesOf,
  printTable,
  SITES,
  searchIndex,
  startServer,
} from "./corpus.mjs";
import { median } from "./speed/statistics.mjs";

/** @import { Response, Site } from "./corpus.mjs" */

/** @type {{ createDocument(html: string): Document }} */
const domino = createRequire(import.meta.url)("@mixmark-io/domino");

const PAGES_A_SITE = Number(process.argv[2] ?? 40);
const TARGETS = { pageRatio: 4, wordsKept: 0.98, lookupRatio: 20 };
const NOT_TEXT = "script, style, template, button, svg title";
const BLOCKS = "br, p, div, li, dt, dd, td, th, pre, h1, h2, h3, h4, h5, h6, section, summary, option, sup, sub";

const serve = await startServer();
/** @type {string[]} */
const misses = [];

/** @param {string} text */
const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
/** Markdown's marks may fall inside a word. @param {string} text */
const wordsOf = (text) => text.replace(/[[\]`*]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
/** @type {(parent: ParentNode, selector: string) => Element[]} */
const select = (parent, selector) => Array.from(parent.querySelectorAll(selector));
/** @param {string} code */
const codeLines = (code) =>
  code
    .replaceAll("\u00a0", " ")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n");

/**
 * The main text and its code blocks, as a standard parser that shares no code with ours reads them.
 * @param {string} page
 * @param {Site} site
 */
function contentOf(page, { main, aside }) {
  const document = domino.createDocument(page);
  const root = document.querySelector(main) ?? document.body;
  for (const element of select(root, aside ? `${NOT_TEXT}, ${aside}` : NOT_TEXT)) element.remove();
  for (const element of select(root, "br")) element.replaceWith("\n");
  for (const element of select(root, "pre div")) element.after("\n");
  const code = select(root, "pre, div.fragment").flatMap((block) => {
    const lines = select(block, "div.line").map(({ textContent }) => textContent.replace(/^\u00a0/, ""));
    if (lines.length > 0) return [lines.join("\n")];
    const alternatives = select(block, "code[class^=language-]");
    return (alternatives.length > 1 ? alternatives : [block]).map(({ textContent }) => textContent);
  });
  for (const element of select(root, BLOCKS)) {
    element.before(" ");
    element.after(" ");
  }
  return { text: root.textContent.replace(/\s+/g, " "), code: code.map(codeLines).filter(Boolean) };
}

/**
 * The share of `words` that the Markdown has. Each occurrence counts, and link targets do not.
 * @param {string[]} words
 * @param {string} markdown
 */
function shareKept(words, markdown) {
  const left = new Map();
  for (const word of wordsOf(markdown.replace(/\]\([^\s()]*[./][^\s()]*\)/g, "]")))
    left.set(word, (left.get(word) ?? 0) + 1);
  const kept = words.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1));
  return words.length === 0 ? 1 : kept.length / words.length;
}

/**
 * The blocks that are not in the Markdown line for line, indentation included. In a table cell, one line is inline code.
 * @param {string[]} blocks
 * @param {string} markdown
 */
function codeLost(blocks, markdown) {
  const fenced = [...markdown.matchAll(/^([-\d. >]*)(`{3,})[\w+#-]*\n(.*?)\n[ >]*\2$/gms)].map(([, indent, , code]) =>
    codeLines(code.replace(new RegExp(`^.{0,${indent.length}}`, "gm"), "")),
  );
  const inCells = markdown.replaceAll("\\|", "|");
  return blocks.filter((block) => !fenced.some((code) => code.includes(block)) && !inCells.includes(`${block}\``));
}

/** @param {Site} site */
async function measurePages(site) {
  const measures = [];
  for (const page of pagesOf(site, PAGES_A_SITE)) {
    const url = serve(html(page.html), page.name);
    const { text, details } = await executeHttpRequest({ url, format: "readable", maxBytes: 64 << 20 });
    const content = contentOf(page.html, site);
    const [kept, lost] = [shareKept(wordsOf(content.text), bodyOf(text)), codeLost(content.code, bodyOf(text))];
    if (details.body.view !== "markdown") misses.push(`${site.deb} ${page.name} was not converted`);
    if (kept < TARGETS.wordsKept) misses.push(`${site.deb} ${page.name} kept ${percent(kept)} of its words`);
    if (lost.length > 0) misses.push(`${site.deb} ${page.name} lost the code ${JSON.stringify(lost[0].slice(0, 200))}`);
    const counts = { html: tokens(page.html), markdown: tokens(bodyOf(text)), text: tokens(content.text) };
    measures.push({ ...counts, kept, blocks: content.code.length, lost: lost.length });
  }
  return measures;
}

/** @typedef {Awaited<ReturnType<typeof measurePages>>} Pages */

/** @param {Pages} pages */
const medianSaving = (pages) => median(pages.map((page) => page.html / page.markdown));

/**
 * @param {string} title
 * @param {Pages} pages
 */
function summary(title, pages) {
  const sum = (/** @type {keyof Pages[0]} */ key) => pages.reduce((total, page) => total + page[key], 0);
  return [
    title,
    pages.length,
    sum("html"),
    times(medianSaving(pages)),
    times(sum("html") / sum("markdown")),
    times(sum("html") / sum("text")),
    percent(Math.min(...pages.map(({ kept }) => kept))),
    `${sum("blocks") - sum("lost")} of ${sum("blocks")}`,
  ];
}

/**
 * Finds one field as a model would: a first call shows the outline, and a second filters the saved body.
 * @param {{ title: string, response: Response, jq: string, answer: string }} lookup
 */
async function measureLookup({ title, response, jq, answer }) {
  const outline = await executeHttpRequest({ url: serve(response), format: "readable" });
  const call = { url: outline.details.body.path ?? "", jq };
  const found = await executeHttpRequest(call);
  const keys = [...jq.matchAll(/\.([a-z]\w*)/g)].map(([, key]) => key);
  if (!keys.every((key) => new RegExp(`\\b${key}\\??:`).test(outline.text)))
    misses.push(`${title}: the outline lacks a key`);
  if (bodyOf(found.text).trim() !== answer) misses.push(`${title}: found ${bodyOf(found.text)}`);
  const [whole, first, second] = [response.body.toString(), outline.text, JSON.stringify(call) + found.text].map(
    tokens,
  );
  if (whole / (first + second) < TARGETS.lookupRatio)
    misses.push(`${title}: under ${TARGETS.lookupRatio} times fewer tokens`);
  return [title, whole, first, second, times(whole / (first + second))];
}

/** @param {number} share */
function percent(share) {
  return `${(Math.floor(share * 1000) / 10).toFixed(1)}%`;
}

/** @param {number} ratio */
function times(ratio) {
  return `${ratio.toFixed(ratio < 100 ? 1 : 0)}x`;
}

/** @type {[string, Pages][]} */
const sites = [];
for (const site of SITES) sites.push([`${site.generator} (${site.deb})`, await measurePages(site)]);
const all = sites.flatMap(([, pages]) => pages);
if (medianSaving(all) < TARGETS.pageRatio)
  misses.push(`the median page: under ${TARGETS.pageRatio} times fewer tokens`);
printTable(
  [
    "Generator",
    "Pages",
    "HTML tokens",
    "Saving, median page",
    "Saving, all tokens",
    "Ceiling",
    "Words kept, worst page",
    "Code blocks kept",
  ],
  [...sites.map(([title, pages]) => summary(title, pages)), summary("All", all)],
);

const issueTitle = { jq: ".[] | select(.number == 7) | .title", answer: "Test issue 7" };
const lookups = [
  { title: "30 GitHub issues", response: githubIssues(30), ...issueTitle },
  { title: "100 GitHub issues", response: githubIssues(100), ...issueTitle },
  {
    title: "MkDocs search index",
    response: searchIndex(),
    jq: '.docs[] | select(.title == "site_url") | .location',
    answer: "user-guide/configuration.html#site_url",
  },
  {
    title: "Node.js API reference",
    response: nodeApi(),
    jq: '.modules[] | select(.name == "os") | .source_link',
    answer: "lib/os.js",
  },
];
const rows = [];
for (const lookup of lookups) rows.push(await measureLookup(lookup));
printTable(["Response", "Body", "Outline result", "jq call and result", "Saving"], rows);

for (const miss of misses) console.error(`Missed: ${miss}`);
process.exitCode = misses.length > 0 ? 1 : 0;
