// One suite for every real editor in both browsers, with the built extension, under a strict CSP.
// Each case checks the editor's own state.
import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { KeyInput, Page } from "puppeteer-core";
import type { EditorName } from "./editors/page.ts";
import { chipFor, chips, chord, clickChip, noChips, notOffered, selected, tags } from "./harness/chips.ts";
import { corpus } from "./harness/corpus.ts";
import { Installed, kindOfEditor } from "./harness/extension.ts";
import { commitWithEnter, compose } from "./harness/protocol.ts";
import { Syncd } from "./harness/syncd.ts";
import { eventually } from "./harness/wait.ts";

// TipTap, Lexical and Quill join edits that come quickly into one undo step.
const UNDO_GROUPING_MS: Record<EditorName, number> = {
  textarea: 0,
  draft: 0,
  tiptap: 550,
  lexical: 350,
  quill: 1050,
};

let syncd: Syncd;
before(async () => (syncd = await Syncd.start(corpus)));
after(() => syncd.stop());

for (const browser of ["chromium", "firefox"] as const) {
  describe(browser, () => {
    let extension: Installed;
    let page: Page;
    const holds = (text: string) => extension.editorHolds(text);
    const type = (text: string) => page.keyboard.type(text);
    const press = async (key: KeyInput, times = 1) => {
      for (let i = 0; i < times; i++) await page.keyboard.press(key);
    };

    before(async () => {
      extension = await Installed.start(browser);
      page = extension.page;
      await extension.permitSite();
      await extension.setServer(syncd.url);
    });
    after(() => extension.close());

    for (const editor of Object.keys(kindOfEditor) as EditorName[]) {
      describe(editor, () => {
        before(() => extension.openEditor(editor));
        beforeEach(async () => {
          await page.click("#discard");
          await holds("");
          await extension.focusBox();
        });

        test("is quiet while empty, and again once emptied", async () => {
          await noChips(page);
          await type("espresso ");
          await chipFor(page, "Coffee");
          await press("Backspace", 9);
          await holds("");
          await noChips(page);
        });

        test("accepts by mouse, with a space before the sign, and typing goes on", async () => {
          await type("espresso latte!");
          await clickChip(page, "Coffee");
          await holds("espresso latte! #Coffee ");
          await notOffered(page, "Coffee");
          await type("ok");
          await holds("espresso latte! #Coffee ok");
        });

        test("accepts by keyboard, and undoes in one step", async () => {
          await type("comet orbit ");
          await chipFor(page, "Astronomy");
          await sleep(UNDO_GROUPING_MS[editor]);
          await press("ArrowDown");
          await selected(page, "Astronomy");
          await press("Enter");
          await holds("comet orbit #Astronomy ");
          await chord(page, "Control", "z");
          await holds("comet orbit ");
        });

        test("completes from an empty editor, keeping typed capitals", async () => {
          await type("#DogsOfMas");
          await selected(page, "dogsofmastodon");
          await press("Tab");
          await holds("#DogsOfMastodon ");
        });

        test("leaves space, punctuation and a plain Enter to the editor", async () => {
          await type("mulch #gar");
          await selected(page, "Gardening");
          await type(",");
          await holds("mulch #gar,");
          await press("Backspace");
          await selected(page, "Gardening");
          await type(" ");
          await press("Enter");
          await holds("mulch #gar \n");
        });

        test("closes on Escape, or when the caret leaves the tag, and gives Enter back", async () => {
          await type("#cyc");
          await selected(page, "Cycling");
          await press("ArrowLeft", 4);
          await eventually(async () => assert.ok((await chips(page)).every((chip) => !chip.selected)));
          await press("End");
          await selected(page, "Cycling");
          await press("Escape");
          await noChips(page);
          await press("Enter");
          await holds("#cyc\n");
        });

        test("inserts after the caret's word in mid-text, and keeps the caret there", async () => {
          await type("compost mulch today");
          await holds("compost mulch today");
          await press("ArrowLeft", 8);
          await clickChip(page, "Gardening");
          await holds("compost mulch #Gardening today");
          await type("x");
          await holds("compost mulch #Gardening xtoday");
        });

        test("inserts on an empty last line", async () => {
          await type("saddle pedals");
          await press("Enter");
          await holds("saddle pedals\n");
          await clickChip(page, "Cycling");
          await holds("saddle pedals\n#Cycling ");
        });

        test("keeps still while an input method composes, and leaves it Enter", async () => {
          await type("#cof");
          await selected(page, "Coffee");
          const shown = await tags(page);
          await compose(page, "に");
          await compose(page, "にほん");
          await eventually(async () => assert.match(await extension.boxText(), /にほん/));
          assert.deepEqual(await tags(page), shown);
          await commitWithEnter(page, "日本");
          await holds("#cof日本");
        });
      });
    }
  });
}
