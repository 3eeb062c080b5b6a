// Bodies made from the project's own files. None is one of the benchmarks', which would flatter them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../shell.mjs";

const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");

export const manual = readdirSync(join(root, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => read(`docs/${name}`))
  .join("\n");

export const lockFile = read("package-lock.json");

/**
 * The manual in the letters that start at `first`.
 * @param {number} first
 */
export const inScript = (first) =>
  manual.replace(/[a-z]/g, (letter) => String.fromCharCode(first + letter.charCodeAt(0) - 0x61));

/** @param {string} text */
const inline = (text) =>
  text
    .replace(/[&<>]/g, (mark) => ({ "&": "&amp;", "<": "&lt;" })[mark] ?? "&#62;")
    .replace(/`([^`]+)`/g, '<code class="literal"><span class="pre">$1</span></code>')
    .replace(/\*\*([^*]+)\*\*/g, "<strong>$1</strong>")
    .replace(/\[([^\]]+)\]\(([^)]+)\)/g, '<a class="reference" href="$2" title="Go there">$1</a>');

/** @type {(tag: string, parts: string[]) => string} */
const each = (tag, parts) => parts.map((part) => `<${tag}>${part}</${tag}>`).join("\n");

/** @param {string} text */
function block(text) {
  const lines = text.split("\n").map(inline);
  const cells = (/** @type {string} */ line) => each("td", line.split("|").slice(1, -1));
  if (text.startsWith("#")) return `<h2 id="part">${lines[0]}<a class="headerlink" href="#part">¶</a></h2>`;
  if (text.startsWith("|")) return `<table class="grid">${each("tr", lines.map(cells))}</table>`;
  if (text.startsWith("- ")) return `<ul>${each("li", lines)}</ul>`;
  if (!text.startsWith("```")) return `<div class="section">\n  <p>${lines.join("\n    ")}</p>\n</div>`;
  const highlighted = text.replace(/[<&`]/g, "").replace(/\w+/g, '<span class="n">$&</span>');
  return `<div class="highlight-sh"><pre>${highlighted}</pre></div>`;
}

const menu = Array.from({ length: 40 }, (_, index) => `<a href="../page-${index}.html#top">Page ${index}</a>`);

export const page = `<!doctype html><html><head><meta charset="utf-8"><title>Manual</title>
<style>${"p { margin: 0 }\n".repeat(200)}</style><script>${read("lib/call.cjs")}</script></head><body><!-- menu -->
<nav class="sidebar"><ul>${each("li", menu)}</ul></nav><form action="/find"><input name=q></form><img src="a.png" alt="A">
<main><h1>Manual</h1><ol>${each("li", menu)}</ol>${manual.split(/\n\n+/).map(block).join("\n")}</main></body></html>`;
