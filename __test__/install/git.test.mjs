// Installs from a git URL, which compile the source with plain cargo.
import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { setUpPi } from "../pi/support.mjs";
import { packageRoot, serveTcp } from "../support/index.mjs";
import { assertLibraryWorks, assertToolWorks, copyOfSource, emptyProject, piSettings, run } from "./support.mjs";

const source = copyOfSource({ after });
const git = (...args) => run("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], source.root);
await git("init");
await git("add", ".");
await git("commit", "--no-gpg-sign", "--message=Source");
// npm would download every development dependency before it builds, and the build uses none of them.
await git("checkout", "-b", "lean");
await run("npm", ["pkg", "delete", "devDependencies"], source.root);
await git("rm", "package-lock.json");
await git("commit", "--no-gpg-sign", "--all", "--message=Lean");
await git("checkout", "-");
await git("clone", "--bare", ".", join("served", "user", "repository.git"));

// Pi takes no file: URL.
const daemon = await serveTcp({ after }, (socket) => {
  const args = ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${source.path("served")}`];
  const child = spawn("git", args, { stdio: ["pipe", "pipe", "ignore"] });
  socket.pipe(child.stdin.on("error", () => {}));
  child.stdout.pipe(socket);
});
const url = `git://127.0.0.1:${daemon.port}/user/repository.git`;

// A release build takes minutes. This one reuses the dependencies that `cargo test` compiled.
const env = {
  PI_HTTP_BUILD_PROFILE: "dev",
  CARGO_TARGET_DIR: resolve(packageRoot, process.env.CARGO_TARGET_DIR ?? "target"),
  npm_config_offline: "true",
};

test("pi install builds the tool", async (t) => {
  const setup = await setUpPi(t, { settings: piSettings, env });
  await setup.run("install", `git:${url}`);
  await assertToolWorks(t, setup);
});

test("npm install builds the library", async (t) => {
  const project = emptyProject(t);
  await run("npm", ["install", `${url}#lean`], project.root, env);
  await assertLibraryWorks(t, project);
});
