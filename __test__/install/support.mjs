// What the install tests share: copies of the checkout, a machine without Rust, and one check that an install works.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { machine, pinned } from "../../scripts/runtimes.mjs";
import { caPath, json, packageRoot, serveHttps, tempFolder } from "../support/index.mjs";

export const { name, version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
export const runtimes = { "the oldest Node": machine(), "the newest Node": pinned("node"), Bun: pinned("bun") };

// What `npm test` exports about the checkout must not steer an npm that runs elsewhere.
for (const variable of Object.keys(process.env)) {
  if (/^npm_(config_(local_)?prefix|package_|lifecycle_|command)/.test(variable)) delete process.env[variable];
}
Object.assign(process.env, {
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
});

/** Runs a program to its end and gives what it printed. `env` adds variables. */
export async function run(program, args, cwd, env) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

/** The checkout as it is now, with nothing that git ignores. */
export function copyOfSource(t) {
  const copy = tempFolder(t);
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packageRoot,
  });
  for (const path of String(listing).split("\0").filter(Boolean)) {
    if (existsSync(join(packageRoot, path))) cpSync(join(packageRoot, path), copy.path(path));
  }
  return copy;
}

/** The variables of a user who has Node and npm but no Rust, and who lets no package run a script. */
export function withoutRust(t) {
  const bin = tempFolder(t);
  for (const program of ["node", "npm"]) {
    const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
    symlinkSync(paths.find(existsSync), bin.path(program));
  }
  return { PATH: bin.root, npm_config_ignore_scripts: "true", npm_config_cache: tempFolder(t).root };
}

export const emptyProject = (t) => tempFolder(t, { "package.json": '{ "private": true }' });

/** A call that needs the addon, TLS and the helper, and what its text must end with. */
async function filteredCall(t) {
  const { url } = await serveHttps(t, json({ users: [{ name: "Ann" }, { name: "Bo" }] }));
  return { params: { url, jq: '.users | map(.name) | join("+")' }, ending: /^HTTP 200 OK\n.*\n\nAnn\+Bo\n?$/s };
}

/** Makes one call through the library as installed in `project`, and gives its text or its error's message. */
export function callInstalled(project, params, { program = process.execPath, form = "cjs", env } = {}) {
  const binding =
    form === "cjs"
      ? `const { executeHttpRequest } = require("${name}");`
      : `import { executeHttpRequest } from "${name}";`;
  const script = `${binding}
    executeHttpRequest(${JSON.stringify(params)})
      .then(({ text }) => text, ({ message }) => message)
      .then((text) => process.stdout.write(text));`;
  return run(program, [project.write(`call.${form}`, script)], project.root, { ...env, NODE_EXTRA_CA_CERTS: caPath });
}

/** As ESM and as CommonJS, on every runtime. */
export async function assertLibraryWorks(t, project, env) {
  const { params, ending } = await filteredCall(t);
  for (const [title, program] of Object.entries(runtimes)) {
    for (const form of ["cjs", "mjs"]) {
      const text = await callInstalled(project, params, { program, form, env });
      assert.match(text, ending, `${form} on ${title}: ${text}`);
    }
  }
}

/** Settings under which Pi trusts the test's server. */
export const piSettings = { http: { ca: [caPath] } };

/** Starts Pi with only what is installed in it. */
export async function assertToolWorks(t, setup) {
  const { params, ending } = await filteredCall(t);
  const pi = await setup.start({ extension: null });
  assert.match((await pi.http(params)).text, ending);
}
