import { defineTool, type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
import { Approvals } from "./lib/pi/approval.ts";
import { prepareArguments } from "./lib/pi/arguments.ts";
import { settingsCommand } from "./lib/pi/command.ts";
import { announceSettings, prompt } from "./lib/pi/prompt.ts";
import { renderCall, renderResult } from "./lib/pi/render.ts";
import { request } from "./lib/pi/request.ts";
import { markTruncated, withImage } from "./lib/pi/result.ts";
import { outputSchema, parameters } from "./lib/pi/schema.ts";
import { scriptOutput, trackScriptCalls } from "./lib/pi/scripts.ts";

export default function (pi: ExtensionAPI) {
  const approvals = new Approvals();
  const cameFromScript = trackScriptCalls(pi);

  const tool = defineTool({
    name: "http",
    label: "HTTP",
    ...prompt,
    parameters,
    outputSchema,
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    prepareArguments,
    renderCall,
    renderResult,
    async execute(id, params, signal, onUpdate, ctx) {
      const wantsData = cameFromScript(id);
      const result = await request(params, { signal, onUpdate, ctx, approvals, wantsData });
      const { text, details, images } = await withImage(result);
      // Only a backstop: it drops a long line whole, so the core has already cut the text to fit.
      const { content, truncated } = truncateHead(text);
      const shown = truncated ? markTruncated({ text: content, details }) : { text, details };
      return {
        content: [{ type: "text", text: shown.text }, ...images],
        details: shown.details,
        structuredContent: scriptOutput(result),
      };
    },
  });

  pi.registerTool(tool);
  pi.registerCommand("http", settingsCommand(approvals));
  pi.on("before_agent_start", announceSettings);
}
