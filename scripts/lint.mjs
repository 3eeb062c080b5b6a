// npm run lint: the formatters and linters of both languages, quickest first.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.mjs";

const fuzzTargets = readdirSync(join(root, "fuzz/targets")).map((name) => `fuzz/targets/${name}`);

run(process.execPath, ["node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
run("cargo", ["fmt", "--check"]);
run("rustfmt", ["--edition=2024", "--check", ...fuzzTargets]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
