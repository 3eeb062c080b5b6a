// The tool as Pi loads it, drawn by Pi's own row component.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { discoverAndLoadExtensions, initTheme, ToolExecutionComponent } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { json, packageRoot, redirect, serve, serveRaw, tempFolder } from "../support/index.mjs";

const WIDTH = 100;
const folder = tempFolder({ after });
process.env.PI_CODING_AGENT_DIR = folder.root;
initTheme("dark");
const { extensions, errors } = await discoverAndLoadExtensions([packageRoot], folder.root, folder.root);
assert.deepEqual(errors, []);
const tool = extensions[0].tools.get("http").definition;

const execute = (args) => tool.execute("id", args, undefined, undefined, { cwd: folder.root, hasUI: false });
const textResult = (text, isError) => ({ content: [{ type: "text", text }], details: {}, isError });

/** `lines` is what is left to read once colours are taken out. */
function draw(args, result, { expanded = false, partial = false } = {}) {
  const row = new ToolExecutionComponent("http", "id", args, {}, tool, { requestRender() {} }, folder.root);
  row.setExpanded(expanded);
  if (result) row.updateResult(result, partial);
  const drawn = row.render(WIDTH);
  for (const line of drawn) assert.ok(visibleWidth(line) <= WIDTH, line);
  const colour = /\p{Cc}\[[\d;]*m/gu;
  const lines = drawn.map((line) => line.replace(colour, "").trim()).filter(Boolean);
  return { lines, raw: drawn.join("\n") };
}

test("a call and its result take two lines, and show the body on expand", async (t) => {
  const { url } = await serve(t, { "/old": redirect(307, "/new"), "/new": json({ name: "Ann" }, 201) });
  const args = { url: `${url}/old`, json: { a: 1 } };
  const result = await execute(args);
  const { lines } = draw(args, result);
  assert.equal(lines.length, 2);
  assert.equal(lines[0], `http POST ${url}/old`);
  assert.match(lines[1], /^201 Created · 14B · [\d.]+m?s · redirected \(.*to expand\)$/);

  const expanded = draw(args, result, { expanded: true }).lines;
  assert.equal(expanded[1], 'json: {"a":1}');
  assert.equal(expanded.at(-1), '{"name":"Ann"}');
});

test("a download says whether it was saved, and the status has its own colour", async (t) => {
  const colours = new Set();
  for (const [status, outcome] of [
    [200, "saved"],
    [204, "not saved"],
    [304, "not saved"],
    [404, "not saved"],
  ]) {
    const args = { url: (await serve(t, json({}, status))).url, downloadPath: `${status}.json` };
    const { lines, raw } = draw(args, await execute(args));
    assert.ok(lines[0].endsWith(`→ ${status}.json`));
    assert.ok(lines[1].includes(`· ${outcome}`), lines[1]);
    colours.add(raw.match(new RegExp(`\\[([\\d;]+)m${status} `))[1]);
  }
  assert.equal(colours.size, 3);
});

test("nothing that a server or a model writes reaches the terminal as an escape", async (t) => {
  const escapes = "\x1b]0;title\x07\x1b[2J\x1b[8m\u009b2J\r\b\u202e";
  const head = "HTTP/1.1 200 OK\x9b2J\r\ncontent-type: text/plain\r\nx-a: \x9b2J\r\nconnection: close\r\n\r\n";
  const { url } = await serveRaw(t, Buffer.concat([Buffer.from(head, "latin1"), Buffer.from(`a${escapes}z`)]));
  const args = { url: url + escapes, method: escapes, jq: escapes, downloadPath: escapes, [escapes]: escapes };
  const states = [[await execute({ url })], [textResult(escapes, true)], [textResult(escapes), true]];
  for (const [result, partial] of states) {
    for (const expanded of [false, true]) {
      const { lines, raw } = draw(args, result, { expanded, partial });
      assert.doesNotMatch(lines.join(""), /[\p{Cc}\u202e]/u);
      assert.ok(!raw.includes("\x1b[8m"));
    }
  }
  assert.match(draw(args, states[0][0], { expanded: true }).lines.at(-1), /^a␛\]0;title␇␛\[2J.*z$/);
});

test("a long URL hides neither insecure nor the target", () => {
  const { lines } = draw({ url: `https://localhost/${"a".repeat(5000)}`, insecure: true, downloadPath: "a.zip" });
  assert.match(lines.join("\n"), /^http GET https:\/\/localhost\/a+… insecure → a\.zip$/);
});

test("incomplete or mistyped arguments, and a validation error, are drawn", () => {
  for (const args of [undefined, {}, { url: null, method: 5 }, { url: { a: 1 }, jq: [], json: null }]) {
    assert.match(draw(args).lines[0], /^http GET/);
  }

  const failure = textResult(`Validation failed\n${"detail\n".repeat(30)}end`, true);
  assert.match(draw({}, failure).lines.slice(1).join("|"), /^Validation failed(\|detail){4} \(.*to expand\)$/);
  assert.equal(draw({}, failure, { expanded: true }).lines.at(-1), "end");
});
