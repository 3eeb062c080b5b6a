import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { assertNote, bodyOf, json, needsProgram, request, serve } from "./support/index.mjs";
import { document, failingFilters, filters, newerFilters } from "./view-jq-cases.mjs";

const version = spawnSync("jq", ["--version"], { encoding: "utf8" }).stdout ?? "";
const needsJq = needsProgram(version, "install jq");
const knowsNewerFilters = /^jq-1\.([89]|\d\d)/.test(version);
const SEPARATOR = "--- next filter ---";

/** What the jq program prints for each filter. One process runs them all, since jq 1.6 is slow to start. */
function realOutputs(list) {
  const program = list.map((filter) => `(${filter})`).join(`, "${SEPARATOR}", `);
  const { status, stdout, stderr } = spawnSync("jq", ["-cr", program], {
    input: JSON.stringify(document),
    encoding: "utf8",
  });
  assert.equal(status, 0, stderr);
  return stdout.replaceAll("\r\n", "\n").split(`${SEPARATOR}\n`);
}

async function assertOutputs(t, list, expected) {
  const { url } = await serve(t, json(document));
  for (const [index, jq] of list.entries()) {
    const result = await request({ url, jq });
    assert.equal(result.details.body.view, "jq", `${jq}\n${result.details.notes}`);
    assert.equal(bodyOf(result), expected[index], jq);
  }
}

for (const [topic, list] of Object.entries(filters)) {
  test(`${topic}: ${list.length} filters print what jq prints`, needsJq, (t) =>
    assertOutputs(t, list, realOutputs(list)),
  );
}

test("filters that need a recent jq print what it prints", async (t) => {
  const list = newerFilters.map(([filter]) => filter);
  const expected = newerFilters.map(([, output]) => `${output}\n`);
  if (knowsNewerFilters) assert.deepEqual(realOutputs(list), expected);
  await assertOutputs(t, list, expected);
});

test("filters that fail in jq fail here", needsJq, async (t) => {
  const outcomes = realOutputs(failingFilters.map((filter) => `try ([${filter}] | "passed") catch "failed"`));
  const { url } = await serve(t, json(document));
  for (const [index, jq] of failingFilters.entries()) {
    assert.equal(outcomes[index], "failed\n", jq);
    const result = await request({ url, jq });
    assert.equal(result.details.body.view, undefined, jq);
    assertNote(result, /failed/);
  }
});
