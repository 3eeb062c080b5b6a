import type { HttpConfig, HttpParams } from "pi-http-native";

export type Server = "http" | "https" | "http2" | "selfSigned" | "sink" | "secureSink";

/** What one process does: `warmUp` calls, then `calls` timed ones. */
export interface Work {
  server: Server;
  path: string;
  /** The generated file that each response must equal, or that is uploaded. */
  file: string;
  kind: "text" | "download" | "upload";
  calls: number;
  warmUp: number;
  params?: Partial<HttpParams>;
  config?: HttpConfig;
  concurrency?: number;
  /** A pause before each call, which is not timed. */
  gapMs?: number;
  /** Loading the contender is timed too. */
  cold?: boolean;
  redirects?: number;
  /** Hosts in `config.allow` and in the allowlist file. */
  allowlistSize?: number;
  viaProxy?: boolean;
  masked?: boolean;
  checksum?: boolean;
}

export interface Workload {
  id: string;
  title: string;
  rounds: number;
  work: Work;
  /** A race. The least ratios of their time to ours: the TypeScript design, its JS thread, the fastest other. */
  targets?: { typescript: number; jsThread?: number; others: number };
  /** A feature: what turns it on, and the most that it may multiply the time by. */
  feature?: { on: Partial<Work>; limit?: number };
  /** The most that the work may add to the resident memory. */
  memoryLimitMiB?: number;
}

export interface Contender {
  id: string;
  title: string;
  program: string;
  adapter: "native" | "tool" | "typescript" | "undici" | "impit" | "curl";
  /** The checkout that the `native` and `tool` adapters load. */
  root?: string;
}

/** A `Work` with its URL and paths filled in. */
export interface Job extends Work {
  params: HttpParams;
  contender: Contender;
  cwd: string;
  caPath: string;
}

export interface Reply {
  status: number;
  /** Ends with the body. */
  text: string;
  header(name: string): string | null | undefined;
}

export type Send = (params: HttpParams) => Promise<Reply>;

/** Times are milliseconds a call. */
export interface Measures {
  wall: number;
  cpu?: number;
  jsThread?: number;
  peakMiB: number;
  addedMiB?: number;
}

/** What a process reports: its measures and its last reply. */
export interface Outcome {
  measures: Measures;
  text: string;
  /** The protocol and the request's Content-Length, as the server saw them. */
  seen: string;
}

/** The measures of every round, by contender (for a feature: `off` and `on`, and both in the tool). */
export interface Result {
  workload: Workload;
  samples: Record<string, Measures[]>;
}
