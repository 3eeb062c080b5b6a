import type { HttpError, HttpErrorCode } from "../types.d.ts";

/** An error in the core's form, for the few faults that are found before the core is called. */
export function httpError(code: HttpErrorCode, message: string): HttpError {
  return Object.assign(new Error(`${code}: ${message}`), { code });
}
