import type { Answer, SuggestOptions } from "../sdk/answers.ts";
import type { Habit } from "../sdk/engine/replica.ts";
import type { Status } from "../sdk/status.ts";

/** All that the background does for others. None of it reads the history out. */
export interface Background {
  /** `writing` is set when a keystroke asked, which keeps the model in sync for a while. */
  answer(text: string, options: SuggestOptions, writing: boolean): Promise<Answer>;
  learn(habit: Habit, text: string): Promise<void>;
  status(): Promise<Status>;
}

export interface Question {
  method: keyof Background;
  args: unknown[];
}

export interface Reply {
  result?: unknown;
  error?: string;
}

/** Asks the background, which wakes it if it sleeps. */
export async function ask<Method extends keyof Background>(
  method: Method,
  ...args: Parameters<Background[Method]>
): Promise<Awaited<ReturnType<Background[Method]>>> {
  const { result, error } = await chrome.runtime.sendMessage<Question, Reply>({ method, args });
  if (error !== undefined) throw new Error(error);
  return result as Awaited<ReturnType<Background[Method]>>;
}

/** Hears the background's news of the model. Returns its undoing. */
export function subscribe(listener: (status: Status) => void): () => void {
  const hear = (message: Question | { status: Status }) => {
    if ("status" in message) listener(message.status);
  };
  chrome.runtime.onMessage.addListener(hear);
  return () => chrome.runtime.onMessage.removeListener(hear);
}
