import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { bodyOf, headOf, json, noise, refusingUrl, reply, serve, staysOpen, typed } from "../support/index.mjs";
import { startPi } from "./support.mjs";

const pi = await startPi({ after });

const get = async (t, handler, params) => pi.http({ url: (await serve(t, handler)).url, ...params });

function assertCutToFit({ text, details }) {
  assert.ok(Buffer.byteLength(text) <= 51_200, `${Buffer.byteLength(text)} bytes`);
  assert.ok(text.trimEnd().split("\n").length <= 2000);
  assert.match(text, /^Body: .*truncated=true/m);
  assert.equal(details.body.truncated, true);
}

function png(width, height) {
  const u32 = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, data) => {
    const content = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([u32(data.length), content, u32(crc32(content))]);
  };
  const rows = Array.from({ length: height }, (_, row) => Buffer.concat([Buffer.of(0), noise(width, `${row}`)]));
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([u32(width), u32(height), Buffer.of(8, 0, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

const imagesIn = ({ content }) => content.filter(({ type }) => type === "image");

test("the model receives the status, URL, headers and body", async (t) => {
  const { url } = await serve(t, json({ name: "Ann" }));
  const result = await pi.http({ url: `${url}/me` });
  assert.deepEqual(headOf(result).split("\n").slice(0, 4), [
    "HTTP 200 OK",
    `URL: ${url}/me`,
    "Body: encoding=utf-8 bytes=14 truncated=false",
    "Headers:",
  ]);
  assert.match(result.text, /^content-type: application\/json$/m);
  assert.equal(bodyOf(result), '{"name":"Ann"}');
  assert.equal(result.details.status, 200);
});

test("the model is offered 17 parameters, in under 4,000 characters with the guidelines", async (t) => {
  await get(t, reply());
  const { tools, messages } = pi.model.requests.at(-1);
  const tool = tools.find((tool) => tool.function.name === "http").function;
  const names =
    "url method headers body json form files timeoutMs insecure maxBytes downloadPath overwrite bodyFile sha256 format jq retries";
  assert.deepEqual(Object.keys(tool.parameters.properties).sort(), names.split(" ").sort());
  assert.deepEqual(tool.parameters.required, ["url"]);
  assert.equal(tool.parameters.additionalProperties, false);
  assert.doesNotMatch(JSON.stringify(tool), /patternProperties|anyOf/);

  const guidance = messages[0].content.split("\n").filter((line) => /^- .*\bhttp\b/.test(line));
  assert.equal(guidance.length, 4, "the snippet and three guidelines, each naming the tool");
  const size = JSON.stringify(tool).length + guidance.join("\n").length;
  t.diagnostic(`${size} characters`);
  assert.ok(size < 4000);
});

test("an error status is a result, and a failure is an error with its code", async (t) => {
  const notFound = await get(t, json({ message: "no such user" }, 404), { jq: ".name" });
  assert.equal(notFound.isError, false);
  assert.equal(bodyOf(notFound), '{"message":"no such user"}');

  const refused = await pi.http({ url: await refusingUrl(t) });
  assert.equal(refused.isError, true);
  assert.match(refused.text, /^HTTP_REQUEST_FAILED: .*refused/i);
});

for (const format of ["raw", "readable"]) {
  test(`a 100 KB line is cut to fit, not dropped (${format})`, async (t) => {
    const line = noise(50_000).toString("hex");
    const result = await get(t, typed("text/plain", line), { format });
    assertCutToFit(result);
    assert.ok(bodyOf(result).replaceAll("\n", "").startsWith(line.slice(0, 48_000)));
  });

  test(`5,000 short lines are cut to fit (${format})`, async (t) => {
    const result = await get(t, typed("text/plain", "line\n".repeat(5000)), { format });
    assertCutToFit(result);
    assert.ok(bodyOf(result).startsWith("line\n".repeat(1950)));
  });
}

test("base64 is cut to fit, and decodes to the bytes that details count", async (t) => {
  const bytes = noise(100_000);
  const result = await get(t, typed("application/octet-stream", bytes), { format: "raw" });
  assertCutToFit(result);
  assert.ok(result.details.body.bytes > 36_000);
  assert.deepEqual(Buffer.from(bodyOf(result), "base64"), bytes.subarray(0, result.details.body.bytes));
});

test("headers larger than Pi's limit leave room for the body", async (t) => {
  const headers = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`x-${n}`, "v".repeat(4000)]));
  const result = await get(t, reply("the body", headers));
  assert.ok(Buffer.byteLength(result.text) <= 51_200);
  assert.equal(bodyOf(result), "the body");
});

test("large JSON is an outline, and jq on the saved path needs no second request", async (t) => {
  const items = Array.from({ length: 25_000 }, (_, id) => ({ id, name: `item ${id}`, note: "x".repeat(64) }));
  const server = await serve(t, json({ items }));
  const outline = await pi.http({ url: server.url });
  assert.match(bodyOf(outline), /25,?000/);
  assert.ok(outline.text.length < 5000);
  assert.ok(outline.text.includes(outline.details.body.path));

  const entry = await pi.http({ url: outline.details.body.path, jq: ".items[] | select(.id == 24990) | .name" });
  assert.equal(bodyOf(entry).trimEnd(), "item 24990");
  assert.equal(server.requests.length, 1);
});

test("Pi's read reaches the end of a long line through the saved view", async (t) => {
  const { details } = await get(t, typed("text/plain", `${"word ".repeat(30_000)}THE-END`));
  const lineCount = readFileSync(details.body.viewPath, "utf8").trimEnd().split("\n").length;
  const { text } = await pi.call("read", { path: details.body.viewPath, offset: lineCount - 1 });
  assert.match(text, /THE-END/);
});

for (const headers of [{ "content-type": "text/plain" }, {}]) {
  test(`a PDF labelled ${headers["content-type"] ?? "as nothing"} is a path, size and type`, async (t) => {
    const pdf = Buffer.concat([Buffer.from("%PDF-1.7\n1 0 obj\nstream\n"), noise(20_000)]);
    const { text, details } = await get(t, reply(pdf, headers));
    assert.deepEqual(readFileSync(details.body.path), pdf);
    assert.ok(text.includes(details.body.path) && text.includes(`${pdf.length}`), text);
    assert.match(text.replace(details.body.path, ""), /pdf/i);
    assert.ok(text.length < 600, text);
  });
}

test("an image reaches the model as an image", async (t) => {
  const image = png(64, 64);
  await get(t, typed("image/png", image));
  const received = JSON.stringify(pi.model.requests.at(-1).messages.at(-1));
  assert.ok(received.includes(`data:image/png;base64,${image.toString("base64")}`));
});

test("an oversized image is scaled down, and the text says by how much", async (t) => {
  const result = await get(t, typed("image/png", png(4000, 8)));
  assert.equal(imagesIn(result).length, 1);
  assert.match(headOf(result), /^Note: .*4000x8.*2000x4/m);
});

test("a login page labelled as an image is shown as text", async (t) => {
  const page = "<html><body>Please sign in</body></html>";
  const result = await get(t, typed("image/png", page));
  assert.deepEqual(imagesIn(result), []);
  assert.equal(bodyOf(result), page);
});

test("half a PNG is not attached, and the text says why", async (t) => {
  const result = await get(t, typed("image/png", png(64, 64).subarray(0, 2000)));
  assert.deepEqual(imagesIn(result), []);
  assert.match(headOf(result), /^Note: No image is attached.*does not decode/m);
  assert.match(result.details.notes.at(-1), /does not decode/);
});

test("a downloaded image is only saved", async (t) => {
  const result = await get(t, typed("image/png", png(8, 8)), { downloadPath: "logo.png" });
  assert.deepEqual(imagesIn(result), []);
  assert.deepEqual(pi.project.bytes("logo.png"), png(8, 8));
});

test("an event stream that stays open gives the events so far", async (t) => {
  const events = "data: one\n\ndata: two\n\ndata: three\n\n";
  const result = await get(t, staysOpen(events, { "content-type": "text/event-stream" }), { timeoutMs: 1000 });
  assert.equal(result.isError, false, result.text);
  assert.equal(bodyOf(result).trimEnd(), events.trimEnd());
  assert.equal(result.details.body.truncated, true);
});
