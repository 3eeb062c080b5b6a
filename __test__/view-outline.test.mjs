import assert from "node:assert/strict";
import { test } from "node:test";
import { assertIncludes, bodyOf, json, request, requestFrom, serve, typed } from "./support/index.mjs";

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

async function outline(t, handler, params = {}) {
  const result = await requestFrom(t, handler, { format: "readable", ...params });
  assert.equal(result.details.body.view, "outline");
  return bodyOf(result);
}

test("the outline of 2.5 MB on one line is enough to find an entry near its end, with one request", async (t) => {
  const user = (id) => ({
    id,
    role: id % 3 ? "member" : "owner",
    bio: "x".repeat(200),
    "e-mail": { work: `${id}@a.test` },
  });
  const server = await serve(t, json({ next: null, users: range(10_000, user) }));
  const first = await request({ url: server.url, format: "readable" });
  const lines = [
    ".: {next: null, users: array(10000) of object}",
    `.users[]: {id: 0, role: "owner"|"member", bio: "${"x".repeat(24)}…", "e-mail": object}`,
    '.users[]."e-mail": {work: "0@a.test"}',
  ];
  assert.equal(bodyOf(first), `${lines.join("\n")}\n`);
  const found = await request({ url: first.details.body.path, jq: '.users[] | select(.id == 9998)."e-mail".work' });
  assert.equal(bodyOf(found), "9998@a.test\n");
  assert.equal(server.requests.length, 1);
});

test("a key or a type that only the last item has is in the outline", async (t) => {
  const items = [...range(9000, (id) => ({ id })), { id: "last", error: { code: 7 } }];
  const text = await outline(t, json(items));
  assertIncludes(text, '.[]: {id: "last"|0, error?: object}\n.[].error: {code: 7}');
});

test("an object keyed by data is described once, with its size", async (t) => {
  const versions = Object.fromEntries(range(5000, (patch) => [`1.0.${patch}`, { size: patch }]));
  const text = await outline(t, json({ versions }));
  assert.match(text, /^\.versions: 5000 keys such as "1\.0\.0", .*\n\.versions\[\]: \{size: 0\}$/m);
});

test("NDJSON is outlined as its values, with their number", async (t) => {
  const body = range(9000, (line) => JSON.stringify({ line })).join("\n");
  assert.match(await outline(t, typed("application/x-ndjson", body)), /^9000 JSON values.*\n\.: \{line: 0\}\n$/);
});

test("a wide and deep document stays under 4 KiB and maxBytes, and says what is left out", async (t) => {
  const tree = (path) =>
    path.length === 5 ? path : Object.fromEntries(range(7, (key) => [`k${path}${key}`, tree(path + key)]));
  for (const [maxBytes, most] of [
    [undefined, 4096],
    [600, 600],
  ]) {
    const text = await outline(t, json(tree("")), { maxBytes });
    assert.ok(Buffer.byteLength(text) <= most, `${Buffer.byteLength(text)} bytes`);
    assert.match(text, /^\.: \{k0: object.*\n… \d+ more paths\n$/s);
  }
});

test("no key or sample can forge a line", async (t) => {
  const text = await outline(t, json({ "a\n.b": "c\n.d: 1", filler: range(30_000, (n) => n) }));
  assert.equal(text, '.: {"a\\n.b": "c\\n.d: 1", filler: array(30000) of 0}\n');
});
