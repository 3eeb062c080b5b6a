// Work for the view helper. It is run directly, because it writes its counts only when it ends by itself.

import assert from "node:assert/strict";
import { join } from "node:path";
import { currentPlatform, helperName } from "../../lib/loader.cjs";
import { capture } from "../shell.mjs";
import { lockFile, page } from "./bodies.mjs";

const FILTERS = [
  ".",
  "length",
  '.[] | select(.license == "MIT" and (.dev | not)) | {name, version, needs: .dependencies}',
  "map(.name) | unique | sort_by(length) | .[:20]",
  "group_by(.license) | map({license: .[0].license, count: length, bytes: (map(.name | length) | add)})",
  '.[] | [.name, .version, .optional // false] | @csv, @tsv, "\\(.[0])@\\(.[1])"',
  '.[].name | select(test("[a-z]+-(js|core)"; "i") or startswith("@") or contains("pi")) | gsub("/"; "_") | split("_")',
  "[.. | strings] | length",
  "map(del(.integrity) | with_entries(select(.value != null)) | .rank += 1 | keys) | flatten | length",
  'reduce .[] as $entry ({}; .[$entry.name] = ($entry | tojson | fromjson | has("bin")))',
];

/** @param {string} folder */
export function trainViews(folder) {
  const helper = join(folder, "npm", currentPlatform(), helperName(currentPlatform()));
  /** @type {(order: object, body: string, times?: number) => void} */
  const view = (order, body, times = 1) => {
    const input = `${JSON.stringify([Buffer.byteLength(body), order])}\n${body}`.repeat(times);
    assert.match(capture(helper, [], { input, stdio: "pipe" }), /^\[\d+,\["made"/, JSON.stringify(order));
  };
  const entries = Object.entries(JSON.parse(lockFile).packages).map(([name, entry], id) => ({ id, name, ...entry }));
  const list = JSON.stringify(Array(10).fill(entries).flat());
  const lines = entries.map((entry) => JSON.stringify(entry)).join("\n");

  view({ markdown: { url: "https://example.com/manual/" } }, page, 40);
  for (const body of [lockFile, list, lines]) view({ outline: { maxBytes: 4000 } }, body, 10);
  view({ jq: { filter: ".name" } }, lines, 10);
  for (const filter of FILTERS) {
    view({ check: { filter } }, "", 10);
    view({ jq: { filter } }, list);
  }
}
