// The widget alone, over a source whose answers the test controls.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import type * as Sdk from "../sdk/hashlight.ts";
import { fileWith } from "./harness/archives.ts";
import { launchBrowser } from "./harness/browser.ts";
import {
  type Chip,
  chipFor,
  chips,
  chord,
  clickChip,
  noChips,
  note,
  selected,
  tags,
} from "./harness/chips.ts";
import { inRepo } from "./harness/paths.ts";
import { compose } from "./harness/protocol.ts";
import { serveFolder, type StaticSite } from "./harness/site.ts";
import { eventually } from "./harness/wait.ts";

declare global {
  /** While this is set, answers wait in it. */
  var heldAnswers: (() => void)[] | undefined;
  var everShown: string[];
  var box: HTMLElement;
}

let browser: Browser;
let site: StaticSite;
let page: Page;

before(async () => {
  const folder = dirname(fileWith("index.html", "<!doctype html><body>"));
  cpSync(inRepo("web/dist/sdk"), join(folder, "sdk"), { recursive: true });
  [browser, site] = await Promise.all([launchBrowser(), serveFolder(folder)]);
  page = await browser.newPage();
});
after(() => browser.close().finally(site.close));

const TEXTAREA = '<textarea id="box" style="margin: 120px 0 0 40px; width: 400px; height: 40px"></textarea>';

/** Each word of the draft is offered as a tag. `rare` is unlikely, `fresh` new, and `hot` trending. */
async function attachTo(html: string, options: Sdk.WidgetOptions = {}): Promise<void> {
  await page.goto(site.url);
  await page.evaluate(
    async (markup, given, script) => {
      document.body.setHTMLUnsafe(markup);
      document.querySelector("dialog")?.showModal();
      const { attach }: typeof Sdk = await import(script);
      const status = { connection: "online", loaded: true, updated: Date.now() / 1000 - 3.5 * 86_400 };
      const source: Sdk.Source = {
        async answer(text) {
          if (globalThis.heldAnswers) await new Promise<void>((resolve) => heldAnswers!.push(resolve));
          const words = text.split(/\s/).filter((word) => word && !word.startsWith("#"));
          const marks = (tag: string) => ({
            likely: tag !== "rare",
            new: tag === "fresh",
            trending: tag === "hot",
          });
          return { suggestions: words.map((tag) => ({ tag, score: 0.5, because: [tag], ...marks(tag) })) };
        },
        accept: async () => {},
        dismiss: async () => {},
        status: async () => status as Sdk.Status,
        subscribe: () => () => {},
      };
      const root = document.querySelector("#outlet")?.shadowRoot ?? document;
      Object.assign(globalThis, { everShown: [], box: root.querySelector("#box") });
      attach(box, source, { ...given, onChange: (shown) => everShown.push(...shown.map(({ tag }) => tag)) });
      box.focus();
    },
    html,
    options,
    "/sdk/hashlight.js",
  );
}

const written = () => page.evaluate(() => (box instanceof HTMLTextAreaElement ? box.value : box.innerText));

async function assertClearOf(selector: string): Promise<void> {
  const other = (await page.$eval(selector, (found) =>
    found.getBoundingClientRect().toJSON(),
  )) as Chip["area"];
  const shown = await chips(page);
  assert.ok(shown.length > 0);
  for (const { area } of shown) {
    const apart =
      area.right <= other.left ||
      area.left >= other.right ||
      area.bottom <= other.top ||
      area.top >= other.bottom;
    assert.ok(apart, `a chip covers ${selector}`);
  }
}

test("shows only likely tags, marks new and trending ones, and says when the model is stale", async () => {
  await attachTo(TEXTAREA);
  await page.keyboard.type("rare fresh hot <i>");
  assert.deepEqual(
    (await chips(page)).map(({ label }) => label),
    ["#fresh, new", "#hot, trending", "#<i>"],
  );
  assert.equal(await note(page), "Model updated 3 days ago");
});

test("drops a late answer for an older draft", async () => {
  await attachTo(TEXTAREA);
  await page.evaluate(() => (globalThis.heldAnswers = []));
  await page.keyboard.type("abc");
  assert.equal(await page.evaluate(() => heldAnswers!.length), 1);
  await page.evaluate(() => {
    const [late] = heldAnswers!;
    globalThis.heldAnswers = undefined;
    late!();
  });
  await chipFor(page, "abc");
  assert.deepEqual(new Set(await page.evaluate(() => everShown)), new Set(["abc"]));
});

test("offers no tag that would pass maxlength", async () => {
  await attachTo('<textarea id="box" maxlength="15"></textarea>');
  await page.keyboard.type("ab lengthy");
  assert.deepEqual(await tags(page), ["ab"]);
});

test("covers neither the text nor a button, and makes way for a pop-up and its keys", async () => {
  await attachTo(`${TEXTAREA}<br><button style="margin: 8px 40px; width: 120px">Post</button>`);
  await page.keyboard.type("one\ntwo");
  await assertClearOf("#box");
  await assertClearOf("button");

  await page.evaluate(() => {
    const style = "position: absolute; left: 0; top: 165px; width: 700px; height: 300px";
    document.querySelector("button")!.outerHTML = `<div id="pop-up" style="${style}"></div>`;
  });
  await eventually(() => assertClearOf("#pop-up"));
  await assertClearOf("#box");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.equal(await written(), "one\ntwo\n");
});

test("stands under the text in a tall box", async () => {
  await attachTo('<div id="box" contenteditable style="height: 400px"><p id="line">one</p></div>');
  const { area } = await chipFor(page, "one");
  await assertClearOf("#line");
  assert.ok(area.bottom < 100);
});

test("works in a modal dialog, where Escape closes the chips first", async () => {
  await attachTo(`<dialog>${TEXTAREA}</dialog>`);
  await page.keyboard.type("one two");
  await clickChip(page, "one");
  assert.equal(await written(), "one two #one ");
  await chipFor(page, "two");
  await page.keyboard.press("Escape");
  await noChips(page);
  assert.ok(await page.$("dialog[open]"));
  await page.keyboard.type("three");
  await chipFor(page, "three");
});

test("works on a bare editable element in a shadow root", async () => {
  const editable = '<div id="box" contenteditable style="white-space: pre-wrap"></div>';
  await attachTo(`<div id="outlet"><template shadowrootmode="open">${editable}</template></div>`);
  await page.keyboard.type("one\ntwo");
  await page.keyboard.press("ArrowUp");
  await clickChip(page, "two");
  assert.equal(await written(), "one #two \ntwo");
});

test("takes a tap while a phone keyboard is composing a word", async () => {
  await attachTo(TEXTAREA);
  await page.keyboard.type("one ");
  await chipFor(page, "one");
  await compose(page, "tw");
  await clickChip(page, "one");
  assert.equal(await written(), "one tw #one ");
});

test("runs right to left in a right-to-left box", async () => {
  await attachTo(TEXTAREA.replace("id=", 'dir="auto" id='));
  await page.keyboard.type("שלום עולם");
  const [first, second] = await chips(page);
  assert.ok(first!.area.left > second!.area.left);
  await chord(page, "Alt", "ArrowDown");
  await page.keyboard.press("ArrowLeft");
  await selected(page, "עולם");
});

test("is a listbox that announces its tags, and Delete dismisses one", async () => {
  await attachTo(TEXTAREA);
  await page.keyboard.type("one two");
  const heard = (pattern: RegExp) =>
    eventually(async () =>
      assert.match(
        JSON.stringify(await page.accessibility.snapshot({ interestingOnly: false }), [
          "role",
          "name",
          "children",
        ]),
        pattern,
      ),
    );
  await heard(/"role":"listbox","name":"Suggested hashtags".*"role":"option","name":"#one"/);
  await heard(/"role":"status".*Suggested hashtags: one, two\./);
  await page.keyboard.press("ArrowDown");
  await heard(/"role":"status".*#one, 1 of 2/);
  await page.keyboard.press("Delete");
  await page.keyboard.type(" six");
  assert.deepEqual(await tags(page), ["two", "six"]);
});

test("follows the site's dark theme, and the wish for less motion", async () => {
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  await attachTo(TEXTAREA.replace("margin:", "color: white; background: black; margin:"));
  await page.keyboard.type("one");
  await chipFor(page, "one");
  const look = await page.evaluate(() => [
    getComputedStyle(widgetRoot!.querySelector(".panel")!).backgroundColor,
    widgetRoot!.getAnimations().length,
    getComputedStyle(widgetRoot!.querySelector('[role="option"]')!).animationName,
  ]);
  assert.deepEqual(look, ["rgb(29, 29, 37)", 0, "none"]);
});
