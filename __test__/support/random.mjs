import { noise } from "./files.mjs";

/** Gives `below(n)`, whose whole numbers from 0 to n - 1 depend only on the seed. */
export function seeded(seed) {
  let draws = 0;
  return (limit) => noise(4, `${seed}/${draws++}`).readUInt32LE() % limit;
}
