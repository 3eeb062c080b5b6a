// What is timed, and the targets.

/** @import { Work, Workload } from "./types.d.ts" */

/** @type {Work} */
const small = { kind: "text", server: "http", path: "/small", file: "small.json", warmUp: 1000, calls: 2000 };
const json = { title: "Fix the build", labels: ["bug", "ci"], body: "It fails on a clean checkout. ".repeat(8) };

/** @type {(file: string, more?: Partial<Work>) => Work} */
const text = (file, more) => ({ ...small, path: `/files/${file}`, file, warmUp: 400, calls: 600, ...more });
/** @type {(file: string, more?: Partial<Work>) => Work} */
const download = (file, more) => text(file, { kind: "download", warmUp: 1, calls: 1, ...more });
/** @type {(file: string, more?: Partial<Work>) => Work} */
const upload = (file, more) => download(file, { kind: "upload", server: "sink", path: "/", warmUp: 0, ...more });

/** @type {(id: string, title: string, work: Work, targets: Workload["targets"], rounds?: number) => Workload} */
const race = (id, title, work, targets, rounds = 5) => ({ id, title, work, targets, rounds });
/** @type {(id: string, title: string, work: Work, on: Partial<Work>, limit?: number) => Workload} */
const feature = (id, title, work, on, limit) => ({ id, title, work, feature: { on, limit }, rounds: limit ? 15 : 3 });
/** @type {(id: string, title: string, work: Work) => Workload} */
const memory = (id, title, work) => ({ id, title, work, memoryLimitMiB: 32, rounds: 1 });

/** @type {[id: string, title: string, work: Work][]} */
const smallCalls = [
  ["get-http", "Small GET, http", small],
  ["get-https", "Small GET, https", { ...small, server: "https" }],
  ["post-http", "JSON POST, http", { ...small, params: { json } }],
  ["post-https", "JSON POST, https", { ...small, server: "https", params: { json } }],
];
const spaced = { warmUp: 200, calls: 25, gapMs: 20 };
const crowd = { ...small, concurrency: 64, warmUp: 1920, calls: 5120 };
const gzip = text("latin.txt.gz", { path: "/gzip/latin.txt" });
/** @type {Work} */
const insecure = { ...small, server: "selfSigned", params: { insecure: true }, warmUp: 100, calls: 200 };
const cold = { ...small, cold: true, warmUp: 0, calls: 1 };
const longText = text("8MB.txt", { params: { maxBytes: 8e6 }, warmUp: 3, calls: 20 });
const manyDownloads = download("latin.txt", { warmUp: 50, calls: 300 });

/** @type {Workload[]} */
export const WORKLOADS = [
  ...smallCalls.map(([id, title, work]) => race(id, title, work, { typescript: 2, jsThread: 4, others: 1 })),
  ...smallCalls.map(([id, title, work]) =>
    race(`spaced-${id}`, `${title}, 20 ms apart`, { ...work, ...spaced }, { typescript: 2, others: 1 }, 3),
  ),
  race("concurrent", "64 at once", crowd, { typescript: 4, others: 1.25 }),
  race("text-latin", "50 KB of Latin text", text("latin.txt"), { typescript: 2, others: 1 }),
  race("text-cjk", "50 KB of CJK text", text("cjk.txt"), { typescript: 2, others: 1 }),
  race("text-gzip", "50 KB of text, gzip", gzip, { typescript: 3, others: 1 }),
  race("insecure", "Repeated insecure", insecure, { typescript: 20, others: 1 }),
  race("download-http", "1 GiB download, http", download("1GiB.bin"), { typescript: 4, others: 2 }, 3),
  .../** @type {const} */ (["https", "http2"]).map((server) => {
    const title = `512 MiB download, ${server === "http2" ? "HTTP/2" : server}`;
    return race(`download-${server}`, title, download("512MiB.bin", { server }), { typescript: 3, others: 1.25 }, 3);
  }),
  race("upload-http", "512 MiB upload, http", upload("512MiB.bin"), { typescript: 10, others: 1.5 }, 3),
  race(
    "upload-https",
    "512 MiB upload, https",
    upload("512MiB.bin", { server: "secureSink" }),
    { typescript: 6, others: 1 },
    3,
  ),
  race("first-http", "Load and first request, http", cold, { typescript: 3, others: 1.4 }, 9),
  race("first-https", "Load and first request, https", { ...cold, server: "https" }, { typescript: 3, others: 1.4 }, 9),

  memory("memory-download", "4 GiB download", download("4GiB.bin", { warmUp: 0 })),
  memory("memory-upload", "4 GiB upload", upload("4GiB.bin")),

  feature("allowlist-small", "Allowlist of 10 hosts, small GET", small, { allowlistSize: 10 }, 1.1),
  feature(
    "allowlist-large",
    "Allowlist of 1,000 hosts, small GET",
    { ...small, warmUp: 500, calls: 1000 },
    { allowlistSize: 1000 },
  ),
  feature("redirects-small", "1 redirect, small GET", small, { redirects: 1 }),
  feature("redirects-large", "20 redirects, small GET", small, { redirects: 20, warmUp: 100, calls: 200 }),
  feature("proxy-small", "Proxy, small GET", small, { viaProxy: true }),
  feature("proxy-large", "Proxy, 512 MiB download", download("512MiB.bin"), { viaProxy: true }),
  feature("masking-small", "Masking a secret, small GET", small, { masked: true }),
  feature("masking-large", "Masking a secret 2,000 times in 8 MB", longText, { masked: true }),
  feature("checksum-small", "Checksum, 50 KB download", manyDownloads, { checksum: true }),
  feature("checksum-large", "Checksum, 512 MiB download", download("512MiB.bin"), { checksum: true }),
];
