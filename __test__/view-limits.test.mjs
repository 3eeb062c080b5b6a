import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNote, bodyOf, json, requestFrom, typed } from "./support/index.mjs";

const runaways = [
  ["a huge string", '"a" * 100000000000', /1 GiB/],
  ["a huge array", ".[100000000] = 1", /1 GiB/],
  ["endless recursion", "def f: 1 + f; f", /recursed too deeply/],
  ["endless output", '"a" * 100000 | repeat(.)', /64 MiB/],
  ["a regex that backtracks without end", '"a" * 100 | test("(a*)*\\\\1b$")', /backtrack/],
];

for (const [title, jq, cause] of runaways) {
  test(`${title} ends with its cause, and the response is shown`, async (t) => {
    const result = await requestFrom(t, json([1]), { jq });
    assert.equal(bodyOf(result), "[1]");
    assertNote(result, /jq/, cause);
  });
}

test("recursion that ends may go deep", async (t) => {
  const jq = "def depth: if . == 0 then 0 else 1 + (. - 1 | depth) end; depth";
  assert.equal(bodyOf(await requestFrom(t, json(10_000), { jq })), "10000\n");
});

test("a filter of nothing but brackets compiles", async (t) => {
  const jq = `${"[".repeat(4000)}.${"]".repeat(4000)} | flatten`;
  assert.equal(bodyOf(await requestFrom(t, json(1), { jq })), "[1]\n");
});

const nested = [
  ["elements", "text/html", "<div><b>".repeat(100_000), {}],
  ["tables", "text/html", "<table><td>".repeat(200_000), {}],
  ["arrays", "application/json", "[".repeat(200_000) + "]".repeat(200_000), {}],
  ["objects under jq", "application/json", `${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}`, { jq: ".a" }],
];

for (const [title, type, body, params] of nested) {
  test(`200,000 nested ${title} are shown as text, with a note`, async (t) => {
    const result = await requestFrom(t, typed(type, body), { format: "readable", ...params });
    assert.ok(body.startsWith(bodyOf(result)) && bodyOf(result).length > 50_000);
    assertNote(result, /512 levels/);
  });
}

test("200,000 elements that are only left unclosed are converted", async (t) => {
  const html = `<ul>${"<li><p>item".repeat(100_000)}`;
  const result = await requestFrom(t, typed("text/html", html), { format: "readable", maxBytes: 1 << 20 });
  assert.ok(bodyOf(result) === "- item\n".repeat(100_000), result.text.slice(0, 500));
});

test("spans cannot multiply a table", async (t) => {
  const html = `<table>${'<tr><td colspan="999999999" rowspan="0">a<td>b'.repeat(5000)}`;
  const result = await requestFrom(t, typed("text/html", html), { format: "readable", maxBytes: 64 << 20 });
  assert.equal(result.details.body.view, "markdown");
  assert.ok(result.text.length < 20 * html.length, `${result.text.length} characters`);
});
