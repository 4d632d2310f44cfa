// Native Go and the WebAssembly module in Chromium must rank alike, from the same model file.
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import { methods } from "../sdk/answers.ts";
import { launchBrowser } from "./harness/browser.ts";
import { starterPosts } from "./harness/corpus.ts";
import { inRepo, temporaryFolder } from "./harness/paths.ts";
import { assertRanksAsNative, createInPage } from "./harness/sdk.ts";
import { serveFolder, type StaticSite } from "./harness/site.ts";

const folder = temporaryFolder();
const model = join(folder, "starter.model");
let browser: Browser;
let site: StaticSite;
let page: Page;

before(async () => {
  execFileSync(inRepo("bin/syncd"), ["train", "--starter", "-o", model], { stdio: "pipe" });
  cpSync(inRepo("web/dist/sdk"), join(folder, "sdk"), { recursive: true });
  writeFileSync(join(folder, "index.html"), "<!doctype html>");
  [browser, site] = await Promise.all([launchBrowser(), serveFolder(folder)]);
  page = await browser.newPage();
  await page.goto(site.url);
  await createInPage(page, "/sdk/hashlight.js", { model: "starter.model" });
});
after(() => browser.close().finally(site.close));

/** Seeded runs of the starter's words and tags, which cross from post to post, with other scripts mixed in. */
function randomDrafts(count: number): string[] {
  const words = starterPosts().flatMap(({ text }) => text.split(" "));
  const oddities = [
    "東京の桜",
    "Fußball",
    "ＣＯＦＦＥＥ",
    "🎉",
    "https://example.com/a",
    "@ana",
    "$ABC",
    "قهوة",
  ];
  let seed = 7;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  return Array.from({ length: count }, () => {
    const start = below(words.length);
    const run = words.slice(start, start + 1 + below(below(10) ? 25 : 400));
    return run.toSpliced(below(run.length), 0, oddities[below(2 * oddities.length)] ?? "").join(" ");
  });
}

for (const method of methods) {
  test(method, () => assertRanksAsNative(page, ["--model", model], method, randomDrafts(300)));
}
