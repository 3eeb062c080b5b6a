import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, reply, serve, typed } from "../support/index.mjs";
import { startPi } from "./support.mjs";

const pi = await startPi({ after }, { args: ["--tools", "+codemode"] });

/** Runs `main(tools, url)` as a codemode script against a new server, and gives what it returned. */
async function script(t, handler, main) {
  const { url } = await serve(t, handler);
  const code = `return "RESULT" + JSON.stringify(await (${main})(tools, ${JSON.stringify(url)}))`;
  const { text, isError } = await pi.call("codemode", { code });
  assert.equal(isError, false, text);
  return JSON.parse(text.split("RESULT")[1]);
}

test("a script pages through a Link-header API whose pages are too large to show", async (t) => {
  const pages = (req, res) => {
    const page = Number(new URL(req.url, "http://localhost").searchParams.get("page") ?? 1);
    if (page < 4) res.setHeader("link", `<http://${req.headers.host}/?page=${page + 1}>; rel="next"`);
    json(Array.from({ length: 1000 }, (_, n) => ({ id: (page - 1) * 1000 + n, note: "x".repeat(100) })))(req, res);
  };
  const outcome = await script(t, pages, async (tools, first) => {
    const ids = [];
    for (let url = first; url; ) {
      const { headers, body } = await tools.http({ url });
      ids.push(...JSON.parse(body).map(({ id }) => id));
      url = headers.link?.match(/<(.*?)>; rel="next"/)[1];
    }
    return { count: ids.length, inOrder: ids.every((id, index) => id === index) };
  });
  assert.deepEqual(outcome, { count: 4000, inOrder: true });
});

test("a script gets the status, each cookie and the filter's output", async (t) => {
  const headers = { "content-type": "application/json", "set-cookie": ["a=1", "b=2"] };
  const result = await script(t, reply('{"id":1736184243098437392}', headers, 201), (tools, url) =>
    tools.http({ url, jq: ".id" }),
  );
  assert.deepEqual([result.status, result.view, result.truncated], [201, "jq", false]);
  assert.equal(result.headers["set-cookie"], "a=1\nb=2");
  assert.equal(result.body.trimEnd(), "1736184243098437392");
});

test("a script gets HTML as sent, and is told of a cut at 1 MiB, whatever the default format", async (t) => {
  pi.home.write("settings.json", '{"http":{"format":"raw"}}');
  t.after(() => pi.home.write("settings.json", "{}"));
  const routes = { "/page": typed("text/html", "<p>text</p>".repeat(2000)), "/long": reply("x".repeat(2 << 20)) };
  const results = await script(t, routes, async (tools, url) => {
    const both = await Promise.all(["/page", "/long"].map((path) => tools.http({ url: url + path })));
    return both.map(({ body, truncated, view, notes }) => [
      body.length,
      truncated,
      view ?? null,
      /Markdown|viewPath/.test(notes),
    ]);
  });
  assert.deepEqual(results, [
    [22_000, false, null, false],
    [1 << 20, true, null, false],
  ]);
});

test("a failed filter rejects in a script, and is a note for the model", async (t) => {
  const routes = { "/json": json({ a: 1 }), "/text": typed("text/plain", "not JSON") };
  const outcomes = await script(t, routes, (tools, url) =>
    Promise.all(["/json", "/text"].map((path) => tools.http({ url: url + path, jq: ".a[]" }).catch(String))),
  );
  for (const outcome of outcomes) assert.match(outcome, /HTTP 200 .*jq gave no result: ./);

  const direct = await pi.http({ url: `${(await serve(t, routes)).url}/json`, jq: ".a[]" });
  assert.equal(direct.isError, false);
  assert.match(direct.text, /^Note: .*jq/m);
});

test("an error status reaches a script as a result, with its own body", async (t) => {
  const result = await script(t, json({ message: "gone" }, 410), (tools, url) => tools.http({ url, jq: ".items[]" }));
  assert.deepEqual([result.status, result.body, result.view], [410, '{"message":"gone"}', undefined]);
});
