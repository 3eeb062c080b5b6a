// The live line of a file transfer.

import { type AgentToolUpdateCallback, formatSize } from "@earendil-works/pi-coding-agent";
import type { HttpProgress } from "../types.d.ts";

const RATE_WINDOW_MS = 3000;

export function progressReporter(onUpdate: AgentToolUpdateCallback<undefined>) {
  let samples: (HttpProgress & { at: number })[] = [];

  return (progress: HttpProgress) => {
    const { phase, bytes, totalBytes } = progress;
    const at = performance.now();
    // A retry or a redirect starts the count again.
    samples = samples.filter((old) => old.phase === phase && old.bytes <= bytes && at - old.at < RATE_WINDOW_MS);
    const [oldest] = samples;
    samples.push({ ...progress, at });

    let text = `${phase === "upload" ? "Uploading" : "Downloading"} ${formatSize(bytes)}`;
    if (totalBytes) text += ` of ${formatSize(totalBytes)} (${Math.floor((100 * bytes) / totalBytes)}%)`;
    if (oldest && at > oldest.at) {
      text += ` at ${formatSize(Math.round((1000 * (bytes - oldest.bytes)) / (at - oldest.at)))}/s`;
    }
    onUpdate({ content: [{ type: "text", text }], details: undefined });
  };
}
