import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNote, bodyOf, drip, request, serve, typed } from "./support/index.mjs";

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const gbk = [0xc4, 0xe3, 0xba, 0xc3]; // 你好
const shiftJis = [0x93, 0xfa, 0x96, 0x7b]; // 日本
const utf16 = (text) => Buffer.from(text, "utf16le");
const equiv = '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=Shift_JIS">';
const declaration = "<?xml version='1.0' encoding='GBK'?>";

const cases = [
  ["GBK in the header", "text/plain; charset=gbk", bytes(gbk), "你好", /gbk/i],
  ["a quoted label in upper case", 'text/plain;CHARSET="GB2312"', bytes(gbk), "你好", /gb/i],
  ["Latin-1, which means windows-1252", "text/plain; charset=iso-8859-1", bytes([0xe9, 0x80]), "é€", /1252/],
  ["meta charset", "text/html", bytes("<meta charset=shift_jis>", shiftJis), "<meta charset=shift_jis>日本", /jis/i],
  ["meta http-equiv", "text/html", bytes(equiv, shiftJis), `${equiv}日本`, /jis/i],
  ["an XML declaration", "application/xml", bytes(declaration, gbk), `${declaration}你好`, /gbk/i],
  ["the header over meta", "text/html; charset=gbk", bytes(equiv, gbk), `${equiv}你好`, /gbk/i],
  ["a UTF-8 BOM over the header", "text/plain; charset=gbk", bytes("\ufeff你好"), "你好"],
  ["a UTF-16LE BOM", "text/plain", utf16("\ufeffa日😀"), "a日😀", /16le/i],
  ["a UTF-16BE BOM over the header", "application/json; charset=utf-8", utf16("\ufeff[1]").swap16(), "[1]", /16be/i],
  ["UTF-16 in the header alone", "text/plain; charset=utf-16le", utf16("abc"), "abc", /16le/i],
  ["meta in plain text, which is only text", "text/plain", bytes(equiv, "é"), `${equiv}é`],
  ["meta inside a comment", "text/html", bytes(`<!-- ${equiv} -->é`), `<!-- ${equiv} -->é`],
  ["meta that claims UTF-16 in ASCII", "text/html", bytes("<meta charset=utf-16>é"), "<meta charset=utf-16>é"],
  ["an unknown label", "text/plain; charset=nonsense", bytes("é"), "é"],
];

for (const [title, type, body, text, charset] of cases) {
  test(`charset: ${title}`, async (t) => {
    const server = await serve(t, typed(type, body));
    for (const format of ["raw", "readable"]) {
      const result = await request({ url: server.url, format });
      assert.equal(bodyOf(result), text);
      assert.equal(result.details.body.encoding, "utf-8");
      assert.match(result.details.body.charset ?? "none", charset ?? /none/);
    }
  });
}

test("bytes that do not decode get a note, and no charset is guessed", async (t) => {
  const result = await request({ url: (await serve(t, typed("text/plain", bytes("caf", [0xe9], "!")))).url });
  assert.equal(bodyOf(result), "caf\ufffd!");
  assertNote(result, /utf-8/i);
});

test("a whole body that ends inside a character gets the note too", async (t) => {
  const result = await request({ url: (await serve(t, typed("text/plain", bytes("a", [0xe6, 0x97])))).url });
  assert.equal(bodyOf(result), "a\ufffd");
  assertNote(result, /utf-8/i);
});

test("a replacement character that the server sent gets no note", async (t) => {
  const result = await request({ url: (await serve(t, typed("text/plain", "a\ufffd"))).url });
  assert.deepEqual(result.details.notes, []);
});

test("a character split across chunks is whole", async (t) => {
  const pieces = [...Buffer.from("日😀")].map((byte) => Buffer.from([byte]));
  assert.equal(bodyOf(await request({ url: (await serve(t, drip(pieces))).url })), "日😀");
});

test("a cut never splits a character of another charset", async (t) => {
  for (const [label, body, maxBytes, text] of [
    ["gbk", bytes(gbk), 3, "你"],
    ["utf-16le", utf16("a😀"), 4, "a"],
  ]) {
    const server = await serve(t, typed(`text/plain; charset=${label}`, body));
    const result = await request({ url: server.url, maxBytes });
    assert.deepEqual([bodyOf(result), result.details.body.truncated], [text, true]);
  }
});
