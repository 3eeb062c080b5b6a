import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { currentPlatform } from "../../lib/loader.cjs";
import { bodyOf, json, packageRoot, reply, serve, serveProxy, tempFolder } from "../support/index.mjs";
import { piOnBun, piOnNode, setUpPi, startPi } from "./support.mjs";

function copyOfPackage(t) {
  const copy = tempFolder(t);
  const add = (name) => cpSync(join(packageRoot, name), copy.path(name), { recursive: true });
  for (const name of ["package.json", "index.ts", "lib"]) add(name);
  return { ...copy, addBinaries: () => add(`npm/${currentPlatform()}`) };
}

// Over RPC, only an extension can ask for what /reload does.
const RELOADER = 'export default (pi) => pi.registerCommand("again", { handler: (_args, ctx) => ctx.reload() });';

for (const [runtime, command] of Object.entries({ Node: piOnNode, Bun: piOnBun })) {
  test(`on ${runtime}, Pi's httpProxy carries a request, and loopback goes direct`, async (t) => {
    const origin = await serve(t, json({ name: "Ann" }));
    const proxy = await serveProxy(t, { "origin.test:80": origin.port }, { credentials: "ann:hunter2" });
    const setup = await setUpPi(t, { command, settings: { httpProxy: proxy.url.replace("//", "//ann:hunter2@") } });
    // Pi's own client needs this to reach the model.
    setup.spawnOptions.env.NO_PROXY = "127.0.0.1";
    const pi = await setup.start();

    assert.equal(bodyOf(await pi.http({ url: "http://origin.test/me", jq: ".name" })).trimEnd(), "Ann");
    assert.equal(bodyOf(await pi.http({ url: origin.named("localhost") })), '{"name":"Ann"}');
    assert.deepEqual(
      proxy.seen.map(({ target }) => target),
      ["http://origin.test/me"],
    );
    assert.doesNotMatch(pi.sessionText(), /hunter2/);
  });

  test(`on ${runtime}, the tool survives /reload, and asks for a restart after an update`, async (t) => {
    const copy = copyOfPackage(t);
    copy.addBinaries();
    const reloader = tempFolder(t).write("reloader.ts", RELOADER);
    const pi = await startPi(t, { command, extension: copy.root, args: ["-e", reloader] });
    const { url, requests } = await serve(t, json(Array.from({ length: 20_000 }, (_, id) => id)));
    const { details } = await pi.http({ url });

    await pi.command("/again");
    assert.equal(bodyOf(await pi.http({ url: details.body.path, jq: "length" })).trimEnd(), "20000");

    const manifest = JSON.parse(copy.read("package.json"));
    copy.write("package.json", JSON.stringify({ ...manifest, version: "99.0.0" }));
    await pi.command("/again");
    const { text, isError } = await pi.http({ url });
    assert.equal(isError, true);
    assert.match(text, /updated.*Restart Pi/);
    assert.ok(text.includes("99.0.0") && text.includes(manifest.version), text);
    assert.equal(requests.length, 1);
  });
}

test("Pi starts without the addon, says what is missing, and works once it is there", async (t) => {
  const copy = copyOfPackage(t);
  const pi = await startPi(t, { extension: copy.root });
  const { url } = await serve(t);
  const missing = await pi.http({ url });
  assert.equal(missing.isError, true);
  assert.match(missing.text, /pi-http-native.*[Ii]nstall/s);
  assert.equal((await pi.command("/http"))[0].notifyType, "error");
  assert.equal(pi.stderr, "");

  copy.addBinaries();
  assert.equal(bodyOf(await pi.http({ url })), "ok");
});

test("should the core overrun Pi's limits, the backstop cuts the text and marks it", async (t) => {
  const copy = copyOfPackage(t);
  copy.addBinaries();
  const forgetLimits = "module.exports.call = (params, options) => call(params, options);";
  copy.write("lib/call.cjs", copy.read("lib/call.cjs") + forgetLimits);
  const pi = await startPi(t, { extension: copy.root });
  const { text, details } = await pi.http({ url: (await serve(t, reply("line\n".repeat(5000)))).url });
  assert.equal(text.split("\n").length, 2000);
  assert.match(text, /^Body: .*truncated=true/m);
  assert.equal(details.body.truncated, true);
});
