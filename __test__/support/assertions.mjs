import assert from "node:assert/strict";

/** Asserts that a call rejects with this code and a message matching every pattern. Returns the error. */
export async function fails(call, code, ...patterns) {
  const error = await call.then(
    (result) => assert.fail(`expected ${code}, got:\n${result.text.slice(0, 600)}`),
    (reason) => reason,
  );
  assert.ok(error instanceof Error, `expected an Error, got ${error}`);
  assert.equal(error.code, code, `expected ${code}, got ${error.message}`);
  assert.ok(error.message.startsWith(`${code}: `), error.message);
  for (const pattern of patterns) assert.match(error.message, pattern);
  return error;
}

/** Asserts that one note matches every pattern, in the details and in the text. */
export function assertNote({ text, details }, ...patterns) {
  const note = details.notes.find((candidate) => patterns.every((pattern) => pattern.test(candidate)));
  assert.ok(note, `no note matches ${patterns.join(" and ")} in ${JSON.stringify(details.notes)}`);
  assert.ok(text.includes(`\nNote: ${note}\n`), `the text lacks the note: ${note}`);
}

export function assertIncludes(text, part) {
  assert.ok(text.includes(part), `${JSON.stringify(part)} is missing from:\n${text.slice(0, 2000)}`);
}

export function assertLacks(text, part) {
  const at = text.indexOf(part);
  assert.equal(at, -1, `${JSON.stringify(part)} appears in:\n${text.slice(Math.max(0, at - 300), at + 300)}`);
}

/** Compares long strings or buffers without the diff, which takes minutes at their size. */
export function assertSameBytes(actual, expected) {
  const [got, wanted] = [Buffer.from(actual), Buffer.from(expected)];
  assert.equal(got.length, wanted.length, `got ${got.length} bytes, expected ${wanted.length}`);
  assert.ok(got.equals(wanted), "the bytes differ");
}
