// Repairs the arguments that models really send, before Pi validates them. What cannot be repaired is left for Pi or
// the core to refuse.

import { httpError } from "./error.ts";
import type { Params } from "./schema.ts";

type Fields = Record<string, unknown>;

const MAP_FIELDS = ["headers", "form", "files"];
const BODY_FIELDS = ["body", "json", "form", "files", "bodyFile"];

export function prepareArguments(sent: unknown): Params {
  if (!isObject(sent)) return sent as Params;
  const args = { ...sent };
  for (const name of MAP_FIELDS) if (name in args) args[name] = repairMap(args[name]);
  dropFiller(args);
  for (const name of ["json", "body", ...MAP_FIELDS]) refuseRoundedIntegers(name, args[name]);
  // Beside another body these stay as they are, so that the refusal names what the model wrote.
  if (bodiesIn(args).length === 1) repairJsonBody(args);
  return args as Params;
}

/** The method that a call will use. Its arguments may be incomplete or not yet repaired. */
export function methodOf(args: Fields): string {
  if (typeof args.method === "string" && args.method) return args.method.toUpperCase();
  return BODY_FIELDS.some((name) => !isFiller(name, args[name])) ? "POST" : "GET";
}

const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const bodiesIn = (args: Fields) => BODY_FIELDS.filter((name) => args[name] !== undefined);

function isFiller(name: string, value: unknown): boolean {
  if (value === undefined || value === null || value === "") return true;
  if (typeof value === "string") return ["json", ...MAP_FIELDS].includes(name) && /^\s*\{\s*\}\s*$/.test(value);
  return isObject(value) && Object.keys(value).length === 0;
}

function repairMap(sent: unknown): unknown {
  let map = sent;
  try {
    if (typeof sent === "string") map = JSON.parse(sent);
  } catch {
    return sent;
  }
  if (Array.isArray(map) && map.length === 0) return null;
  // Pi would turn a null value into the text "null".
  return isObject(map) ? Object.fromEntries(Object.entries(map).filter(([, value]) => value !== null)) : map;
}

/** Filler never turns a read into a write, but the lone `json: {}` of an explicit POST is meant. */
function dropFiller(args: Fields) {
  const bodies = bodiesIn(args);
  const writes = typeof args.method === "string" && !/^(GET|HEAD|)$/i.test(args.method);
  const meant = writes && bodies.length === 1 && canBeEmpty(bodies[0], args[bodies[0]]) ? bodies[0] : undefined;
  for (const [name, value] of Object.entries(args)) {
    if (name !== meant && isFiller(name, value)) delete args[name];
  }
}

const canBeEmpty = (name: string, value: unknown) =>
  name === "json" || (name === "body" && value !== null) || (MAP_FIELDS.includes(name) && isObject(value));

/** Pi has parsed the arguments as doubles, so the digits that the model wrote are gone. */
function refuseRoundedIntegers(name: string, field: unknown) {
  if (typeof field === "string") return;
  JSON.stringify(field, (key, value) => {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    const place = key ? `${name} (at ${JSON.stringify(key)})` : name;
    const remedy = MAP_FIELDS.includes(name)
      ? "Write that value as a string."
      : "Pass the JSON as a string, which is sent digit for digit.";
    throw httpError("HTTP_INVALID_PARAMS", `${place} holds an integer past 2^53, which has lost digits. ${remedy}`);
  });
}

function repairJsonBody(args: Fields) {
  const { body, json, headers = {} } = args;
  if (typeof body === "object") {
    args.json = body;
    delete args.body;
  } else if (typeof json === "string" && /^\s*[[{]/.test(json) && isObject(headers)) {
    refuseBrokenJson(json);
    // As a raw body it keeps its digits and key order, which parsing would not.
    args.body = json;
    delete args.json;
    const typed = Object.keys(headers).some((name) => name.toLowerCase() === "content-type");
    if (!typed) args.headers = { ...headers, "content-type": "application/json" };
  }
}

/** Sent as one JSON string, it would draw a puzzling answer from the server. */
function refuseBrokenJson(json: string) {
  try {
    JSON.parse(json);
  } catch (error) {
    throw httpError(
      "HTTP_INVALID_PARAMS",
      `json is a string that starts like JSON but does not parse: ${(error as Error).message}. ` +
        "Correct it, or use body to send it as it is.",
    );
  }
}
