// The real Pi CLI, in a home of its own, talking to a scripted model on loopback. `t` is anything with an `after` method.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { packageRoot, serve, tempFolder, until } from "../support/index.mjs";

const require = createRequire(import.meta.url);

function programOf(name, bin) {
  const manifest = join(packageRoot, "node_modules", name, "package.json");
  return join(dirname(manifest), require(manifest).bin[bin]);
}

const cli = programOf("@earendil-works/pi-coding-agent", "pi");

/** Values for the `command` option. */
export const piOnNode = [programOf("node", "node"), cli];
export const piOnBun = [programOf("bun", "bun"), cli];

/** An `openai-completions` server. It answers with the next list of `{ name, args }` in `turns`, or else with "done". */
async function serveModel(t) {
  const model = { turns: [], requests: [] };
  let callCount = 0;
  const toolCall = ({ name, args }, index) => ({
    index,
    id: `call_${++callCount}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  });
  const server = await serve(t, (_req, res, { body }) => {
    model.requests.push(JSON.parse(body));
    const calls = model.turns.shift();
    const choice = calls
      ? { delta: { role: "assistant", tool_calls: calls.map(toolCall) }, finish_reason: "tool_calls" }
      : { delta: { role: "assistant", content: "done" }, finish_reason: "stop" };
    res.writeHead(200, { "content-type": "text/event-stream" });
    res.end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
  });
  return Object.assign(model, { url: server.url });
}

/**
 * Pi's folders and model, with nothing running yet. `home` is Pi's agent folder and `project` its working folder.
 * Options: `settings` (the user's), `files` (the project's), `env` (added variables) and `command` (default `piOnNode`).
 */
export async function setUpPi(t, { settings = {}, files, env, command = piOnNode } = {}) {
  // Registered first, so that Pi has ended before its folders go.
  const running = [];
  t.after(() => Promise.all(running.map((stop) => stop())));

  const model = await serveModel(t);
  const models = [{ id: "model", input: ["text", "image"], contextWindow: 100_000_000 }];
  const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "none", models };
  const home = tempFolder(t, {
    "models.json": JSON.stringify({ providers: { scripted: provider } }),
    "settings.json": JSON.stringify(settings),
  });
  const project = tempFolder(t, files);
  const isolation = { PI_CODING_AGENT_DIR: home.root, PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
  const spawnOptions = { cwd: project.root, env: { ...process.env, ...isolation, ...env } };
  const [program, ...programArgs] = command;

  return {
    model,
    home,
    project,
    spawnOptions,

    /** Runs `pi ARGS` to its end, as for `install`. Gives `{ stdout, stderr }`, and rejects unless it exits with 0. */
    run(...args) {
      const finished = promisify(execFile)(program, [...programArgs, ...args], spawnOptions);
      finished.child.stdin.end();
      return finished;
    },

    /** Starts a session. `extension` is the package to load, or `null` for only what is installed. `args` adds flags. */
    async start({ extension = packageRoot, args = [] } = {}) {
      const flags = ["--mode", "rpc", "--model", "scripted/model", ...(extension ? ["-e", extension] : []), ...args];
      const session = drive(spawn(program, [...programArgs, ...flags], spawnOptions), model);
      running.push(session.stop);
      const { sessionFile } = await session.send({ type: "get_state" });
      return Object.assign(session, { model, home, project, sessionText: () => readFileSync(sessionFile, "utf8") });
    },
  };
}

/** `setUpPi` and `start` in one, with the options of both. */
export const startPi = async (t, options) => (await setUpPi(t, options)).start(options);

/** Speaks Pi's RPC protocol. */
function drive(child, model) {
  const closed = once(child, "close");
  const write = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let commandCount = 0;

  const session = {
    pid: child.pid,
    /** Everything that Pi has reported. */
    events: [],
    stderr: "",
    /** The `select` dialogs shown so far. */
    dialogs: [],
    /** Replace it to answer a dialog with one of its `options`. `undefined` dismisses it. */
    onDialog: () => undefined,

    /** The first event from index `from` on that `matches`. */
    async event(matches, from = 0) {
      const find = () => session.events.slice(from).find(matches);
      await until(() => find() || child.exitCode !== null || child.signalCode !== null, 60_000);
      if (!find()) throw new Error(`Pi ended with ${child.signalCode ?? child.exitCode}:\n${session.stderr}`);
      return find();
    },

    /** Sends an RPC command and gives the `data` of its response. */
    async send(command) {
      const id = `command-${++commandCount}`;
      write({ id, ...command });
      const response = await session.event((event) => event.type === "response" && event.id === id);
      if (!response.success) throw new Error(response.error);
      return response.data;
    },

    /** Runs a slash command and gives the notifications that it showed. */
    async command(message) {
      const from = session.events.length;
      await session.send({ type: "prompt", message });
      return session.events.slice(from).filter(({ method }) => method === "notify");
    },

    /**
     * Has the model make these `{ name, args }` calls in one message. For each: `text` as the model then received it,
     * and Pi's `isError`, `details`, `content` and partial results (`updates`).
     */
    async turn(...calls) {
      const from = session.events.length;
      model.turns.push(calls);
      await session.send({ type: "prompt", message: "go" });
      await session.event(({ type }) => type === "agent_settled", from);
      const events = session.events.slice(from);
      const received = model.requests.at(-1).messages;
      return events
        .filter(({ type, message }) => type === "message_end" && message.role === "toolResult")
        .map(({ message: { toolCallId, isError, details, content } }) => ({
          text: received.find((message) => message.tool_call_id === toolCallId)?.content,
          isError,
          details,
          content,
          updates: events
            .filter((event) => event.type === "tool_execution_update" && event.toolCallId === toolCallId)
            .map(({ partialResult }) => partialResult),
        }));
    },

    /** One call of any tool. `args` may be the JSON text that the model writes. */
    call: async (name, args) => (await session.turn({ name, args }))[0],

    /** One call of the `http` tool. */
    http: (args) => session.call("http", args),

    /** Ends Pi as a client does, by closing its input. */
    async stop() {
      child.stdin.end();
      const impatience = setTimeout(() => child.kill("SIGKILL"), 10_000);
      await closed;
      clearTimeout(impatience);
    },
  };

  async function answer(dialog) {
    session.dialogs.push(dialog);
    const value = await session.onDialog(dialog);
    write({ type: "extension_ui_response", id: dialog.id, ...(value ? { value } : { cancelled: true }) });
  }

  // Records end at LF alone: readline would also split them at U+2028.
  let pending = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const lines = (pending + text).split("\n");
    pending = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      session.events.push(event);
      if (event.method === "select") answer(event);
    }
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    session.stderr += text;
  });
  child.stdin.on("error", () => {});
  return session;
}
