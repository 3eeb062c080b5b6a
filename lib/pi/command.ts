// `/http` shows the settings in force and where each comes from.

import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Approvals } from "./approval.ts";
import { core } from "./core.ts";
import { printableLines } from "./printable.ts";
import { projectHasSettings, projectSettingsPath, readSettings, userSettingsPath } from "./settings.ts";

export function settingsCommand(approvals: Approvals) {
  return {
    description: "Show the http tool's settings: allowlists, proxy, trust, secret names",
    async handler(_args: string, { cwd, ui }: ExtensionCommandContext) {
      const show = (text: string, level: "info" | "error") => ui.notify(printableLines(text).join("\n"), level);
      try {
        show(describe(cwd, approvals), "info");
      } catch (error) {
        show((error as Error).message, "error");
      }
    },
  };
}

function describe(cwd: string, { granted }: Approvals) {
  const options = { cwd, config: readSettings(cwd) };
  const lines = [core().describeSettings(options, { settingsPath: userSettingsPath() }).trimEnd()];
  if (granted.size > 0) lines.push(`Allowed for this session: ${[...granted].join(", ")}`);
  if (projectHasSettings(cwd)) {
    lines.push(`Ignored: "http" in ${projectSettingsPath(cwd)}. Only your own settings count.`);
  }
  return lines.join("\n");
}
