import assert from "node:assert/strict";
import { test } from "node:test";
import {
  agentCall,
  bodyOf,
  fails,
  redirectsOnRequest,
  serveEveryHost,
  sleep,
  tempFolder,
  until,
} from "./support/index.mjs";

const FILE = ".http-allowlist.json";
const listed = '{"allow": ["listed.test"]}';

/** `get(url, params, options)` calls under these lists, and `answer` stands for the person. */
async function setUp(t, { allow, file }, answer) {
  const server = await serveEveryHost(t, redirectsOnRequest);
  const folder = tempFolder(t, file ? { [FILE]: file } : {});
  const questions = [];
  const approve = async (question, ended) => {
    questions.push(question);
    return typeof answer === "function" ? answer(ended) : answer;
  };
  const get = (url, params, options) =>
    agentCall({ url, ...params }, { cwd: folder.root, config: { ...server.config, allow }, ...options }, { approve });
  return { server, folder, questions, get };
}

test("once lets one call through, and a listed host never asks", async (t) => {
  const { folder, questions, get } = await setUp(t, { file: listed }, "once");
  await get("http://listed.test/");
  assert.equal(bodyOf(await get("http://new.test/a?b")), "ok");
  assert.deepEqual(questions, [
    { host: "new.test", url: "http://new.test/a?b", byConfig: false, file: folder.path(FILE) },
  ]);
  await get("http://new.test/");
  assert.deepEqual([questions.length, folder.read(FILE)], [2, listed]);
});

test("always adds the entry to the file, with its port", async (t) => {
  const { folder, questions, get } = await setUp(t, { file: `\ufeff${listed}\r\n` }, "always");
  for (const url of ["http://new.test:8443/", "http://new.test:8443/", "http://NEW.test/"]) await get(url);
  assert.equal(questions.length, 2);
  assert.deepEqual(JSON.parse(folder.read(FILE).trim()), { allow: ["listed.test", "new.test:8443", "new.test"] });
  assert.deepEqual(folder.list(), [FILE]);
});

test("answers given at once for several hosts all reach the file", async (t) => {
  const { folder, get } = await setUp(t, { file: listed }, "always");
  const hosts = ["a.test", "b.test", "c.test", "d.test"];
  await Promise.all([...hosts, ...hosts].map((host) => get(`http://${host}/`)));
  assert.deepEqual(JSON.parse(folder.read(FILE)).allow.sort(), [...hosts, "listed.test"]);
});

test("always under config.allow writes no file", async (t) => {
  const { folder, questions, get } = await setUp(t, { allow: [] }, "always");
  await get("http://new.test/");
  assert.deepEqual(questions, [{ host: "new.test", url: "http://new.test/", byConfig: true }]);
  assert.deepEqual(folder.list(), []);
});

test("two lists that refuse ask one question", async (t) => {
  const { folder, questions, get } = await setUp(t, { allow: [], file: listed }, "once");
  await get("http://new.test/");
  assert.deepEqual(questions, [{ host: "new.test", url: "http://new.test/", byConfig: true, file: folder.path(FILE) }]);
});

for (const [title, answer] of [
  ["no", "no"],
  ["a dismissed question", undefined],
  ["an answer that is none of the three", "yes"],
]) {
  test(`${title} is HTTP_BLOCKED, and is not asked again by retries`, async (t) => {
    const { server, questions, get } = await setUp(t, { file: listed }, answer);
    await fails(get("http://new.test/", { retries: 2 }), "HTTP_BLOCKED", /new\.test/);
    assert.deepEqual([server.connections, questions.length], [0, 1]);
  });
}

test("a question that fails lets nothing through", async (t) => {
  const { server, get } = await setUp(t, { file: listed }, () => Promise.reject(new Error("no terminal")));
  await assert.rejects(get("http://new.test/"));
  assert.equal(server.connections, 0);
});

test("a redirect asks with its source, repeats no request, and asks once for a host", async (t) => {
  const { server, questions, get } = await setUp(t, { file: listed }, "once");
  const start = `http://listed.test/?to=${encodeURIComponent("http://new.test/?to=/end")}`;
  await get(start, { body: "pay" });
  assert.deepEqual(server.urls(), [start, "http://new.test/?to=/end", "http://new.test/end"]);
  assert.deepEqual(
    questions.map(({ host, redirectedFrom }) => [host, redirectedFrom]),
    [["new.test", start]],
  );
});

test("the deadline waits for the person", async (t) => {
  const { get } = await setUp(t, { file: listed }, () => sleep(700, "once"));
  assert.equal(bodyOf(await get("http://listed.test/?to=http://new.test/", { timeoutMs: 600 })), "ok");
});

test("an abort withdraws the question, and a late answer does nothing", async (t) => {
  const controller = new AbortController();
  let withdrawn;
  const answerLate = async (ended) => {
    withdrawn = ended;
    controller.abort();
    await until(() => ended.aborted);
    return "always";
  };
  const { server, folder, get } = await setUp(t, { file: listed }, answerLate);
  await fails(get("http://new.test/", {}, { signal: controller.signal }), "HTTP_ABORTED");
  assert.ok(withdrawn.aborted);
  await sleep(30);
  assert.deepEqual([server.connections, folder.read(FILE)], [0, listed]);
});

test("a broken file, a Host header and a bad parameter never ask", async (t) => {
  const broken = await setUp(t, { file: "{" }, "always");
  await fails(broken.get("http://new.test/"), "HTTP_CONFIG_ERROR");
  const { questions, get } = await setUp(t, { file: listed }, "always");
  await fails(get("http://new.test/", { headers: { host: "listed.test" } }), "HTTP_BLOCKED");
  await fails(get("http://new.test/", { bodyFile: "missing" }), "HTTP_FILE_ERROR");
  assert.deepEqual([...broken.questions, ...questions], []);
});
