// The licences of the code that is compiled into the binaries.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const NOTICES = "THIRD-PARTY-NOTICES.txt";

const INTRODUCTION = `These binaries are built from the Rust standard library (MIT OR Apache-2.0, copyright The Rust Project Developers)
and the crates below, whose source is at https://crates.io/crates/NAME/VERSION. Some of them only run during the build.
Where a crate offers a choice of licences, it is used under the most permissive. After the list comes each licence text
and notice that the crates ship, once.`;
const LEGAL_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|c|h|go|py)$)/i;

/** @param {string} manifestPath */
function describe(manifestPath) {
  const folder = dirname(manifestPath);
  const manifest = readFileSync(manifestPath, "utf8");
  const licence = /^license = "(.*)"/m.exec(manifest)?.[1] ?? "see its licence text";
  const authors = /^authors = \[([^\]]+)\]/m.exec(manifest)?.[1].match(/(?<=")\w[^"<]*\w/g);
  // Recursive, because a crate that bundles a C library keeps that library's licence beside it.
  const texts = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8").replaceAll("\r\n", "\n").trim());
  const name = basename(folder);
  // A crate that ships no text is credited by its authors.
  const credit = texts.length === 0 && authors ? `, by ${authors.join(", ")}` : "";
  return { name, summary: `${name}: ${licence}${credit}`, texts };
}

/** @param {string[]} manifestPaths The Cargo.toml of each crate. */
export function noticesFor(manifestPaths) {
  const crates = manifestPaths.map(describe).sort((a, b) => a.name.localeCompare(b.name, "en"));
  const sections = [...new Set(crates.flatMap(({ texts }) => texts))].map((text) => {
    const holders = crates.filter(({ texts }) => texts.includes(text)).map(({ name }) => name);
    return `${"=".repeat(79)}\n${holders.join(", ")}\n\n${text}`;
  });
  return `${[INTRODUCTION, crates.map(({ summary }) => summary).join("\n"), ...sections].join("\n\n")}\n`;
}
