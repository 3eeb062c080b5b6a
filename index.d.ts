/** One request. At most one body: `body`, `json`, `form`, `files`, `form` with `files`, or `bodyFile`. */
export interface HttpParams {
  /** An `http:` or `https:` URL without userinfo, or the `details.body.path` of a saved response. */
  url: string;
  /** Any token but CONNECT. Default: GET, or POST when there is a body. */
  method?: string;
  /** Request headers. Defaults only fill gaps. Content-Length is computed, and `Basic user:password` encoded. */
  headers?: Record<string, string>;
  /** A raw body, by default `text/plain;charset=UTF-8`. */
  body?: string;
  /** Any JSON value, `null` included, sent as `JSON.stringify` writes it. */
  json?: unknown;
  /** URL-encoded fields, or the text fields of a multipart body when `files` is given. */
  form?: Record<string, string>;
  /** Field name to path, streamed as multipart. */
  files?: Record<string, string>;
  /** A path, streamed as the raw body. Its extension gives the default type. */
  bodyFile?: string;
  /**
   * Deadline of one attempt, redirects and body included. Default: 30 s, and for a file transfer 30 s without
   * progress.
   */
  timeoutMs?: number;
  /** Skips certificate checks for this call alone. */
  insecure?: boolean;
  /** Body budget in bytes, after decompression and before base64. Default 51,200; at most 64 MiB. */
  maxBytes?: number;
  /** Streams a successful response to this file, which appears whole or not at all. */
  downloadPath?: string;
  /** Lets a download replace an existing file. */
  overwrite?: boolean;
  /** The hex digest that a download must have, with or without a `sha256:` prefix. */
  sha256?: string;
  /** `raw` (default) shows the body as sent. `readable` outlines large JSON, turns HTML into Markdown and saves the original. */
  format?: "raw" | "readable";
  /** A jq filter, run over the whole JSON or NDJSON body. Implies `readable`. */
  jq?: string;
  /** Repeats after a timeout, a network error or a transient status, where that is safe. 0 (default) to 5. */
  retries?: number;
}

/** Settings that belong to the person rather than the model. An unknown key is `HTTP_CONFIG_ERROR`. */
export interface HttpConfig {
  /** Host patterns: `api.example.com`, `*.example.com`, `host:8443`, `*`. `[]` refuses everything. */
  allow?: string[];
  /** Environment variables that `${NAME}` may take in a header value or the query, each with its hosts. */
  secrets?: Record<string, string[]>;
  /** An http, https or socks5 URL, or `false` for none. Default: the proxy variables of `process.env`. */
  proxy?: string | false;
  /** Paths of PEM files to trust beside the system's roots. */
  ca?: string[];
  /** Paths of a PEM certificate and key, by the host that they are shown to. */
  clientCerts?: Record<string, { cert: string; key: string }>;
  /** Socket paths by host name: `{ docker: "/var/run/docker.sock" }` serves `http://docker/…`. */
  sockets?: Record<string, string>;
  /** 0 to 20 (default). 0 returns the 3xx itself. */
  maxRedirects?: number;
  /** The delay before the first retry. Default 300. */
  retryDelayMs?: number;
  /** `exponential` (default) doubles the delay, up to 10 s. */
  retryBackoff?: "exponential" | "fixed";
  /** The least gap between requests to one host, loopback excepted. Default 0. */
  rateLimitMs?: number;
  /** The only response headers that the text shows; `["*"]` for all. */
  showHeaders?: string[];
  /** The default of the `format` parameter. */
  format?: "raw" | "readable";
}

export interface HttpProgress {
  phase: "upload" | "download";
  bytes: number;
  totalBytes?: number;
}

export interface HttpOptions {
  /** The base of relative paths, and the folder of `.http-allowlist.json`. Default: `process.cwd()`. */
  cwd?: string;
  /** Ends the call with `HTTP_ABORTED`, once its socket is closed and its temporary file is gone. */
  signal?: AbortSignal;
  config?: HttpConfig;
  /** Called up to 10 times a second during a file transfer. If it throws, the call ends with that error. */
  onProgress?: (progress: HttpProgress) => void;
}

export interface HttpDetails {
  status: number;
  statusText: string;
  /** The final URL. */
  url: string;
  /** Sorted by lower-case name, values read as Latin-1. Repeats are joined with ", ", but for Set-Cookie. */
  headers: { name: string; value: string }[];
  body: {
    encoding: "utf-8" | "base64" | "file";
    /** Body bytes kept, saved or written. */
    bytes: number;
    /** The body was cut, outlined or not read to its end. A whole view is not truncated. */
    truncated: boolean;
    /** The absolute path of the download, or of the saved original. */
    path?: string;
    /** The whole view, when the text shows a part of it. */
    viewPath?: string;
    view?: "markdown" | "outline" | "jq" | "stream";
    /** The charset that the body was decoded from, when that is not UTF-8. */
    charset?: string;
  };
  redirects: { status: number; url: string; location: string }[];
  attempts: number;
  durationMs: number;
  notes: string[];
}

export interface HttpResult {
  /** For the model: status, URL, notes and headers, then an empty line, then the body. */
  text: string;
  details: HttpDetails;
}

export type HttpErrorCode =
  | "HTTP_INVALID_PARAMS"
  | "HTTP_INVALID_BODY"
  | "HTTP_INVALID_DOWNLOAD"
  | "HTTP_CONFIG_ERROR"
  | "HTTP_BLOCKED"
  | "HTTP_FILE_ERROR"
  | "HTTP_DOWNLOAD_FAILED"
  | "HTTP_REQUEST_FAILED"
  | "HTTP_TIMEOUT"
  | "HTTP_ABORTED";

/** What a call rejects with. Its message starts with its code. */
export interface HttpError extends Error {
  code: HttpErrorCode;
}

/**
 * Makes one HTTP request. Every status is a result; anything else rejects with an {@link HttpError}.
 *
 * @example
 * const { text, details } = await executeHttpRequest({ url: "https://example.com/api", json: { name: "Ann" } });
 */
export function executeHttpRequest(params: HttpParams, options?: HttpOptions): Promise<HttpResult>;
