// The two changes that the tool makes to a result of the core.

import { readFile } from "node:fs/promises";
import { type AgentToolResult, formatDimensionNote, resizeImage } from "@earendil-works/pi-coding-agent";
import type { AgentResult, HttpResult } from "../types.d.ts";

type Images = AgentToolResult<unknown>["content"];

/** Attaches a saved image only if it decodes: Pi passes a corrupt one on, and the provider then refuses every turn. */
export async function withImage({ text, details, image, data }: AgentResult): Promise<HttpResult & { images: Images }> {
  const { path } = details.body;
  // A script gets the path, and can `read` it.
  if (!image || !path || data) return { text, details, images: [] };

  // The request has been made, so a saved file that has gone meanwhile must not fail the call.
  const decoded = await readFile(path).then(
    (bytes) => resizeImage(bytes, image),
    () => null,
  );
  if (!decoded) {
    const note = `No image is attached: the body starts like ${image} but does not decode.`;
    return { ...withNote({ text, details }, note), images: [] };
  }
  const scale = formatDimensionNote(decoded);
  return {
    ...(scale ? withNote({ text, details }, scale) : { text, details }),
    images: [{ type: "image", data: decoded.data, mimeType: decoded.mimeType }],
  };
}

export function markTruncated({ text, details }: HttpResult): HttpResult {
  return {
    text: text.replace(/(\nBody: [^\n]*? truncated=)false/, "$1true"),
    details: { ...details, body: { ...details.body, truncated: true } },
  };
}

function withNote({ text, details }: HttpResult, note: string): HttpResult {
  return {
    text: text.replace("\nHeaders", (heading) => `\nNote: ${note}${heading}`),
    details: { ...details, notes: [...details.notes, note] },
  };
}
