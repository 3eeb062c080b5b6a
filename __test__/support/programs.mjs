// Servers that other people wrote.
import { spawn } from "node:child_process";
import { once } from "node:events";

/** Test options that skip when a program is missing, except in CI, where the test then fails. */
export const needsProgram = (found, remedy) => ({ skip: !found && !process.env.CI && remedy });

/** Runs a program until the test ends. `output()` is what it has written so far. */
export function startProgram(t, command, args) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  t.after(() => {
    child.kill();
    return closed;
  });
  return { child, output: () => output };
}
