// The bodies: generated, and the same on every run.

import { createCipheriv } from "node:crypto";
import { closeSync, fsyncSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { gzipSync } from "node:zlib";

export const SECRET = "bench-4f9c2e7a1d8b6035";
export const SMALL_JSON = JSON.stringify({ id: 1347, state: "open", token: SECRET, tags: ["a", "b"], comments: 12 });
const MiB = 2 ** 20;

/** Gives the next bytes of a fixed stream that does not compress. */
function noise() {
  const cipher = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
  return (/** @type {number} */ length) => cipher.update(Buffer.alloc(length));
}

/**
 * Words of which a few are common and most are rare, so that it compresses about as prose does.
 * @param {number} bytes
 * @param {{ first: number, letters: number, longestWord: number }} script
 */
function prose(bytes, { first, letters, longestWord }) {
  const next = noise();
  const random = () => next(4).readUInt32LE() / 2 ** 32;
  const letter = () => String.fromCharCode(first + random() * letters);
  const words = Array.from({ length: 2000 }, () => Array.from({ length: 1 + random() * longestWord }, letter).join(""));
  let text = "";
  while (Buffer.byteLength(text) < bytes - 40) {
    text += words[Math.floor(words.length ** random()) - 1] + (random() < 0.08 ? ".\n" : " ");
  }
  return text + ".".repeat(bytes - Buffer.byteLength(text));
}

const latin = (/** @type {number} */ bytes) => prose(bytes, { first: 0x61, letters: 26, longestWord: 9 });

/** @type {Record<string, () => string>} */
export const TEXTS = {
  "small.json": () => SMALL_JSON,
  "latin.txt": () => latin(50_000),
  "latin.txt.gz": () => latin(50_000),
  "cjk.txt": () => prose(50_000, { first: 0x4e00, letters: 3000, longestWord: 12 }),
  "8MB.txt": () => (SECRET + latin(4000 - SECRET.length)).repeat(2000),
};

/**
 * @param {string} name
 * @param {string} path
 */
export function generate(name, path) {
  const file = openSync(path, "w");
  if (name in TEXTS) {
    writeSync(file, name.endsWith(".gz") ? gzipSync(TEXTS[name]()) : Buffer.from(TEXTS[name]()));
  } else if (name === "4GiB.bin") {
    // Only memory is measured with it, so it may be one hole.
    ftruncateSync(file, 4096 * MiB);
  } else {
    const next = noise();
    for (let left = name === "1GiB.bin" ? 1024 : 512; left > 0; left--) writeSync(file, next(MiB));
  }
  // Otherwise the kernel writes it back during some contender's turn.
  fsyncSync(file);
  closeSync(file);
}
