// npm run lint: the formatters and linters of both languages, quickest first.

import { run } from "./shell.mjs";

run(process.execPath, ["node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
run("cargo", ["fmt", "--check"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
