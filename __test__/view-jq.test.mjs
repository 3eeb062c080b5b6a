import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNote, bodyOf, fails, json, request, requestFrom, serve, typed } from "./support/index.mjs";

const filtered = (t, body, jq, type = "application/json") => requestFrom(t, typed(type, body), { jq });
const output = async (...args) => bodyOf(await filtered(...args));

test("digits and key order survive selecting, sorting and editing", async (t) => {
  const [first, second] = [
    '{"z":1736184243098437392,"p":1.00,"a":-0,"e":1E+400}',
    '{"z":1736184243098437391,"p":0.10}',
  ];
  const body = `[${first},${second}]`;
  assert.equal(await output(t, body, "."), `${body}\n`);
  assert.equal(await output(t, body, ".[] | select(.z == 1736184243098437391)"), `${second}\n`);
  assert.equal(await output(t, body, "sort_by(.z)"), `[${second},${first}]\n`);
  assert.equal(await output(t, body, ".[0] | del(.z) | .b = .p"), '{"p":1.00,"a":-0,"e":1E+400,"b":1.00}\n');
  assert.equal(
    await output(t, body, '.[0] | "\\(.z) \\(.p)", .z + 1'),
    "1736184243098437392 1.00\n1736184243098437393\n",
  );
});

test("JSON as other programs write it is read", async (t) => {
  assert.equal(await output(t, '{"a":NaN,"b":-Infinity}', "map(isnan, . < 0)"), "[true,true,false,true]\n");
  assert.equal(await output(t, JSON.stringify(["😀".slice(0, 1)]), ".[0]"), "\ufffd\n");
  assert.equal(await output(t, ')]}\'\n{"a":1}', ".a"), "1\n");
  assert.equal(await output(t, '{"a":1,"b":2,"a":3}', "."), '{"a":3,"b":2}\n');
});

test("a filter runs on each value of NDJSON, and can gather them", async (t) => {
  const run = (jq) => filtered(t, '{"n":1}\r\n\r\n{"n":2}\r\n{"n":"x"}', jq, "application/x-ndjson");
  assert.equal(bodyOf(await run(".n")), "1\n2\nx\n");
  const gathered = await run("[., inputs] | length");
  assert.equal(bodyOf(gathered), "3\n");
  assert.ok(!gathered.details.notes.some((note) => note.includes("inputs")));
  assertNote(await run("[inputs] | length"), /second value/, /\[\.,inputs\]/);
  assertNote(await run(".n + 1"), /value 3/, /cannot be added/);
});

test("a broken line of NDJSON is reported, and no output passes for the whole", async (t) => {
  const result = await filtered(t, '{"n":1}\n{"n":\n{"n":3}\n{"n":4}\n', ".n", "application/x-ndjson");
  assert.equal(result.details.body.view, undefined);
  assertNote(result, /not JSON/, /byte 22/);
});

test("a filter runs on the data of each event", async (t) => {
  const events = ': hello\n\nevent: delta\ndata: {"t":"a"}\n\ndata: {"t":\ndata: "b"}\n\n';
  const done = await filtered(t, `${events}data: [DONE]\n\n`, ".t", "text/event-stream");
  assert.equal(bodyOf(done), "a\nb\n");
  assert.ok(!done.details.notes.some((note) => note.includes("skipped")));
  assertNote(await filtered(t, `${events}data: ping\n\n`, ".t", "text/event-stream"), /skipped/, /1/);
});

test("a filter that does not compile says where, and how to mend it, and nothing is sent", async (t) => {
  const server = await serve(t, json({}));
  const mistakes = [
    [".items[ | .id", /at the end: expected closing bracket/],
    [".a | | .b", /at `\| \.b`/],
    ["if .a then 1", /expected else or end/],
    ["map(.a; .b)", /map\/2 is not defined/],
    ["$name", /\$name is not defined/],
    ["select(.a == 'x')", /double quotes/],
    ["select(.a && .b)", /`and`/],
    ['test("\\d+")', /double a regex's backslashes/],
    [".x-request-id", /\.\["a-b"\]/],
    [".@odata.context", /\.\["a-b"\]/],
    [".items.0", /\.\[5\] for an index/],
    ["items[0]", /starts with a dot/],
    ["$.items[0]", /not JSONPath/],
    ["-r .name", /filter alone/],
    ["'.name'", /filter alone/],
  ];
  for (const [jq, pattern] of mistakes) await fails(request({ url: server.url, jq }), "HTTP_INVALID_PARAMS", pattern);
  assert.equal(server.requests.length, 0);
});

test("a filter has no way to the environment or to files", async (t) => {
  const { url } = await serve(t, json({}));
  for (const jq of ["env", "$ENV.PATH", "input_filename", 'import "package" as $p; $p', 'include "x"; .']) {
    await fails(request({ url, jq }), "HTTP_INVALID_PARAMS", /cannot read the environment, arguments or files/);
  }
});

test("building a result a piece at a time does not copy it each time", async (t) => {
  // Each of these would take minutes if it did, and so end at the time limit.
  const filters = [
    "reduce .[] as $n ({}; .[$n | tostring] = $n)",
    "reduce .[] as $n ({}; .all += [$n]) | .all",
    "INDEX(.)",
    "map([.]) | add",
    "map({key: tostring, value: .}) | from_entries",
    ".[] += 1",
    ". + . | del(.[:60000][])",
  ];
  const { url } = await serve(t, json(Array.from({ length: 60_000 }, (_, index) => index)));
  for (const filter of filters)
    assert.equal(bodyOf(await request({ url, jq: `${filter} | length` })), "60000\n", filter);
});
