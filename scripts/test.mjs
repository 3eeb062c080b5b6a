// npm test [--no-build] [SUITE...]: installs and builds as needed, then runs the suites, even after one has failed.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { machine, pinned } from "./runtimes.mjs";
import { installAndBuild } from "./setup.mjs";
import { fail, root } from "./shell.mjs";

/** @param {string} folder */
function testsIn(folder) {
  const names = readdirSync(join(root, folder)).filter((name) => name.endsWith(".test.mjs"));
  if (names.length === 0) fail(`${folder} holds no tests.`);
  return names.map((name) => `./${folder}/${name}`);
}

/** @type {(files: string[], node?: string) => string[]} */
const onNode = (files, node = pinned("node")) => [
  node,
  "--test",
  "--test-reporter=spec",
  "--test-concurrency=2",
  ...files,
];

/** The command of each suite. @type {Record<string, () => string[]>} */
const SUITES = {
  rust: () => ["cargo", "test", "--locked"],
  "old-node": () => onNode(testsIn("__test__"), machine()),
  node: () => onNode(testsIn("__test__")),
  bun: () => [pinned("bun"), "test", "--timeout=60000", ...testsIn("__test__")],
  pi: () => onNode(testsIn("__test__/pi")),
  slow: () => onNode(testsIn("__test__/slow")),
  install: () => onNode(testsIn("__test__/install")),
};

const chosen = process.argv.slice(2).filter((argument) => argument !== "--no-build");
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name));
if (unknown !== undefined) fail(`Unknown suite "${unknown}". Choose from: ${Object.keys(SUITES).join(", ")}.`);
if (!process.argv.includes("--no-build")) installAndBuild();

// Pi is started by the name `node`, and needs the newer one.
process.env.PATH = dirname(pinned("node")) + delimiter + process.env.PATH;
const outcomes = (chosen.length > 0 ? chosen : Object.keys(SUITES)).map((name) => {
  console.log(`\n=== ${name}`);
  const [program, ...args] = SUITES[name]();
  const start = performance.now();
  const { status } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  return { name, passed: status === 0, seconds: Math.round((performance.now() - start) / 1000) };
});

console.log();
for (const { name, passed, seconds } of outcomes) console.log(`${passed ? "ok    " : "FAILED"} ${name} (${seconds} s)`);
process.exitCode = outcomes.every(({ passed }) => passed) ? 0 : 1;
