import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { Page } from "puppeteer-core";
import type * as Sdk from "../../sdk/hashlight.ts";
import { inRepo } from "./paths.ts";

declare global {
  var sdk: typeof Sdk;
  var suggester: Sdk.Suggester;
}

/** Gives the page the globals `sdk` and `suggester`. */
export async function createInPage(page: Page, script: string, options: Sdk.SuggesterOptions): Promise<void> {
  await page.evaluate(async (url) => void (globalThis.sdk = await import(url)), script);
  await page.evaluate(
    async (given) => void (globalThis.suggester = await sdk.createSuggester(given)),
    options,
  );
}

/** Holds the page's `suggester` to `syncd suggest`, which `source` points at the same model. */
export async function assertRanksAsNative(
  page: Page,
  source: string[],
  method: Sdk.SuggestOptions["method"],
  drafts: string[],
): Promise<void> {
  const n = 10;
  const args = ["suggest", ...source, "--json", "--method", `${method}`, "-n", `${n}`];
  const printed = execFileSync(inRepo("bin/syncd"), args, { input: drafts.join("\n"), maxBuffer: 1 << 28 });
  const native = String(printed)
    .trim()
    .split("\n")
    .map((line) => (JSON.parse(line) as Sdk.Answer).suggestions);
  const inPage = await page.evaluate(
    (texts, options) => Promise.all(texts.map((text) => suggester.suggest(text, options))),
    drafts,
    { method, n },
  );

  assert.equal(native.length, drafts.length);
  assert.ok(native.filter(({ length }) => length > 1).length > drafts.length / 2, "too few drafts got tags");
  const unscored = (list: Sdk.Suggestion[]) => list.map((suggestion) => ({ ...suggestion, score: 0 }));
  native.forEach((expected, d) => {
    assert.deepEqual(
      { draft: drafts[d], tags: unscored(inPage[d]!) },
      { draft: drafts[d], tags: unscored(expected) },
    );
    expected.forEach(({ score }, i) => assert.ok(Math.abs(inPage[d]![i]!.score - score) <= 1e-5, drafts[d]));
  });
}
