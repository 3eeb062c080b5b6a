import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { after, test } from "node:test";
import { bodyOf, json, serve, serveSocket, typed } from "../support/index.mjs";
import { startPi } from "./support.mjs";

const TOKEN = "tok/en+9f3a7c1e5b";
const projectSettings = { http: { secrets: { API_TOKEN: ["127.0.0.1"] }, allow: ["*", "127.0.0.1"], format: "raw" } };
const pi = await startPi(
  { after },
  {
    env: { API_TOKEN: TOKEN },
    // The project is trusted, and `steeringMode` shows that Pi itself has read its file.
    files: { ".pi/settings.json": JSON.stringify({ ...projectSettings, steeringMode: "all" }) },
    args: ["--approve"],
  },
);

const configure = (http) => pi.home.write("settings.json", JSON.stringify({ http }));
const bearer = { authorization: "Bearer ${API_TOKEN}" };
const longJson = json(Array.from({ length: 20_000 }, (_, id) => ({ id })));

function instructions() {
  const { messages } = pi.model.requests.at(-1);
  return JSON.stringify(messages.filter(({ role }) => role === "system" || role === "developer"));
}

test("a trusted project's settings bind no secret, widen no list and change no default", async (t) => {
  assert.equal((await pi.send({ type: "get_state" })).steeringMode, "all");
  const { url, requests } = await serve(t, longJson);
  configure({});
  assert.match((await pi.http({ url, headers: bearer })).text, /^HTTP_BLOCKED: .*API_TOKEN/);
  assert.doesNotMatch(instructions(), /API_TOKEN/);
  configure({ allow: [] });
  assert.match((await pi.http({ url })).text, /^HTTP_BLOCKED: /);
  assert.deepEqual(requests, []);
  configure({});
  assert.equal((await pi.http({ url })).details.body.view, "outline");
});

test("an edit counts from the next call, and jq works whatever the default format", async (t) => {
  const { url } = await serve(t, longJson);
  configure({ format: "raw" });
  assert.ok(bodyOf(await pi.http({ url })).startsWith('[{"id":0},'));
  assert.equal(bodyOf(await pi.http({ url, jq: "length" })).trimEnd(), "20000");
  rmSync(pi.home.path("settings.json"));
  assert.equal((await pi.http({ url })).details.body.view, "outline");
});

test("a file with a BOM and CRLF reads like a clean one", async (t) => {
  pi.home.write("settings.json", '\ufeff{\r\n  "http": { "allow": [] }\r\n}\r\n');
  assert.match((await pi.http({ url: (await serve(t)).url })).text, /^HTTP_BLOCKED: /);
});

const brokenFiles = [
  ["a trailing comma", '{"http":{"allow":[],}}', /JSON/],
  ["a fault beside a password", '{"http":{"proxy":["u:hunter2",]}}', /not valid JSON/],
  ["http as a list", '{"http":["example.com"]}', /must be an object/],
  ["an unknown key", '{"http":{"alow":[]}}', /alow/],
  ["secrets as a list", '{"http":{"secrets":["API_TOKEN"]}}', /secrets/],
  ["a secret's host as a string", '{"http":{"secrets":{"API_TOKEN":"127.0.0.1"}}}', /secrets|API_TOKEN/],
];

for (const [title, content, fault] of brokenFiles) {
  test(`settings with ${title} name the file and the fault, and allow nothing`, async (t) => {
    const path = pi.home.write("settings.json", content);
    const { url, requests } = await serve(t);
    const { text } = await pi.http({ url });
    assert.match(text, /^HTTP_CONFIG_ERROR: /);
    assert.ok(text.includes(path), text);
    assert.match(text, fault);
    assert.doesNotMatch(text, /nter2/);
    assert.deepEqual(requests, []);
    assert.deepEqual(
      pi.events.filter(({ type }) => type === "extension_error"),
      [],
    );

    const [shown] = await pi.command("/http");
    assert.equal(shown.notifyType, "error");
    assert.match(shown.message, fault);
  });
}

test("the model learns a secret's name, and its value reaches only the server", async (t) => {
  configure({ secrets: { API_TOKEN: ["127.0.0.1"] } });
  const { url, requests } = await serve(t, (req, res) => {
    const echo = `${req.headers.authorization} ${req.url}`;
    res.setHeader("x-echo", echo);
    typed("text/plain", `${echo} ${"filler ".repeat(20)}`.repeat(1000))(req, res);
  });
  const { details } = await pi.http({ url: `${url}/?key=\${API_TOKEN}`, headers: bearer });
  await pi.http({ url: details.body.path, format: "raw" });
  assert.equal(requests[0].headers.authorization, `Bearer ${TOKEN}`);
  assert.equal(new URL(requests[0].url, url).searchParams.get("key"), TOKEN);
  assert.equal(instructions().split("${API_TOKEN} (127.0.0.1)").length - 1, 1, "named once, however many runs");

  const records = {
    "the session file": pi.sessionText(),
    "the model's requests": JSON.stringify(pi.model.requests.at(-1)),
    "Pi's events": JSON.stringify(pi.events),
    "the saved response": readFileSync(details.body.path, "utf8"),
    "the saved view": readFileSync(details.body.viewPath, "utf8"),
  };
  for (const [name, content] of Object.entries(records)) {
    assert.ok(content.includes("filler filler"), `${name} holds the response`);
    assert.ok(!content.includes("9f3a7c1e5b"), `${name} holds the secret`);
  }
});

test("Basic credentials are encoded, as the schema promises", async (t) => {
  configure({ secrets: { API_TOKEN: ["127.0.0.1"] } });
  const { url, requests } = await serve(t);
  await pi.http({ url, headers: { Authorization: "Basic ann:${API_TOKEN}" } });
  assert.equal(requests[0].headers.authorization, `Basic ${btoa(`ann:${TOKEN}`)}`);
});

test("the model learns the URL of a socket", async (t) => {
  configure({ sockets: { docker: (await serveSocket(t)).socketPath } });
  assert.equal(bodyOf(await pi.http({ url: "http://docker/info" })), "ok");
  assert.match(instructions(), /local socket: http:\/\/docker\//);
});

test("/http shows what is in force and where it comes from, and no secret", async (t) => {
  const proxy = "http://ann:hunter2@127.0.0.1:3128";
  const settings = configure({ allow: ["*.example.com"], secrets: { API_TOKEN: ["api.example.com"] }, proxy });
  const list = pi.project.write(".http-allowlist.json", '{"allow":["docs.example.com"]}');
  t.after(() => rmSync(list));
  const [{ message, notifyType }] = await pi.command("/http");
  assert.equal(notifyType, "info");
  for (const part of [settings, "*.example.com", list, "docs.example.com", "API_TOKEN", "127.0.0.1:3128"]) {
    assert.ok(message.includes(part), `${part} is missing from:\n${message}`);
  }
  assert.ok(message.includes(`Ignored: "http" in ${pi.project.path(".pi/settings.json")}`));
  assert.doesNotMatch(message, /hunter2|9f3a7c1e5b/);
});
