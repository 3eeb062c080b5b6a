// npm test: installs and builds as needed, then runs every suite, even after one has failed.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { runtimes } from "./runtimes.mjs";
import { installAndBuild } from "./setup.mjs";
import { fail, root } from "./shell.mjs";

/** @param {string} folder */
function testsIn(folder) {
  const names = readdirSync(join(root, folder)).filter((name) => name.endsWith(".test.mjs"));
  if (names.length === 0) fail(`${folder} holds no tests.`);
  return names.map((name) => `./${folder}/${name}`);
}

installAndBuild();
const { oldNode, node, bun } = runtimes();
const nodeTest = ["--test", "--test-reporter=spec", "--test-concurrency=2"];
const everywhere = testsIn("__test__");
const suites = [
  { title: "cargo test", program: "cargo", args: ["test", "--locked"] },
  ...[oldNode, node].map(({ name, program }) => ({ title: name, program, args: [...nodeTest, ...everywhere] })),
  { title: bun.name, program: bun.program, args: ["test", "--timeout=60000", ...everywhere] },
  ...["__test__/pi", "__test__/slow", "__test__/install"].map((folder) => ({
    title: `${folder} on ${node.name}`,
    program: node.program,
    args: [...nodeTest, ...testsIn(folder)],
  })),
];

// Pi is started by the name `node`, and needs the newer one.
process.env.PATH = dirname(node.program) + delimiter + process.env.PATH;
const outcomes = suites.map(({ title, program, args }) => {
  console.log(`\n=== ${title}`);
  const start = performance.now();
  const { status } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  return { title, passed: status === 0, seconds: Math.round((performance.now() - start) / 1000) };
});

console.log();
for (const { title, passed, seconds } of outcomes)
  console.log(`${passed ? "ok    " : "FAILED"} ${title} (${seconds} s)`);
process.exitCode = outcomes.every(({ passed }) => passed) ? 0 : 1;
