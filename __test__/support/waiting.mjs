import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Polls until `condition` holds. The limit only turns a hang into a failure, so it is generous. */
export async function until(condition, limitMs = 20_000) {
  const deadline = Date.now() + limitMs;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`still waiting for ${condition}`);
    await sleep(5);
  }
}
