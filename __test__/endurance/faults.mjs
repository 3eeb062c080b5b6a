// npm run faults [-- --seed TEXT] [--only WORD]...: the whole fault matrix, on Linux.
import { parseArgs } from "node:util";
import { threads, until } from "../support/index.mjs";
import { cases, runMatrix } from "./matrix.mjs";

const options = { seed: { type: "string", default: "1" }, only: { type: "string", multiple: true, default: [] } };
const { seed, only } = parseArgs({ options }).values;
const selected = cases.filter((spec) => only.every((word) => Object.values(spec).map(String).includes(word)));
if (selected.length === 0) throw new Error(`No case has ${only.join(" and ")}.`);

await runMatrix(selected.slice(0, 1), seed);
const threadsBefore = threads().length;
const { outcomes, failures } = await runMatrix(selected, seed);
// Threads for file work stay a few seconds for the next call.
await until(() => threads().length <= threadsBefore, 30_000).catch(() => failures.push(`threads left: ${threads()}`));

for (const failure of failures) console.error(failure);
console.log(`${selected.length} cases with seed ${seed}, ${failures.length} failures`, outcomes);
process.exitCode = failures.length > 0 ? 1 : 0;
