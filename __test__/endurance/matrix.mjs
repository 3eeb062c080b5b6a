// Every fault at every phase, for each protocol and kind of call, with and without an abort.
import assert from "node:assert/strict";
import { constants } from "node:http2";
import { gzipSync } from "node:zlib";
import {
  assertSameBytes,
  bodyOf,
  busyHelpers,
  caPath,
  descriptors,
  headOf,
  inParallel,
  json,
  noise,
  partsOf,
  protocols,
  ranged,
  redirect,
  reply,
  request,
  requestFrom,
  scoped,
  seeded,
  sha256,
  sleep,
  tempFolder,
  until,
} from "../support/index.mjs";
import { serveRelay, wireFaults } from "./relay.mjs";

const upload = noise(300_000, "upload");
const document = JSON.stringify({ pad: noise(20_000).toString("hex"), last: "end" });

const kinds = {
  get: {},
  gzip: { encoded: true },
  json: { params: { json: { pay: 1 }, retries: 1 }, isPost: true },
  files: { params: { files: { part: "upload" } }, isPost: true },
  bodyFile: { params: { method: "PUT", bodyFile: "upload" } },
  download: { params: { downloadPath: "out", overwrite: true } },
  resume: { params: { downloadPath: "out", overwrite: true, retries: 2, sha256: sha256(document) }, resumes: true },
  jq: { params: { jq: ".last" }, shown: "end" },
};

/** Faults that the server itself commits, in place of its answer. */
const serverFaults = {
  "wrong length": {
    answer: (req, res, body, headers) => {
      res.writeHead(200, { ...headers, "content-length": body.length + 1 });
      res.end(body, () => req.stream || req.socket.end());
    },
  },
  "bad chunking": {
    skips: (protocol) => protocol === "HTTP/2",
    answer: (req) => req.socket.end('HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\n{"\r\nzz\r\n'),
  },
  "stream reset": {
    skips: (protocol) => protocol !== "HTTP/2",
    answer: (req, res, body, headers) => {
      res.writeHead(200, headers);
      res.write(body.subarray(0, 100), () => req.stream.destroy(new Error("reset")));
    },
  },
  "GOAWAY with an error": {
    skips: (protocol) => protocol !== "HTTP/2",
    answer: (req) => req.stream.session.destroy(undefined, constants.NGHTTP2_INTERNAL_ERROR),
  },
  "graceful GOAWAY": {
    skips: (protocol) => protocol !== "HTTP/2",
    harmless: true,
    answer: (req, res, body, headers) => {
      req.stream.session.goaway(constants.NGHTTP2_NO_ERROR, req.stream.id);
      reply(body, headers)(req, res);
    },
  },
};

// "idle" strikes a pooled connection as the call starts; "commit" strikes just after the answer's last byte.
const phases = ["connect", "TLS", "idle", "upload", "headers", "body", "redirect", "commit"];

export const cases = protocols.flatMap(([protocol]) => {
  const onWire = phases
    .filter((phase) => phase !== "TLS" || protocol !== "HTTP/1.1")
    .flatMap((phase) => Object.keys(wireFaults).map((fault) => ({ phase, fault })))
    .filter(({ phase, fault }) => phase !== "commit" || fault !== "drip");
  const byServer = Object.entries(serverFaults)
    .filter(([, { skips }]) => !skips?.(protocol))
    .map(([fault]) => ({ phase: "answer", fault }));
  return [...onWire, ...byServer].flatMap((fault) =>
    Object.keys(kinds).flatMap((kind) => [false, true].map((aborts) => ({ protocol, ...fault, kind, aborts }))),
  );
});

/** The outcomes that are right for a case: "ok" or error codes. */
function allowedOutcomes({ protocol, phase, fault, kind }) {
  const { resumes, isPost, params } = kinds[kind];
  const failure = fault === "stall" ? "HTTP_TIMEOUT" : "HTTP_REQUEST_FAILED";
  const beforeSending = phase === "connect" || phase === "TLS";
  if (fault === "drip" || serverFaults[fault]?.harmless) return ["ok"];
  if (resumes) {
    // Without TLS, only the digest can tell garbage from the body.
    if (fault === "garbage" && phase === "body" && protocol === "HTTP/1.1") return ["HTTP_DOWNLOAD_FAILED"];
    // A peer that does not speak TLS is not worth a retry, and a busy machine may miss every short deadline.
    return fault === "stall" || (fault === "garbage" && beforeSending) ? ["ok", failure] : ["ok"];
  }
  // A call may go again if it never left, or if it is safe to repeat and its connection was a used one.
  const mayGoAgain = phase === "idle" || (params?.retries && beforeSending) || (!isPost && phase === "redirect");
  return mayGoAgain || phase === "commit" ? ["ok", failure] : [failure];
}

async function startServers(t, { protocol, phase, fault, kind }, below) {
  const { encoded } = kinds[kind];
  const body = encoded ? gzipSync(document) : Buffer.from(document);
  const headers = { "content-type": "application/json", etag: '"1"', ...(encoded && { "content-encoding": "gzip" }) };
  const received = [];
  let faulted;
  const serverFaulted = new Promise((resolve) => {
    faulted = resolve;
  });

  function answer(req, res) {
    if (phase === "answer" && received.length === 1) {
      faulted();
      return serverFaults[fault].answer(req, res, body, headers);
    }
    if (phase === "headers" || phase === "redirect") relay.arm(below(10));
    if (phase === "body") relay.arm(1000 + below(body.length - 1100));
    if (phase === "commit") res.on("finish", () => setTimeout(relay.strike, below(3)));
    ranged(body, headers)(req, res);
  }

  function onRequest(req, res) {
    if (req.url === "/healthy") return reply("healthy")(req, res);
    if (phase === "upload") relay.strike();
    const chunks = [];
    req.on("data", (chunk) => chunks.push(chunk));
    req.on("end", () => {
      if (req.url === "/moved") return redirect(307, "/")(req, res);
      received.push({ headers: req.headers, body: Buffer.concat(chunks) });
      answer(req, res);
    });
  }

  const origin = await new Map(protocols).get(protocol)(t, onRequest, { readBody: false });
  const relay = await serveRelay(t, origin.port, fault, { onConnect: () => phase === "connect" && relay.strike() });
  if (phase === "TLS") relay.arm(below(300));
  const url = origin.url.replace(origin.port, relay.port);
  return { url, relay, received, faulted: Promise.race([relay.struck, serverFaulted]) };
}

function assertRightResult(result, kind, folder, received) {
  const { params, shown = document } = kinds[kind];
  assert.equal(result.details.body.truncated, false);
  assertSameBytes(params?.downloadPath ? folder.bytes("out") : bodyOf(result).trim(), shown);
  if (params?.files) assertSameBytes(partsOf(received.at(-1))[0].content, upload);
  if (params?.bodyFile) assertSameBytes(received.at(-1).body, upload);
}

/** Runs one case and checks its outcome and what it leaves. Gives "ok" or the error's code. */
async function runCase(t, spec, seed) {
  const { protocol, phase, fault, kind, aborts } = spec;
  const below = seeded(`${seed} ${Object.values(spec)}`);
  const { url, relay, received, faulted } = await startServers(t, spec, below);
  const folder = tempFolder(t, { upload, out: "old" });
  const config = { ca: [caPath], retryDelayMs: 1 };
  // A fault after the answer may land on the next call instead.
  const retries = phase === "commit" ? 1 : 0;
  const checkHealth = () => request({ url: `${url}/healthy`, timeoutMs: 10_000, retries }, { config });

  if (phase === "idle") {
    await checkHealth();
    relay.strike();
  }
  const controller = new AbortController();
  if (aborts) faulted.then(() => setTimeout(() => controller.abort(), below(4)));
  const timeoutMs = fault === "stall" ? 700 : 20_000;
  const params = { url: url + (phase === "redirect" ? "/moved" : "/"), timeoutMs, ...kinds[kind].params };
  const result = await request(params, { cwd: folder.root, config, signal: controller.signal }).catch((error) => error);

  const outcome = result instanceof Error ? result.code : "ok";
  const allowed = [...allowedOutcomes(spec), aborts && "HTTP_ABORTED"];
  assert.ok(allowed.includes(outcome), result.message ?? `succeeded:\n${headOf(result)}`);
  assert.deepEqual(folder.list(), ["out", "upload"]);
  if (outcome === "ok") assertRightResult(result, kind, folder, received);
  else assert.equal(folder.read("out").slice(0, 20), "old", `the target changed, and the call ended in ${outcome}`);
  if (kinds[kind].isPost) assert.ok(received.length <= 1, "a POST was applied twice");

  // On a machine so slow that the deadline came before the fault, there is nothing more to see.
  if (phase !== "answer" && !relay.hasStruck()) return outcome;
  if (fault === "stall" && outcome !== "ok" && protocol !== "HTTP/2" && phase !== "commit") {
    const stalled = (await relay.struck).resume();
    await until(() => stalled.destroyed);
  }
  // Only a deadline can tell a client that a pooled connection has gone silent.
  if (fault !== "stall" || outcome === "HTTP_TIMEOUT") assert.equal(bodyOf(await checkHealth()), "healthy");
  return outcome;
}

const isTemporary = (target) => /^(socket|pipe):|^\/(?!proc|dev)|pidfd/.test(target);

/** Runs these cases, then checks that no descriptor or child is left. Gives the count of each outcome, and failures. */
export async function runMatrix(selected, seed) {
  // The first call opens what the core keeps for good.
  await scoped((t) => requestFrom(t, json(1), { jq: "." }));
  await sleep(200);
  const before = descriptors().filter(isTemporary).length;
  const outcomes = {};
  const failures = [];
  await inParallel(selected.length, 8, async (index) => {
    try {
      const outcome = await scoped((t) => runCase(t, selected[index], seed));
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    } catch (error) {
      failures.push(`${JSON.stringify(selected[index])}: ${error.message}`);
    }
  });
  await until(() => descriptors().filter(isTemporary).length <= before && busyHelpers().length === 0).catch(() =>
    failures.push(`left behind: ${[...descriptors().filter(isTemporary), ...busyHelpers()].join(", ")}`),
  );
  return { outcomes, failures };
}
