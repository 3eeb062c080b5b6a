// Asks the person about a host that an allowlist refused.

import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Question } from "../types.d.ts";
import { printableLine } from "./printable.ts";

const LONGEST_URL = 300;

interface Dialog {
  answer: Promise<Answer>;
  answeredAt: number;
  waitingCalls: number;
  dismissal: AbortController;
}

/** The answers of one Pi session. */
export class Approvals {
  /** Hosts let through `config.allow`. The core itself adds a host to the allowlist file. */
  readonly granted = new Set<string>();
  private readonly latestDialogs = new Map<string, Dialog>();
  private lastAnswer: Promise<unknown> = Promise.resolve();

  /** The `approve` function of a call that starts now. */
  approver(ui: ExtensionUIContext, method: string) {
    const startedAt = performance.now();
    return async (question: Question, ended: AbortSignal): Promise<Answer> => {
      if (!question.file && this.granted.has(question.host)) return "once";
      if (ended.aborted) return "no";

      // One answer serves every call to the host that was under way when it was given.
      const latest = this.latestDialogs.get(question.host);
      const shares = latest && latest.answeredAt > startedAt && !latest.dismissal.signal.aborted;
      const dialog = shares ? latest : this.open(ui, method, question);
      dialog.waitingCalls++;
      const leave = () => --dialog.waitingCalls === 0 && dialog.dismissal.abort();
      ended.addEventListener("abort", leave);
      const answer = await dialog.answer.finally(() => ended.removeEventListener("abort", leave));

      if (answer === "always" && question.byConfig) this.granted.add(question.host);
      return answer;
    };
  }

  private open(ui: ExtensionUIContext, method: string, question: Question): Dialog {
    const dismissal = new AbortController();
    // One at a time: Pi would lay a second dialog over the one being read.
    const answer = this.lastAnswer
      .then(() => ask(ui, method, question, dismissal.signal))
      .finally(() => {
        dialog.answeredAt = performance.now();
      });
    this.lastAnswer = answer.catch(() => {});
    const dialog = { answer, answeredAt: Number.POSITIVE_INFINITY, waitingCalls: 0, dismissal };
    this.latestDialogs.set(question.host, dialog);
    return dialog;
  }
}

async function ask(ui: ExtensionUIContext, method: string, question: Question, signal: AbortSignal): Promise<Answer> {
  const { host, url, redirectedFrom } = question;
  const request = redirectedFrom
    ? [shorten(url), `Redirected from ${shorten(redirectedFrom)}`]
    : [`${method} ${shorten(url)}`];
  const title = [`Let http reach ${host}? It is not on the allowlist.`, ...request].map(printableLine).join("\n");
  // "No" comes first: the dialog can open under the Enter of someone who is typing a message.
  const answers = new Map<string | undefined, Answer>([
    ["No", "no"],
    ["Allow once", "once"],
    [alwaysLabel(question), "always"],
  ]);
  const choice = await ui.select(title, [...answers.keys()] as string[], { signal, blockedKind: "permission" });
  return answers.get(choice) ?? "no";
}

function alwaysLabel({ byConfig, file }: Question) {
  if (!file) return "Allow for this session";
  return `${byConfig ? "Allow for this session, and add" : "Always allow: add"} it to ${printableLine(file)}`;
}

const shorten = (url: string) =>
  url.length <= LONGEST_URL ? url : `${url.slice(0, LONGEST_URL)}… (${url.length - LONGEST_URL} more characters)`;
