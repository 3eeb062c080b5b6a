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

/** The status line of each view helper that is this process's child, zombies included. */
export const helpers = () =>
  readEach("/proc", (entry) => readFileSync(`${entry}/stat`, "utf8")).filter((line) =>
    new RegExp(`^\\d+ \\(pi-http-view\\) . ${process.pid} `).test(line),
  );
