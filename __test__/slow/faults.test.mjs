import assert from "node:assert/strict";
import { test } from "node:test";
import { cases, runMatrix } from "../endurance/matrix.mjs";
import { needsLinux, seeded } from "../support/index.mjs";

test("a slice of the fault matrix: each fault at each phase over each protocol", needsLinux("/proc"), async () => {
  const below = seeded("slice");
  const groups = Map.groupBy(cases, ({ protocol, phase, fault }) => `${protocol} ${phase} ${fault}`);
  const slice = [...groups.values()].map((group) => group[below(group.length)]);
  const { outcomes, failures } = await runMatrix(slice, "slice");
  assert.deepEqual(failures, []);
  assert.deepEqual(Object.keys(outcomes).sort(), ["HTTP_ABORTED", "HTTP_REQUEST_FAILED", "HTTP_TIMEOUT", "ok"]);
});
