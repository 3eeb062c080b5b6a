// What an agent's adapter may use beyond the public library. Not exported from the package.

export type * from "pi-http-native";

import type { HttpResult } from "pi-http-native";

/** A destination that an allowlist refused, and that the person may let through. */
export interface Question {
  /** The entry that would allow it: `api.example.com` or `host:8443`. */
  host: string;
  /** The URL about to be requested, with secrets masked. */
  url: string;
  /** The URL that redirected there, if any. */
  redirectedFrom?: string;
  /** Whether `config.allow` refused. The core never remembers an answer for that list. */
  byConfig: boolean;
  /** The allowlist file, if it refused. The core adds the host to it on "always". */
  file?: string;
}

export type Answer = "once" | "always" | "no";

export interface Agent {
  /** The whole text fits these, and `maxBytes` may not pass `bytes`. */
  textLimit?: { bytes: number; lines: number };
  /** The file that `options.config` came from: errors name it, and its folder is the base of its relative paths. */
  settingsPath?: string;
  /** Files that no download may write. */
  protectedPaths?: string[];
  /** Also return `data`. */
  wantsData?: boolean;
  /** Asked when a list refuses. `ended` aborts if the call ends first. Without it, a refusal is `HTTP_BLOCKED`. */
  approve?: (question: Question, ended: AbortSignal) => Promise<Answer>;
}

export interface AgentResult extends HttpResult {
  /** The media type, when the file at `details.body.path` starts like a PNG, JPEG, GIF or WebP. */
  image?: string;
  /** For scripts: the decoded body or the jq output, up to 1 MiB, and never an outline or Markdown. */
  data?: { body: string; truncated: boolean; filterError?: string };
}
