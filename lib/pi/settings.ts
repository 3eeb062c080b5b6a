// The `http` key of the user's own settings. A project's never counts: a cloned repository must not bind a secret.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_DIR_NAME, getAgentDir, SettingsManager } from "@earendil-works/pi-coding-agent";
import type { HttpConfig } from "../types.d.ts";
import { httpError } from "./error.ts";

export const userSettingsPath = () => join(getAgentDir(), "settings.json");

export const projectSettingsPath = (cwd: string) => join(cwd, CONFIG_DIR_NAME, "settings.json");

let last: { text: string; config: HttpConfig } | undefined;

/** The settings as they are now, with the tool's defaults filled in; the core checks the values. */
export function readSettings(cwd: string): HttpConfig {
  // Pi's reader takes a lock, which costs more than a small request. The same text needs no second reading.
  const text = settingsText();
  if (last && last.text === text) return last.config;
  const config = readThroughPi(cwd);
  last = text && text === settingsText() ? { text, config } : undefined;
  return config;
}

/** Pi's reader reports what is wrong with a file that cannot be read. */
function settingsText() {
  try {
    return readFileSync(userSettingsPath(), "utf8");
  } catch {
    return undefined;
  }
}

/** `pi.getSettings()` will not do: it merges in the project's, and turns a broken file into no allowlist. */
function readThroughPi(cwd: string): HttpConfig {
  const manager = SettingsManager.create(cwd, getAgentDir(), { projectTrusted: false });
  const [failure] = manager.drainErrors();
  if (failure) {
    const { name, message } = failure.error;
    throw configError(name === "SyntaxError" ? `not valid JSON (${withoutExcerpt(message)})` : message);
  }

  const { http = {} } = manager.getGlobalSettings() as { http?: HttpConfig };
  if (typeof http !== "object" || http === null || Array.isArray(http)) throw configError('"http" must be an object');
  return { ...http, secrets: http.secrets ?? {}, format: http.format ?? "readable" };
}

export const projectHasSettings = (cwd: string) => "http" in SettingsManager.create(cwd).getProjectSettings();

const configError = (problem: string) =>
  httpError("HTTP_CONFIG_ERROR", `${userSettingsPath()}: ${problem}. Nothing was sent.`);

/** A JSON parser quotes the text around a fault, which may be a proxy's password. */
const withoutExcerpt = (message: string) => message.replace(/,? (\.\.\.)?".*/s, "");
