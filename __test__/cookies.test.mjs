import assert from "node:assert/strict";
import { test } from "node:test";
import { caPath, inTurn, redirect, reply, request, serve, serveHttps, serveProxy, status } from "./support/index.mjs";

const setting = (cookies, location) => redirect(302, location, { "set-cookie": cookies });
const cookiesOf = ({ headers }) => headers.cookie?.split("; ").sort() ?? [];

test("a login's cookie reaches the page that it redirects to, and shows in the text", async (t) => {
  const server = await serve(t, {
    "/login": setting("sid=abc; Path=/; HttpOnly", "/me"),
    "/me": (req, res) => status(req.headers.cookie === "sid=abc" ? 200 : 401)(req, res),
  });
  const { text, details } = await request({ url: `${server.url}/login`, form: { user: "ann" } });
  assert.equal(details.status, 200);
  assert.match(text, /^Redirect: 302 POST \S+\/login -> GET \/me; set-cookie: sid=abc/m);
  assert.equal((await request({ url: `${server.url}/me` })).details.status, 401, "nothing is remembered");
});

test("path, expiry and replacement follow cookie rules", async (t) => {
  const server = await serve(t, {
    "/": setting(["kept=1", "changed=old", "gone=1", "elsewhere=1; Path=/admin", "foreign=1; Domain=other.test"], "/b"),
    "/b": setting(["changed=new", "gone=; Max-Age=0", "stale=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], "/c"),
    "/c": reply(),
  });
  await request({ url: server.url });
  assert.deepEqual(cookiesOf(server.requests[2]), ["changed=new", "kept=1"]);
});

test("a new cookie joins the caller's, and replaces one of its name", async (t) => {
  const server = await serve(t, inTurn(setting("sid=new", "/b"), reply()));
  await request({ url: server.url, headers: { Cookie: "sid=old; theme=dark" } });
  assert.deepEqual(cookiesOf(server.requests[1]), ["sid=new", "theme=dark"]);
});

test("a cookie of the caller's that the server deletes is not sent on", async (t) => {
  const server = await serve(t, inTurn(setting("sid=; Max-Age=0; Path=/", "/b"), reply()));
  await request({ url: server.url, headers: { Cookie: "sid=old; theme=dark" } });
  assert.deepEqual(cookiesOf(server.requests[1]), ["theme=dark"]);
});

test("a cookie's value travels as it was set", async (t) => {
  const cookies = ['a="quoted"', "b=x%20y%3D", "c=YQ=="];
  const server = await serve(t, inTurn(setting(cookies, "/b"), reply()));
  await request({ url: server.url });
  assert.deepEqual(cookiesOf(server.requests[1]), cookies);
});

test("cookies keep to their domain, and Secure ones to https", async (t) => {
  const secure = await serveHttps(t, {
    "/": setting(
      ["host=1", "wide=1; Domain=origin.test", "safe=1; Secure", "tld=1; Domain=test"],
      "http://www.origin.test/a",
    ),
  });
  const plain = await serve(t, {
    "/a": redirect(302, "http://other.test/b"),
    "/b": redirect(302, "http://origin.test/c"),
    "/c": reply(),
  });
  const ports = { "www.origin.test:80": plain.port, "other.test:80": plain.port, "origin.test:80": plain.port };
  const proxy = await serveProxy(t, { ...ports, "origin.test:443": secure.port });
  await request({ url: "https://origin.test/" }, { config: { ca: [caPath], proxy: proxy.url } });
  assert.deepEqual(plain.requests.map(cookiesOf), [["wide=1"], [], ["host=1", "wide=1"]]);
});
