// The Pi tool, loaded by Pi's own loader and called as Pi calls it, without a model.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { discoverAndLoadExtensions } from "@earendil-works/pi-coding-agent";

/** @import { HttpConfig, HttpParams, HttpResult } from "pi-http-native" */
/** @import { Job, Send } from "../types.d.ts" */

/** @type {(root: string, cwd: string, config?: HttpConfig) => Promise<(params: HttpParams) => Promise<HttpResult>>} */
export async function loadTool(root, cwd, config) {
  const home = join(cwd, "pi-home");
  mkdirSync(home);
  writeFileSync(join(home, "settings.json"), JSON.stringify({ http: config }));
  process.env.PI_CODING_AGENT_DIR = home;
  const { extensions, errors } = await discoverAndLoadExtensions([root], cwd, home);
  /** @type {any} */
  const tool = extensions[0]?.tools.get("http")?.definition;
  if (!tool) throw new Error(`The tool did not load: ${JSON.stringify(errors)}`);

  const { signal } = new AbortController();
  return async (params) => {
    const { content, details } = await tool.execute("id", tool.prepareArguments(params), signal, () => {}, { cwd });
    return { text: content[0].text, details };
  };
}

/** @type {(job: Job) => Promise<Send>} */
export async function load({ contender, cwd, config }) {
  const http = await loadTool(String(contender.root), cwd, config);
  // The tool reads the whole body whatever `maxBytes` is, and saves what it cannot show.
  return async ({ maxBytes: _, ...params }) => {
    const { text, details } = await http(params);
    return {
      status: details.status,
      get text() {
        return details.body.truncated ? readFileSync(String(details.body.path), "utf8") : text;
      },
      header: (wanted) => details.headers.find(({ name }) => name === wanted)?.value,
    };
  };
}
