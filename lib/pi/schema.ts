// What the model may send, and what a script gets back. Every word here is paid for in each request to the model.

import { DEFAULT_MAX_BYTES } from "@earendil-works/pi-coding-agent";
import { type Static, type TSchema, Type } from "typebox";

// Type.Record would be sent as `patternProperties`, and a union as `anyOf`, which some providers refuse.
const stringMap = (description: string) =>
  Type.Unsafe<Record<string, string>>({
    type: "object",
    additionalProperties: { type: "string" },
    description,
  });
const oneOf = <const T extends string>(values: T[], description: string) =>
  Type.Unsafe<T>({ type: "string", enum: values, description });
const text = (description: string) => Type.String({ description });
const optional = <T extends TSchema>(schema: T) => Type.Optional(schema);

export const parameters = Type.Object(
  {
    url: text("http(s) URL, or the path of a response that this tool saved"),
    method: optional(text("Default GET, or POST with a body")),
    headers: optional(stringMap("Authorization: Basic user:password is encoded for you")),
    body: optional(text("Raw text body")),
    json: optional(Type.Unknown({ description: "JSON body; sets Content-Type" })),
    form: optional(stringMap("URL-encoded fields, or the text fields beside files")),
    files: optional(stringMap("Multipart upload: field name to file path")),
    bodyFile: optional(text("File to send as the raw body")),
    downloadPath: optional(text("Save a 2xx body to this file, any size")),
    overwrite: optional(Type.Boolean({ description: "Let downloadPath replace a file" })),
    sha256: optional(text("Hex digest that the download must have")),
    jq: optional(text("jq filter over the whole JSON, NDJSON or event-stream body")),
    format: optional(oneOf(["readable", "raw"], "raw: all headers, and the body as sent, cut at maxBytes")),
    maxBytes: optional(Type.Integer({ minimum: 1, maximum: DEFAULT_MAX_BYTES, description: "Most body bytes shown" })),
    timeoutMs: optional(
      Type.Integer({ minimum: 1, description: "Default 30000; file transfers then fail only on a stall" }),
    ),
    retries: optional(Type.Integer({ minimum: 0, maximum: 5, description: "Repeats transient failures where safe" })),
    insecure: optional(Type.Boolean({ description: "Skip TLS certificate checks" })),
  },
  { additionalProperties: false },
);

export const outputSchema = Type.Object({
  status: Type.Integer(),
  url: text("Final URL"),
  headers: stringMap("By lower-case name; set-cookie has one cookie a line"),
  body: text("Decoded text or jq output, up to 1 MiB"),
  truncated: Type.Boolean(),
  notes: Type.Array(Type.String()),
  view: optional(oneOf(["jq", "stream"], "What body holds, if not the whole response")),
  path: optional(text("The download or the saved response")),
});

export type Params = Static<typeof parameters>;
export type ScriptOutput = Static<typeof outputSchema>;
