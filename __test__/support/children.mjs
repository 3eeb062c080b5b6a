import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "./files.mjs";
import { packageRoot } from "./library.mjs";

/**
 * Runs `main(request, input)` in a new process of this runtime. `main` travels as source, so it can use nothing around
 * it but `require`. `finished` gives `{ code, signal, stdout, stderr, value }`, where `value` is what `main` returned,
 * or the `code` and `message` of what it threw.
 * Options: `env` adds variables; `wrapper` is a command to run it under; `root` is another copy of the package.
 */
export function startChild(t, main, input = {}, { env = {}, wrapper = [], root = packageRoot } = {}) {
  const folder = tempFolder(t);
  const script = folder.path("child.cjs");
  writeFileSync(
    script,
    `const { executeHttpRequest } = require(${JSON.stringify(join(root, "lib/index.cjs"))});
    const __require = require; // Bun's name for it in the source of a function from an ES module.
    (${main})(executeHttpRequest, ${JSON.stringify(input)})
      .catch(({ code, message }) => ({ code, message }))
      .then((value) => console.log(JSON.stringify(value ?? null)));`,
  );
  const [command, ...args] = [...wrapper, process.execPath, script];
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "pipe"] });
  t.after(() => child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const finished = once(child, "close").then(([code, signal]) => ({
    code,
    signal,
    ...output,
    get value() {
      if (!output.stdout) throw new Error(`the child ended with ${signal ?? code} and no result:\n${output.stderr}`);
      return JSON.parse(output.stdout.trimEnd().split("\n").at(-1));
    },
  }));
  return { child, output, finished };
}

/** As `startChild`, but waits for the process to end by itself and gives `value`. */
export const inChild = async (...args) => (await startChild(...args).finished).value;

/** One call in a new process: its result, or its error's `code` and `message`. */
export const requestInChild = (t, params, options, childOptions) =>
  inChild(t, (request, input) => request(input.params, input.options), { params, options }, childOptions);
