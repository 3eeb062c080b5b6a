// What this process holds, read from Linux's /proc.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Applies `read` to each entry of a folder, leaving out those that vanish meanwhile. */
function readEach(folder, read) {
  return readdirSync(folder).flatMap((name) => {
    try {
      return [read(`${folder}/${name}`)];
    } catch {
      return [];
    }
  });
}

/** What each open descriptor points to. */
export const descriptors = () => readEach("/proc/self/fd", readlinkSync);

/** The name of each thread. */
export const threads = () => readEach("/proc/self/task", (task) => readFileSync(`${task}/comm`, "utf8").trim());

/** The status line of each view helper that is a child of this process, or of another. Zombies are included. */
export const helpers = (parent = process.pid) =>
  readEach("/proc", (entry) => readFileSync(`${entry}/stat`, "utf8")).filter((line) =>
    new RegExp(`^\\d+ \\(pi-http-view\\) . ${parent} `).test(line),
  );

/** All the helpers but one that sleeps in all its threads, as one may between views. */
export function busyHelpers() {
  const sleeps = (line) => {
    const tasks = `/proc/${Number.parseInt(line, 10)}/task`;
    try {
      return readdirSync(tasks).every((task) => /\) S /.test(readFileSync(`${tasks}/${task}/stat`, "utf8")));
    } catch {
      return false;
    }
  };
  const all = helpers();
  const waiting = all.find(sleeps);
  return all.filter((line) => line !== waiting);
}
