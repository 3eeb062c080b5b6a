// Calls from codemode scripts, which want data where the model wants a short text.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { AgentResult } from "../types.d.ts";
import type { ScriptOutput } from "./schema.ts";

/** Gives a function that says, once for each call, whether another tool made it. Pi tells only its events. */
export function trackScriptCalls(pi: ExtensionAPI): (toolCallId: string) => boolean {
  const ids = new Set<string>();
  pi.on("tool_call", ({ toolName, toolCallId, parentToolCallId }) => {
    if (toolName === "http" && parentToolCallId) ids.add(toolCallId);
  });
  return (toolCallId) => ids.delete(toolCallId);
}

export function scriptOutput({ details, data }: AgentResult): ScriptOutput | undefined {
  if (!data) return undefined;
  const { status, url, notes } = details;
  const { view, path } = details.body;
  // A script would take the unfiltered body for the filter's output. Pi rejects only a result without data.
  if (data.filterError) throw new Error(`HTTP ${status} from ${url}, but jq gave no result: ${data.filterError}`);

  const headers = new Map<string, string>();
  for (const { name, value } of details.headers) {
    headers.set(name, headers.has(name) ? `${headers.get(name)}\n${value}` : value);
  }
  return {
    status,
    url,
    headers: Object.fromEntries(headers),
    body: data.body,
    truncated: data.truncated,
    notes,
    ...((view === "jq" || view === "stream") && { view }),
    ...(path && { path }),
  };
}
