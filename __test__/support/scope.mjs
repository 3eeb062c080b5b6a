/** Runs `work(t)` outside a test, with a `t` whose `after` callbacks run at its end. */
export async function scoped(work) {
  const cleanUps = [];
  try {
    return await work({ after: (cleanUp) => cleanUps.push(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

/** Runs `work(index)` for each index below `count`, `width` at a time. */
export async function inParallel(count, width, work) {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
