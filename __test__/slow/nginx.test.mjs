import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync, utimesSync } from "node:fs";
import net from "node:net";
import { test } from "node:test";
import {
  bodyOf,
  caPath,
  headerOf,
  identityPaths,
  inParallel,
  needsProgram,
  noise,
  request,
  sha256,
  startProgram,
  tempFolder,
  until,
} from "../support/index.mjs";

const installed = needsProgram(spawnSync("nginx", ["-v"]).status === 0, "nginx is not on PATH");
const large = noise(8_000_000);
const text = "héllo, world\n".repeat(2000);

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function startNginx(t) {
  const folder = tempFolder(t, { "www/large.bin": large, "www/text.txt": text, "www/dir/index.html": "index" });
  utimesSync(folder.path("www/large.bin"), 1e9, 1e9);
  const [plain, secure, http2] = await freePorts(3);
  const { cert, key } = identityPaths("server");
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const config = folder.write(
    "nginx.conf",
    `daemon off; master_process off; pid nginx.pid; error_log stderr notice;
    events { worker_connections 512; }
    http {
      access_log off; ${temporary.join(" ")}
      types { text/plain txt; text/html html; } default_type application/octet-stream;
      gzip on; gzip_types text/plain; keepalive_requests 20; client_max_body_size 10m;
      ssl_certificate ${cert}; ssl_certificate_key ${key}; ssl_protocols TLSv1.2 TLSv1.3;
      ssl_client_certificate ${caPath}; ssl_verify_client optional;
      server {
        listen 127.0.0.1:${plain}; listen 127.0.0.1:${secure} ssl; listen 127.0.0.1:${http2} ssl http2;
        root www;
        location /put/ { dav_methods PUT; create_full_put_path on; }
        location /small/ { dav_methods PUT; client_max_body_size 1k; }
        location /slow/ { alias www/; limit_rate 8m; }
        location /who { default_type text/plain; return 200 "$server_protocol $ssl_client_s_dn"; }
      }
    }`,
  );
  const { child, output } = startProgram(t, "nginx", ["-p", folder.root, "-c", config]);
  await until(() => child.exitCode !== null || statSync(folder.path("nginx.pid"), { throwIfNoEntry: false }));
  assert.equal(child.exitCode, null, output());
  const origins = {
    "HTTP/1.1": `http://127.0.0.1:${plain}`,
    HTTPS: `https://127.0.0.1:${secure}`,
    "HTTP/2": `https://127.0.0.1:${http2}`,
  };
  return { folder, origins };
}

test("nginx", installed, async (t) => {
  const { folder, origins } = await startNginx(t);
  for (const [protocol, origin] of Object.entries(origins)) {
    const get = (path, params, config) =>
      request({ url: origin + path, ...params }, { config: { ca: [caPath], retryDelayMs: 1, ...config } });

    await t.test(`${protocol}: gzip, HEAD, 304, a range and a folder's redirect`, async () => {
      const whole = await get("/text.txt");
      assert.deepEqual([bodyOf(whole), headerOf(whole, "content-encoding")], [text, "gzip"]);
      assert.equal(bodyOf(await get("/text.txt", { method: "HEAD" })), "");
      assert.equal(
        (await get("/text.txt", { headers: { "if-none-match": headerOf(whole, "etag") } })).details.status,
        304,
      );
      assert.equal(bodyOf(await get("/text.txt", { headers: { range: "bytes=0-5" } })), "héllo");
      assert.equal((await get("/dir")).details.url, `${origin}/dir/`);
    });

    await t.test(`${protocol}: a file goes up and comes down the same`, async (t) => {
      const path = `/put/${protocol.replace(/\W/g, "")}/a b.bin`;
      assert.equal((await get(path, { method: "PUT", bodyFile: folder.path("www/large.bin") })).details.status, 201);
      const { details } = await get(path, { downloadPath: tempFolder(t).path("out"), sha256: sha256(large) });
      assert.equal(details.body.bytes, large.length);
    });

    await t.test(`${protocol}: an upload that is too large gets its 413`, async () => {
      assert.equal(
        (await get("/small/a", { method: "PUT", bodyFile: folder.path("www/large.bin") })).details.status,
        413,
      );
    });

    await t.test(`${protocol}: a slow download resumes across deadlines`, async (t) => {
      const params = { downloadPath: tempFolder(t).path("out"), sha256: sha256(large), timeoutMs: 400, retries: 5 };
      assert.equal((await get("/slow/large.bin", params)).details.body.bytes, large.length);
    });

    await t.test(`${protocol}: no call is lost as nginx retires connections, POSTs included`, async () => {
      await inParallel(300, 30, async (index) => {
        assert.equal((await get("/who", { body: index % 2 ? "a" : undefined })).details.status, 200);
      });
    });

    if (protocol === "HTTP/1.1") continue;
    await t.test(`${protocol}: the client certificate is shown`, async () => {
      const result = await get("/who", {}, { clientCerts: { "127.0.0.1": identityPaths("client") } });
      assert.equal(bodyOf(result), `${protocol === "HTTP/2" ? "HTTP/2.0" : "HTTP/1.1"} CN=test client`);
    });
  }
});
