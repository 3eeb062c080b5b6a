// The live line of a file transfer.

import { type AgentToolUpdateCallback, formatSize } from "@earendil-works/pi-coding-agent";
import type { HttpProgress } from "../types.d.ts";

const RATE_WINDOW_MS = 2000;

export function progressLine(onUpdate: AgentToolUpdateCallback<undefined> | undefined) {
  const show = (text: string) => onUpdate?.({ content: [{ type: "text", text }], details: undefined });
  let samples: (HttpProgress & { at: number })[] = [];
  let silence: NodeJS.Timeout | undefined;

  function report(progress: HttpProgress) {
    const { phase, bytes, totalBytes } = progress;
    const at = performance.now();
    // A retry or a redirect starts the count again.
    samples = samples.filter((old) => old.phase === phase && old.bytes <= bytes && at - old.at < RATE_WINDOW_MS);
    const [oldest] = samples;
    samples.push({ ...progress, at });

    let amount = `${phase === "upload" ? "Uploading" : "Downloading"} ${formatSize(bytes)}`;
    if (totalBytes) amount += ` of ${formatSize(totalBytes)} (${Math.floor((100 * bytes) / totalBytes)}%)`;
    const rate = oldest && at > oldest.at ? Math.round((1000 * (bytes - oldest.bytes)) / (at - oldest.at)) : 0;
    show(rate ? `${amount} at ${formatSize(rate)}/s` : amount);

    // A stalled transfer reports nothing, and would go on showing its last rate.
    clearTimeout(silence);
    silence = setTimeout(() => show(`${amount}, waiting for the server`), RATE_WINDOW_MS);
  }

  return { report, end: () => clearTimeout(silence) };
}
