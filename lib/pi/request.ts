// One call of the core, with what Pi adds to it: settings, limits, approval, progress and the file queue.

import {
  type AgentToolUpdateCallback,
  DEFAULT_MAX_BYTES,
  DEFAULT_MAX_LINES,
  type ExtensionContext,
  withFileMutationQueue,
} from "@earendil-works/pi-coding-agent";
import type { Agent, AgentResult, HttpOptions } from "../types.d.ts";
import type { Approvals } from "./approval.ts";
import { methodOf } from "./arguments.ts";
import { core } from "./core.ts";
import { httpError } from "./error.ts";
import { progressLine } from "./progress.ts";
import type { Params } from "./schema.ts";
import { projectSettingsPath, readSettings, userSettingsPath } from "./settings.ts";

interface Circumstances {
  signal: AbortSignal | undefined;
  onUpdate: AgentToolUpdateCallback<undefined> | undefined;
  ctx: ExtensionContext;
  approvals: Approvals;
  wantsData: boolean;
}

export function request(params: Params, { signal, onUpdate, ctx, approvals, wantsData }: Circumstances) {
  const { call, resolvePath } = core();
  const { cwd } = ctx;
  const config = readSettings(cwd);
  const progress = progressLine(onUpdate);
  const options: HttpOptions = {
    cwd,
    signal,
    // `format: "raw"` in the settings is about what the model is shown. It must not cut a script's data short.
    config: wantsData && config.format === "raw" ? { ...config, format: "readable" } : config,
    onProgress: progress.report,
  };
  const agent: Agent = {
    textLimit: { bytes: DEFAULT_MAX_BYTES, lines: DEFAULT_MAX_LINES },
    settingsPath: userSettingsPath(),
    protectedPaths: [userSettingsPath(), projectSettingsPath(cwd)],
    wantsData,
    approve: ctx.hasUI ? approvals.approver(ctx.ui, methodOf(params)) : undefined,
  };
  const send = () => call(params, options, agent).finally(progress.end);
  return params.downloadPath ? inFileQueue(resolvePath(params.downloadPath, cwd), send) : send();
}

async function inFileQueue(target: string, send: () => Promise<AgentResult>) {
  let started = false;
  try {
    return await withFileMutationQueue(target, () => {
      started = true;
      return send();
    });
  } catch (error) {
    if (started) throw error;
    // The queue looks the path up first, and fails on a link loop or a name that is too long.
    throw httpError("HTTP_DOWNLOAD_FAILED", `cannot write the target: ${(error as Error).message}. Nothing was sent.`);
  }
}
