// The SDK as a page calls it: each time covers the trip to the worker and back.
import type { TestContext } from "node:test";
import type { Page } from "puppeteer-core";
import type { SuggestOptions } from "../sdk/answers.ts";
import { timesAtMost } from "./figures.ts";

const WARM_UP = 200;

/** `typing` puts the caret at each draft's end. */
export async function timeSuggestions(
  t: TestContext,
  page: Page,
  drafts: string[],
  target: number,
  options: SuggestOptions & { typing?: boolean } = {},
): Promise<void> {
  const times = await page.evaluate(
    async (texts, { typing, ...given }) => {
      const taken = [];
      for (const text of texts) {
        const start = performance.now();
        await suggester.suggest(text, { ...given, caret: typing ? text.length : undefined });
        taken.push(performance.now() - start);
      }
      return taken;
    },
    drafts,
    options,
  );
  timesAtMost(t, times.slice(Math.min(WARM_UP, drafts.length / 10)), 99, target);
}

/** From before the SDK's script is imported, on a newly loaded page, to the first suggestion. */
export async function timeStart(page: Page, draft: string): Promise<number> {
  await page.reload();
  return page.evaluate(
    async (script, text) => {
      const start = performance.now();
      globalThis.sdk = await import(script);
      globalThis.suggester = await sdk.createSuggester();
      if ((await suggester.suggest(text)).length === 0) throw new Error("no tag was suggested");
      return performance.now() - start;
    },
    "/sdk/hashlight.js",
    draft,
  );
}
