// Forward proxies. They resolve nothing: every name leads to loopback, on the port that `ports` maps it to.
import http from "node:http";
import net from "node:net";
import { serve, serveHttps, serveTcp } from "./servers.mjs";

/**
 * An HTTP proxy for absolute URLs and CONNECT. `ports` is `{ "origin.test:80": 41234 }`; anything else gets a 502.
 * `seen` holds each `method`, `target` and `headers`. Options: `credentials` ("user:password") and `secure`.
 */
export async function serveProxy(t, ports = {}, { credentials, secure } = {}) {
  const seen = [];
  const admit = ({ method, url, headers }, authority) => {
    seen.push({ method, target: url, headers });
    if (credentials && headers["proxy-authorization"] !== `Basic ${btoa(credentials)}`) return 407;
    return ports[authority] ? 200 : 502;
  };
  const forward = (req, res, { body }) => {
    const { hostname, port, pathname, search } = new URL(req.url, "http://not-absolute.test");
    const authority = `${hostname}:${port || 80}`;
    const verdict = admit(req, authority);
    if (verdict !== 200) return res.writeHead(verdict).end("refused by the proxy");
    const { "proxy-authorization": _, ...headers } = req.headers;
    const target = { host: "127.0.0.1", port: ports[authority], path: pathname + search, agent: false };
    http
      .request({ ...target, method: req.method, headers }, (answer) => {
        answer.pipe(res.writeHead(answer.statusCode, answer.headers));
      })
      .on("error", () => res.destroy())
      .end(body);
  };
  const proxy = await (secure ? serveHttps : serve)(t, forward);
  proxy.server.on("connect", (req, socket) => {
    const verdict = admit(req, req.url);
    socket.write(`HTTP/1.1 ${verdict} ${http.STATUS_CODES[verdict]}\r\n\r\n`);
    if (verdict === 200) tunnel(socket, ports[req.url]);
    else socket.end();
  });
  return Object.assign(proxy, { seen });
}

/** A SOCKS5 proxy that takes names only. `seen` holds each "name:port". */
export async function serveSocks(t, ports = {}, { credentials } = {}) {
  const seen = [];
  const proxy = await serveTcp(t, async (socket) => {
    const exchange = (...answer) => {
      socket.write(Buffer.from(answer));
      return new Promise((resolve) => socket.once("data", resolve));
    };
    await exchange();
    let message = await exchange(5, credentials ? 2 : 0);
    if (credentials) {
      const userEnd = 2 + message[1];
      const offered = `${message.subarray(2, userEnd)}:${message.subarray(userEnd + 1)}`;
      if (offered !== credentials) return socket.end(Buffer.from([1, 1]));
      message = await exchange(1, 0);
    }
    const name = message[3] === 3 ? message.subarray(5, -2) : "an address";
    const authority = `${name}:${message.readUInt16BE(message.length - 2)}`;
    seen.push(authority);
    socket.write(Buffer.from([5, ports[authority] ? 0 : 4, 0, 1, 0, 0, 0, 0, 0, 0]));
    if (ports[authority]) tunnel(socket, ports[authority]);
    else socket.end();
  });
  return Object.assign(proxy, { seen, url: `socks5://127.0.0.1:${proxy.port}` });
}

function tunnel(client, port) {
  const origin = net.connect(port, "127.0.0.1");
  origin.on("error", () => client.destroy());
  client.on("error", () => {}).on("close", () => origin.destroy());
  client.pipe(origin).pipe(client);
}

/**
 * Stands for every host: a proxy that answers plain HTTP itself, so that any name can be called and none is looked up.
 * `handler` sees absolute URLs. `config` routes a call here.
 */
export async function serveEveryHost(t, handler) {
  const server = await serve(t, handler);
  return Object.assign(server, { config: { proxy: server.url }, urls: () => server.requests.map(({ url }) => url) });
}
