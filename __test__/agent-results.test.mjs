import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  agentCall,
  assertIncludes,
  assertSameBytes,
  bodyOf,
  fails,
  headerOf,
  inTurn,
  json,
  noise,
  redirect,
  reply,
  serve,
  tempFolder,
  typed,
} from "./support/index.mjs";

const textLimit = { bytes: 51_200, lines: 2000 };
const callFor = async (t, handler, params, agent) =>
  agentCall({ url: (await serve(t, handler)).url, ...params }, {}, agent);

function assertFits({ text, details }) {
  assert.ok(Buffer.byteLength(text) <= textLimit.bytes, `${Buffer.byteLength(text)} bytes`);
  assert.ok(text.split("\n").length <= textLimit.lines, `${text.split("\n").length} lines`);
  assertIncludes(text, `bytes=${details.body.bytes} truncated=${details.body.truncated}`);
}

for (const [title, body] of [
  ["one long line", "a".repeat(100_000)],
  ["exactly the budget", "日".repeat(17_066)],
  ["many short lines", "a\n".repeat(3000)],
]) {
  test(`a body of ${title} is cut to fit the text's limits`, async (t) => {
    for (const format of ["raw", "readable"]) {
      const result = await callFor(t, typed("text/plain", body), { format }, { textLimit });
      assertFits(result);
      assert.equal(result.details.body.truncated, true);
      assert.ok(body.startsWith(bodyOf(result)) && bodyOf(result).length > 3000);
      if (format === "readable") assertSameBytes(readFileSync(result.details.body.path), body);
    }
  });
}

test("base64 is cut to fit and still decodes", async (t) => {
  const bytes = noise(50_000);
  const result = await callFor(t, typed("application/zip", bytes), {}, { textLimit });
  assertFits(result);
  assert.ok(result.details.body.truncated && result.details.body.bytes > 30_000);
  assert.equal(bodyOf(result), bytes.toString("base64", 0, result.details.body.bytes));
});

test("bytes that grow as they decode still fit", async (t) => {
  assertFits(await callFor(t, typed("text/plain; charset=latin1", Buffer.alloc(40_000, 0x80)), {}, { textLimit }));
});

test("huge headers and URLs do not push the body out", async (t) => {
  const headers = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`x-${index}`, "v".repeat(1000)]));
  const handler = inTurn(redirect(302, `/${"p".repeat(60_000)}`), reply("the body", headers));
  const result = await callFor(t, handler, {}, { textLimit });
  assertFits(result);
  assert.equal(bodyOf(result), "the body");
  assert.equal(headerOf(result, "x-99").length, 1000);
});

test("JSON with too many lines loses its indentation rather than its end", async (t) => {
  const numbers = Array.from({ length: 3000 }, (_, index) => index);
  const handler = typed("application/json", JSON.stringify(numbers, null, 1));
  assert.equal(bodyOf(await callFor(t, handler, { format: "readable" }, { textLimit })), JSON.stringify(numbers));
});

test("maxBytes may not pass the text's limit", async (t) => {
  await fails(callFor(t, reply(), { maxBytes: 51_201 }, { textLimit }), "HTTP_INVALID_PARAMS", /maxBytes/, /51,?200/);
});

test("data is the whole body or the filter's output, never an outline or Markdown", async (t) => {
  const agent = { textLimit, wantsData: true };
  const list = JSON.stringify(Array(20_000).fill("item"));
  const page = "<p>prose</p>".repeat(1000);
  for (const [type, body] of [
    ["application/json", list],
    ["text/html", page],
  ]) {
    const { data, details } = await callFor(t, typed(type, body), { format: "readable" }, agent);
    assert.deepEqual([details.body.view, details.body.viewPath], [undefined, undefined]);
    assertSameBytes(data.body, body);
    assert.equal(data.truncated, false);
  }
  const { data } = await callFor(t, typed("application/json", list), { jq: ".[]" }, agent);
  assertSameBytes(data.body.trim(), "item\n".repeat(20_000).trim());
});

test("data stops at 1 MiB, between characters, and reports a failed filter", async (t) => {
  const { data } = await callFor(
    t,
    typed("text/plain", "日".repeat(400_000)),
    { format: "readable" },
    { wantsData: true },
  );
  assertSameBytes(data.body, "日".repeat(Math.floor(2 ** 20 / 3)));
  assert.equal(data.truncated, true);
  const failed = await callFor(t, json(1), { jq: 'error("broken")' }, { wantsData: true });
  assert.match(failed.data.filterError, /broken/);
});

test("a download may not write a protected file", async (t) => {
  const folder = tempFolder(t, { "settings.json": "{}" });
  const protectedPaths = [folder.path("settings.json"), folder.path("absent/settings.json")];
  for (const downloadPath of protectedPaths) {
    await fails(
      callFor(t, reply("new"), { downloadPath, overwrite: true }, { protectedPaths }),
      "HTTP_BLOCKED",
      /settings/,
    );
  }
  assert.deepEqual([folder.list(), folder.read("settings.json")], [["settings.json"], "{}"]);
});
