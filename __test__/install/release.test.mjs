// The tarballs of `npm run dist`, installed from a registry by a user with no Rust and with scripts off.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ADDON, currentPlatform, helperName, PLATFORMS } from "../../lib/loader.cjs";
import { NOTICES } from "../../scripts/notices.mjs";
import { setUpPi } from "../pi/support.mjs";
import { json, packageRoot, serve, tempFolder } from "../support/index.mjs";
import { entriesOf, manifestOf, serveRegistry } from "./registry.mjs";
import {
  assertLibraryWorks,
  assertToolWorks,
  callInstalled,
  copyOfSource,
  emptyProject,
  name,
  piSettings,
  run,
  runtimes,
  version,
  withoutRust,
} from "./support.mjs";

const here = currentPlatform();
const filesOf = (platform) => [ADDON, helperName(platform), NOTICES];

// The other platforms get placeholders, which is enough to see which package an installer picks.
const source = copyOfSource({ after });
for (const platform of PLATFORMS) {
  for (const path of filesOf(platform).map((file) => join("npm", platform, file))) {
    if (platform === here) cpSync(join(packageRoot, path), source.path(path));
    else source.write(path, platform);
  }
}
await run("npm", ["run", "dist"], source.root);
const mainTarball = source.path(`dist/${name}-${version}.tgz`);
const tarballOf = (platform) => source.path(`dist/${name}-${platform}-${version}.tgz`);
const registry = await serveRegistry({ after }, [mainTarball, ...PLATFORMS.map(tarballOf)]);
const env = { ...withoutRust({ after }), npm_config_registry: registry };

async function installed(t, ...flags) {
  const project = emptyProject(t);
  await run("npm", ["install", name, ...flags], project.root, env);
  return project;
}

const packagesIn = (project) => project.list("node_modules").filter((entry) => !entry.startsWith("."));
const devProgram = (program) => join(packageRoot, "node_modules/.bin", program);

test("npm installs this platform's binaries alone, and they work on every runtime", async (t) => {
  const project = await installed(t);
  assert.deepEqual(packagesIn(project), [name, `${name}-${here}`]);
  await assertLibraryWorks(t, project, env);
});

test("Bun installs it", async (t) => {
  const project = emptyProject(t);
  const flags = ["--ignore-scripts", `--registry=${registry}`, `--cache-dir=${tempFolder(t).root}`];
  await run(runtimes.Bun, ["add", name, ...flags], project.root, env);
  await assertLibraryWorks(t, project, env);
});

for (const platform of PLATFORMS.filter((platform) => platform !== here)) {
  test(`npm on ${platform} installs that platform's package`, async (t) => {
    const [os, cpu, libc] = platform.replace("-gnu", "-glibc").split("-");
    const project = await installed(t, `--os=${os}`, `--cpu=${cpu}`, ...(libc ? [`--libc=${libc}`] : []));
    assert.deepEqual(packagesIn(project), [name, `${name}-${platform}`]);
  });
}

test("pi install gives Pi the tool", async (t) => {
  const setup = await setUpPi(t, { settings: piSettings, env });
  await setup.run("install", `npm:${name}`);
  await assertToolWorks(t, setup);
});

test("it installs and runs in Pi compiled with Bun", async (t) => {
  const pi = join(packageRoot, "node_modules/@earendil-works/pi-coding-agent");
  const folder = tempFolder(t);
  const flags = ["--compile", "--compile-autoload-package-json", `--outfile=${folder.path("pi")}`];
  await run(runtimes.Bun, ["build", ...flags, join(pi, "dist/bun/cli.js")], folder.root);
  cpSync(join(pi, "package.json"), folder.path("package.json"));
  cpSync(join(pi, "dist/modes/interactive/theme"), folder.path("theme"), { recursive: true });

  const setup = await setUpPi(t, { settings: piSettings, env, command: [folder.path("pi")] });
  await setup.run("install", `npm:${name}`);
  await assertToolWorks(t, setup);
});

test("without its binaries Pi still starts, and a call says what to install", async (t) => {
  const setup = await setUpPi(t, { env: { ...env, npm_config_omit: "optional" } });
  await setup.run("install", `npm:${name}`);
  const server = await serve(t);
  const pi = await setup.start({ extension: null });
  const { text, isError } = await pi.http({ url: server.url });
  assert.equal(isError, true);
  assert.match(text, new RegExp(`optional dependencies, or install ${name}-${here}@${version}`));
  assert.equal(server.connections, 0);
});

test("binaries of another version are refused, naming both versions", async (t) => {
  const project = await installed(t);
  const manifest = `node_modules/${name}/package.json`;
  project.write(manifest, JSON.stringify({ ...JSON.parse(project.read(manifest)), version: "99.0.0" }));
  const message = await callInstalled(project, { url: (await serve(t)).url });
  assert.match(message, new RegExp(`is version ${version}.* install ${name}-${here}@99.0.0`));
});

test("a damaged addon is named, with the system's reason", async (t) => {
  const project = await installed(t);
  const path = project.write(`node_modules/${name}-${here}/${ADDON}`, "not a library");
  const message = await callInstalled(project, { url: (await serve(t)).url });
  assert.ok(message.includes(`${path} does not load (`), message);
});

test("without the helper, a call gives the plain body and says what is missing", async (t) => {
  const project = await installed(t);
  rmSync(project.path(`node_modules/${name}-${here}/${helperName(here)}`));
  const text = await callInstalled(project, { url: (await serve(t, json({ a: 1 }))).url, jq: ".a" });
  assert.match(text, /^HTTP 200 OK\n.*Note: [^\n]*pi-http-view.*\n\n\{"a":1\}$/s);
});

test("the main tarball holds the JavaScript and the docs, and no binary, test, fixture or key", () => {
  const expected =
    /^(package\.json|LICENSE|README\.md|CHANGELOG\.md|index(\.d)?\.ts|lib\/.*\.(cjs|ts)|docs\/.*\.(md|svg))$/;
  assert.deepEqual(
    entriesOf(mainTarball).filter((path) => !expected.test(path)),
    [],
  );
  assert.equal(manifestOf(mainTarball).scripts, undefined);
});

test("a platform's tarball holds its binaries and their licences", () => {
  for (const platform of PLATFORMS) {
    assert.deepEqual(
      entriesOf(tarballOf(platform)),
      [...filesOf(platform), "LICENSE", "README.md", "package.json"].sort(),
    );
  }
  const notices = source.read(`npm/${here}/${NOTICES}`);
  for (const crate of ["reqwest", "tokio", "napi", "aws-lc-sys", "jaq-core"]) {
    assert.match(notices, new RegExp(`^${crate}-[\\d.]+: .*(MIT|Apache-2.0)`, "m"));
  }
  // Zstandard's own licence lies in a folder of the crate that bundles it.
  assert.match(notices, /For Zstandard software/);
});

test("publint and are-the-types-wrong find nothing", async () => {
  const report = await run(devProgram("publint"), ["--strict", "--level=warning", mainTarball], source.root);
  assert.match(report, /All good/);
  assert.match(await run(devProgram("attw"), ["--no-definitely-typed", mainTarball], source.root), /No problems found/);
});

test("TypeScript checks a user's ESM and CommonJS code against the installed types", async (t) => {
  const project = await installed(t);
  const code = `import { executeHttpRequest, type HttpResult } from "${name}";
    export const result: Promise<HttpResult> = executeHttpRequest({ url: "http://localhost/" });
    // @ts-expect-error
    executeHttpRequest({ link: "http://localhost/" });`;
  const files = ["user.mts", "user.cts"].map((file) => project.write(file, code));
  for (const module of ["node16", "nodenext", "preserve"]) {
    assert.equal(
      await run(devProgram("tsc"), ["--noEmit", "--strict", "--module", module, ...files], project.root),
      "",
    );
  }
});

test("the changelog's first entry is this version, in the form that Pi reads", () => {
  const heading = /^## .*/m.exec(readFileSync(join(packageRoot, "CHANGELOG.md"), "utf8"))[0];
  assert.ok(heading.startsWith(`## [${version}]`), heading);
});
