// Real pages and JSON for the benchmarks of the readable format, and a loopback server for them.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { fail, root } from "../scripts/shell.mjs";

/** @import { AddressInfo } from "node:net" */
/** @typedef {{ body: string | Buffer, headers: Record<string, string> }} Response */
/** @typedef {{ generator: string, deb: string, folder: string, main: string, aside?: string }} Site */

const CACHE = join(root, "target", "corpus");
/** Smaller pages are shown as they are. */
const SMALLEST_PAGE = 8 * 1024;

/**
 * Debian 12's documentation packages, one for each generator. `main` selects a page's main text, and `aside` what is
 * inside it without being text: navigation, lists that repeat its headings, line numbers.
 * @type {Site[]}
 */
export const SITES = [
  {
    generator: "Sphinx",
    deb: "python3.11-doc",
    folder: "python3.11/html",
    main: "[role=main]",
    aside: "nav, .linenos",
  },
  { generator: "rustdoc", deb: "rust-doc", folder: "rust-doc/html/std", main: "#main-content", aside: ".test-arrow" },
  {
    generator: "Javadoc",
    deb: "libcommons-lang3-java-doc",
    folder: "libcommons-lang3-java/api/org",
    main: "main",
  },
  { generator: "Doxygen", deb: "libjsoncpp-doc", folder: "libjsoncpp-doc", main: ".contents", aside: ".lineno, .ttc" },
  { generator: "Node.js doctool", deb: "nodejs-doc", folder: "nodejs/api", main: "#apicontent" },
  { generator: "MkDocs", deb: "mkdocs-doc", folder: "mkdocs/html", main: "[role=main], #main-content" },
  {
    generator: "DocBook",
    deb: "postgresql-doc-15",
    folder: "postgresql-doc-15/html",
    main: "body",
    aside: ".navheader, .navfooter",
  },
  { generator: "AsciiDoc", deb: "git-doc", folder: "git-doc", main: "#content" },
];

/**
 * A path under a package's /usr/share/doc. The package is unpacked once, and not installed.
 * @param {string} deb
 * @param {string} path
 */
export function documentation(deb, path) {
  const unpacked = join(CACHE, deb);
  if (!existsSync(unpacked)) {
    const cwd = `${unpacked}.part`;
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd, { recursive: true });
    const script = 'apt-get download -q "$0" && dpkg-deb -x ./*.deb . && rm ./*.deb';
    const { status, stderr } = spawnSync("sh", ["-c", script, deb], { cwd, encoding: "utf8" });
    if (status !== 0) fail(`Could not unpack ${deb}. This needs Debian 12, after apt-get update.\n${stderr}`);
    renameSync(cwd, unpacked);
  }
  return join(unpacked, "usr/share/doc", path);
}

/**
 * Up to `count` of a site's pages, evenly spaced in the order of their names.
 * @param {Site} site
 * @param {number} count
 */
export function pagesOf({ deb, folder }, count) {
  const base = documentation(deb, folder);
  const names = readdirSync(base, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".html") && lstatSync(join(base, name)).size > SMALLEST_PAGE)
    .sort();
  const step = Math.max(1, names.length / count);
  return Array.from({ length: Math.min(count, names.length) }, (_, index) => {
    const name = names[Math.floor(index * step)];
    return { name, html: readFileSync(join(base, name), "utf8") };
  });
}

/**
 * A page of GitHub issues with its headers: the 13 that `@octokit/fixtures` recorded, repeated under new numbers.
 * @param {number} count
 * @returns {Response}
 */
export function githubIssues(count) {
  /** @type {{ response: object[], headers: Record<string, string> }[]} */
  const pages = createRequire(import.meta.url)(
    "@octokit/fixtures/scenarios/api.github.com/paginate-issues/normalized-fixture.json",
  );
  const recorded = pages.flatMap(({ response }) => response);
  const issues = Array.from({ length: count }, (_, index) => {
    const number = count - index;
    return { ...recorded[index % recorded.length], number, title: `Test issue ${number}` };
  });
  const { "content-length": _length, connection: _connection, ...headers } = pages[0].headers;
  return { body: JSON.stringify(issues), headers };
}

/** The whole of Node's API reference. */
export const nodeApi = () => json(gunzipSync(readFileSync(documentation("nodejs-doc", "nodejs/api/all.json.gz"))));

export const searchIndex = () =>
  json(readFileSync(documentation("mkdocs-doc", "mkdocs/html/search/search_index.json")));

/** @type {(body: string | Buffer) => Response} */
export const json = (body) => ({ body, headers: { "content-type": "application/json" } });

/** @type {(body: string | Buffer) => Response} */
export const html = (body) => ({ body, headers: { "content-type": "text/html; charset=utf-8" } });

/** Starts a server that does not keep the process alive. The function returned makes it answer, and gives the URL. */
export async function startServer() {
  let current = html("");
  const server = createServer((_request, response) => {
    response.writeHead(200, { ...current.headers, "content-length": Buffer.byteLength(current.body) });
    response.end(current.body);
  });
  server.unref().on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  /** @type {(response: Response, path?: string) => string} */
  return (response, path = "") => {
    current = response;
    return `http://127.0.0.1:${port}/${path}`;
  };
}

/** @param {string} text A result's text. */
export const bodyOf = (text) => text.slice(text.indexOf("\n\n") + 2);

/**
 * Prints a Markdown table.
 * @param {string[]} head
 * @param {(string | number)[][]} rows
 */
export function printTable(head, rows) {
  const line = (/** @type {(string | number)[]} */ cells) =>
    `| ${cells.map((cell) => cell.toLocaleString("en")).join(" | ")} |`;
  console.log([line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line), ""].join("\n"));
}
