// How a call and its result look in Pi's terminal. Arguments may be incomplete or invalid, and details empty.

import {
  type AgentToolResult,
  formatSize,
  type Theme,
  type ToolDefinition,
  type ToolRenderResultOptions,
} from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import type { HttpDetails } from "../types.d.ts";
import { methodOf } from "./arguments.ts";
import { printableLine, printableLines } from "./printable.ts";

type Context = Parameters<NonNullable<ToolDefinition["renderCall"]>>[2];

const COLLAPSED_ERROR_LINES = 5;

export function renderCall(sent: unknown, theme: Theme, { expanded }: Context) {
  const args: Record<string, unknown> = { ...(sent as object) };
  const { method: _, url, ...rest } = args;
  const shown = (value: unknown) => printableLine(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  const title = theme.fg("toolTitle", theme.bold(`http ${shown(methodOf(args))} `));
  const address = theme.fg("accent", shown(url));
  if (expanded) {
    const fields = Object.entries(rest).map(([name, value]) => theme.fg("muted", `${shown(name)}: ${shown(value)}`));
    return new Text([title + address, ...fields].join("\n"), 0, 0);
  }

  const warning = args.insecure ? theme.fg("warning", " insecure") : "";
  const target = args.downloadPath ? ` → ${shown(args.downloadPath)}` : "";
  const filter = args.jq ? ` | ${shown(args.jq)}` : "";
  return oneLine(title, address, warning + theme.fg("muted", target + filter));
}

/** The middle gives way first, down to half the width, so that a long URL does not hide what follows it. */
function oneLine(start: string, middle: string, end: string): Component {
  return {
    render(width) {
      const room = Math.max(width - visibleWidth(start + end), Math.floor(width / 2));
      return [truncateToWidth(start + truncateToWidth(middle, room, "…") + end, width, "…")];
    },
    invalidate() {},
  };
}

export function renderResult(
  { content, details }: AgentToolResult<HttpDetails | undefined>,
  { expanded, isPartial }: ToolRenderResultOptions,
  theme: Theme,
  context: Context,
) {
  const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
  const hint = ` (${context.keyHint("app.tools.expand", "to expand")})`;
  const paint = (color: "error" | "toolOutput", lines: string[]) =>
    lines.map((line) => theme.fg(color, line)).join("\n");

  if (isPartial) return new Text(theme.fg("muted", printableLine(text)), 0, 0);
  if (context.isError || !details?.body) {
    const lines = printableLines(text);
    const cut = !expanded && lines.length > COLLAPSED_ERROR_LINES;
    return new Text(cut ? paint("error", lines.slice(0, COLLAPSED_ERROR_LINES)) + hint : paint("error", lines), 0, 0);
  }
  const line = summary(details, context.args as Record<string, unknown>, theme);
  // The text's own first line is the status again.
  return new Text(expanded ? `${line}\n${paint("toolOutput", printableLines(text).slice(1))}` : line + hint, 0, 0);
}

function summary(details: HttpDetails, args: Record<string, unknown>, theme: Theme) {
  const { status, statusText, body, redirects, attempts, durationMs } = details;
  const facts = [
    formatSize(body.bytes),
    durationMs < 1000 ? `${Math.round(durationMs)}ms` : `${(durationMs / 1000).toFixed(1)}s`,
    body.view,
    body.truncated && body.view !== "outline" && "truncated",
    args.downloadPath && (body.encoding === "file" && status < 300 ? "saved" : "not saved"),
    redirects.length > 0 && describeRedirect(redirects[0].url, details.url),
    attempts > 1 && `${attempts} attempts`,
  ];
  const color = status < 300 ? "success" : status < 400 ? "warning" : "error";
  const heading = printableLine(`${status} ${statusText.slice(0, 60)}`.trimEnd());
  return theme.fg(color, heading) + theme.fg("muted", printableLine(` · ${facts.filter(Boolean).join(" · ")}`));
}

function describeRedirect(from: string, to: string) {
  const host = URL.parse(to)?.host;
  return host && host !== URL.parse(from)?.host ? `redirected to ${host}` : "redirected";
}
