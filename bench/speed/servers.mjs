// nginx and the upload sink, on loopback. Both end with this process.

import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fail, root } from "../../scripts/shell.mjs";
import { SMALL_JSON } from "./data.mjs";

/** @import { Server } from "./types.d.ts" */

export const tlsFixture = (/** @type {string} */ name) => join(root, "fixtures/tls", name);
export const NGINX = process.env.NGINX ?? "/usr/sbin/nginx";

/** @param {number} count */
async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => /** @type {import("node:net").AddressInfo} */ (server.address()).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/**
 * @param {string} folder
 * @param {Record<"http" | "https" | "http2" | "selfSigned", number>} ports
 */
function nginxConfig(folder, ports) {
  /** @type {(listen: string, identity: string) => string} */
  const server = (listen, identity) => `server {
    listen 127.0.0.1:${listen};
    ssl_certificate "${tlsFixture(`${identity}.pem`)}";
    ssl_certificate_key "${tlsFixture(`${identity}.key`)}";
    location ~ ^/small/x(x*)$ { return 302 /small/$1; }
    location /small { default_type application/json; return 200 '${SMALL_JSON}'; }
    location /files/ { alias "${folder}/"; }
    location /gzip/ { alias "${folder}/"; gzip_static always; }
    location /status { stub_status; }
  }`;
  return `daemon off; master_process off; pid nginx.pid;
  events { worker_connections 1024; }
  http {
    ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path temp;`).join(" ")}
    access_log off; sendfile on; open_file_cache max=16; absolute_redirect off; keepalive_requests 1000000;
    ssl_protocols TLSv1.3;
    types { "text/plain; charset=utf-8" txt; } default_type application/octet-stream;
    add_header x-seen "$server_protocol,$content_length";
    ${server(`${ports.http}`, "server")}
    ${server(`${ports.https} ssl`, "server")}
    ${server(`${ports.http2} ssl http2`, "server")}
    ${server(`${ports.selfSigned} ssl`, "self-signed")}
  }`;
}

/** @param {string} folder Holds the files to serve. */
export async function startServers(folder) {
  const [http, https, http2, selfSigned] = await freePorts(4);
  writeFileSync(join(folder, "nginx.conf"), nginxConfig(folder, { http, https, http2, selfSigned }));
  const nginx = spawn(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  nginx.on("error", ({ message }) => fail(`${message}. Install nginx, or set NGINX to its path.`));
  nginx.on("exit", () => fail("nginx ended."));
  const sink = fork(new URL("sink.mjs", import.meta.url), [tlsFixture("server.pem"), tlsFixture("server.key")]);
  process.on("exit", () => nginx.kill("SIGKILL"));
  /** @type {Record<Server, number>} */
  const ports = { http, https, http2, selfSigned, ...(await once(sink, "message"))[0] };

  let statusRequests = 0;
  const servers = {
    origin: (/** @type {Server} */ name) =>
      `${name === "http" || name === "sink" ? "http" : "https"}://127.0.0.1:${ports[name]}`,

    /** How many requests nginx has had from contenders. */
    async requestCount() {
      const status = await (await fetch(`http://127.0.0.1:${http}/status`)).text();
      return Number(/^ \d+ \d+ (\d+)/m.exec(status)?.[1]) - ++statusRequests;
    },
  };
  for (let tries = 0; Number.isNaN(await servers.requestCount().catch(() => NaN)); tries++) {
    if (tries === 200) fail("nginx does not answer.");
    await sleep(50);
  }
  return servers;
}
