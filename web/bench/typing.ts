// The widget as a writer meets it: real key events, and the chips that follow them.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "puppeteer-core";
import { chips } from "../test/harness/chips.ts";

declare global {
  /** The time from the last key going down until the chips answered it. */
  var keyToChips: Promise<number>;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
}

/** Starts to time keys. The widget must be on the page. */
export async function watchKeys(page: Page): Promise<void> {
  await chips(page);
  await page.evaluate(() => {
    const list = widgetRoot!.querySelector('[role="listbox"]')!;
    let answered: (() => void) | undefined;
    addEventListener(
      "keydown",
      ({ timeStamp }) => {
        globalThis.keyToChips = new Promise(
          (resolve) => (answered = () => resolve(performance.now() - timeStamp)),
        );
      },
      true,
    );
    // The list is busy from a question until its answer is drawn and placed.
    new MutationObserver(() => list.ariaBusy === "false" && answered?.()).observe(list, {
      attributeFilter: ["aria-busy"],
    });
  });
}

/** Types each key once the last is answered, and gives their times. */
export async function timeKeys(page: Page, text: string): Promise<number[]> {
  const times: number[] = [];
  for (const key of asKeys(text)) {
    // A person's keys fall at any moment of a frame, and not just after the last answer was drawn.
    await sleep((times.length * 7) % 17);
    await page.keyboard.type(key);
    times.push(await page.evaluate(() => keyToChips));
  }
  return times;
}

/** Leaves out what a US keyboard has no key for. */
export function asKeys(text: string): string {
  return text
    .replace(/[^ -~]/g, "")
    .trim()
    .concat(" ");
}

/** The length of each task that the page's main thread ran during `work`, the page's own included. */
export async function mainThreadTasks(page: Page, work: () => Promise<void>): Promise<number[]> {
  await page.tracing.start({
    categories: ["-*", "disabled-by-default-devtools.timeline", "blink.user_timing"],
  });
  await page.evaluate(() => void performance.mark("main-thread"));
  await work();
  const events: TraceEvent[] = JSON.parse(new TextDecoder().decode(await page.tracing.stop())).traceEvents;
  const main = events.find(({ name }) => name === "main-thread");
  assert.ok(main, "the trace lacks the page's thread");
  return events
    .filter(({ name, pid, tid }) => name === "RunTask" && pid === main.pid && tid === main.tid)
    .map(({ dur = 0 }) => dur / 1000);
}
