import assert from "node:assert/strict";
import type { BrowserContext, Page } from "puppeteer-core";
import { eventually } from "./wait.ts";

export async function openComposer(profile: BrowserContext, url: string, status = /^Online/): Promise<Page> {
  const page = await profile.newPage();
  await page.setViewport({ width: 1200, height: 800 });
  await page.goto(url);
  await says(page, "#status", status);
  await page.focus("#draft");
  return page;
}

/** Waits until an element's text matches. */
export function says(page: Page, selector: string, pattern: RegExp): Promise<void> {
  return eventually(async () =>
    assert.match(await page.$eval(selector, (found) => found.textContent), pattern),
  );
}

export function draftOf(page: Page): Promise<string> {
  return page.$eval("textarea#draft", (box) => box.value);
}

/** Waits until the service worker has the page. */
export async function keptOffline(page: Page): Promise<void> {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}
