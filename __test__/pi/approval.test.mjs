import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { after, beforeEach, test } from "node:test";
import { packageRoot, redirect, serve, sleep, until } from "../support/index.mjs";
import { setUpPi } from "./support.mjs";

const LIST = ".http-allowlist.json";
const setup = await setUpPi({ after });
const pi = await setup.start();

const configure = (http) => pi.home.write("settings.json", JSON.stringify({ http }));
const writeList = (...allow) => pi.project.write(LIST, JSON.stringify({ allow }));
const listed = () => JSON.parse(pi.project.read(LIST)).allow;
const together = (...calls) => pi.turn(...calls.map((args) => ({ name: "http", args })));

const [no, once, always] = [/^No$/, /once/, /^Always|session/].map(
  (label) => (dialog) => dialog.options.find((option) => label.test(option)),
);

beforeEach(async () => {
  configure({});
  rmSync(pi.project.path(LIST), { force: true });
  pi.dialogs.length = 0;
  await pi.send({ type: "new_session" });
});

test("no, or a dismissed dialog, blocks the call before any connection", async (t) => {
  writeList();
  const server = await serve(t);
  for (pi.onDialog of [no, () => undefined]) {
    assert.match((await pi.http({ url: `${server.url}/a`, json: { a: 1 } })).text, /^HTTP_BLOCKED: /);
  }
  assert.equal(pi.dialogs.length, 2);
  assert.ok(pi.dialogs[0].title.includes(`POST ${server.url}/a`), pi.dialogs[0].title);
  assert.equal(pi.dialogs[0].options[0], "No", "a stray Enter refuses");
  assert.equal(server.connections, 0);
});

test("once lets one call through, and the deadline waits for the answer", async (t) => {
  writeList();
  const { url } = await serve(t);
  pi.onDialog = (dialog) => sleep(1200).then(() => once(dialog));
  assert.match((await pi.http({ url, timeoutMs: 1000 })).text, /^HTTP 200/);
  pi.onDialog = no;
  assert.match((await pi.http({ url })).text, /^HTTP_BLOCKED: /);
  assert.deepEqual(listed(), []);
});

test("always adds the host to the file, where it can be taken out again", async (t) => {
  const path = writeList("api.example.com");
  const { url } = await serve(t);
  pi.onDialog = always;
  assert.match((await pi.http({ url })).text, /^HTTP 200/);
  assert.match((await pi.http({ url })).text, /^HTTP 200/);
  assert.equal(pi.dialogs.length, 1);
  assert.ok(always(pi.dialogs[0]).includes(path));
  assert.match(listed().join(" "), /^api\.example\.com 127\.0\.0\.1(:\d+)?$/);

  writeList("api.example.com");
  pi.onDialog = no;
  assert.match((await pi.http({ url })).text, /^HTTP_BLOCKED: /);
});

test("always lasts for the session when the settings refused, and writes nothing", async (t) => {
  configure({ allow: [] });
  const { url } = await serve(t);
  pi.onDialog = always;
  assert.match((await pi.http({ url })).text, /^HTTP 200/);
  assert.match((await pi.http({ url })).text, /^HTTP 200/);
  assert.equal(pi.dialogs.length, 1);
  assert.match((await pi.command("/http"))[0].message, /Allowed for this session: 127\.0\.0\.1/);
  assert.deepEqual(pi.project.list(), []);
  assert.deepEqual(JSON.parse(pi.home.read("settings.json")).http, { allow: [] });

  pi.onDialog = no;
  writeList();
  assert.match((await pi.http({ url })).text, /^HTTP_BLOCKED: /, "the file still narrows");
  rmSync(pi.project.path(LIST));
  await pi.send({ type: "new_session" });
  assert.match((await pi.http({ url })).text, /^HTTP_BLOCKED: /);
});

for (const [name, answer, outcome, entries] of [
  ["no", no, /^HTTP_BLOCKED: /, 0],
  ["once", once, /^HTTP 200/, 0],
  ["always", always, /^HTTP 200/, 1],
]) {
  test(`parallel calls to one host ask once (${name})`, async (t) => {
    writeList();
    const { url } = await serve(t);
    pi.onDialog = answer;
    const results = await together(...[1, 2, 3, 4].map((page) => ({ url: `${url}/${page}` })));
    assert.equal(results.filter(({ text }) => outcome.test(text)).length, 4);
    assert.equal(pi.dialogs.length, 1);
    assert.equal(listed().length, entries);
  });
}

test("two hosts are asked about one after the other, and each has its own answer", async (t) => {
  writeList();
  const server = await serve(t);
  const shownSoFar = [];
  pi.onDialog = async (dialog) => {
    await sleep(100);
    shownSoFar.push(pi.dialogs.length);
    return (dialog.title.includes("localhost") ? no : once)(dialog);
  };
  const [byName, byAddress] = await together({ url: server.named("localhost") }, { url: server.url });
  assert.match(byName.text, /^HTTP_BLOCKED: /);
  assert.match(byAddress.text, /^HTTP 200/);
  assert.deepEqual(shownSoFar, [1, 2]);
});

test("a host reached by redirect is asked about, and the first request is not repeated", async (t) => {
  writeList("127.0.0.1");
  const second = await serve(t);
  const first = await serve(t, redirect(303, `${second.named("localhost")}/next`));
  pi.onDialog = once;
  assert.match((await pi.http({ url: `${first.url}/order`, json: { a: 1 } })).text, /^HTTP 200/);
  assert.ok(pi.dialogs[0].title.endsWith(`${second.named("localhost")}/next\nRedirected from ${first.url}/order`));
  assert.deepEqual([first.requests.length, second.requests.length], [1, 1]);
});

test("an abort ends the wait, and the next call asks afresh", async (t) => {
  writeList();
  const server = await serve(t);
  pi.onDialog = () => new Promise(() => {});
  const calls = together({ url: server.url }, { url: server.url });
  await until(() => pi.dialogs.length === 1);
  await pi.send({ type: "abort" });
  assert.equal((await calls).filter(({ content }) => content[0].text.startsWith("HTTP_ABORTED: ")).length, 2);
  assert.equal(server.connections, 0);

  pi.onDialog = once;
  assert.match((await pi.http({ url: server.url })).text, /^HTTP 200/);
});

test("a broken file never asks", async (t) => {
  pi.project.write(LIST, '{"allow":[');
  pi.onDialog = once;
  const server = await serve(t);
  assert.match((await pi.http({ url: server.url })).text, /^HTTP_CONFIG_ERROR: .*\.http-allowlist\.json/);
  assert.deepEqual([pi.dialogs.length, server.connections], [0, 0]);
});

test("with no UI the call is blocked, naming the file to edit", async (t) => {
  const path = writeList();
  const server = await serve(t);
  setup.model.turns.push([{ name: "http", args: { url: server.url } }]);
  await setup.run("--model", "scripted/model", "-e", packageRoot, "-p", "go");
  const { content } = setup.model.requests.at(-1).messages.at(-1);
  assert.match(content, /^HTTP_BLOCKED: /);
  assert.ok(content.includes(path), content);
  assert.equal(server.connections, 0);
});
