import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A folder that holds `files` (name to content) and goes when the test ends. */
export function tempFolder(t, files = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "http-test-")));
  t.after(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const folder = {
    root,
    path: (name) => join(root, name),
    read: (name) => readFileSync(join(root, name), "utf8"),
    bytes: (name) => readFileSync(join(root, name)),
    /** Every entry, hidden ones included, so that a stray temporary file shows. */
    list: (name = ".") => readdirSync(join(root, name)).sort(),
    write(name, content) {
      const path = join(root, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  return folder;
}

/** Bytes that neither repeat nor compress, and are the same on every run. */
export const noise = (length, seed = "") => createHash("shake128", { outputLength: length }).update(seed).digest();

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
