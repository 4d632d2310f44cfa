import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import type { Page } from "puppeteer-core";
import { fileWith, tweetsScript } from "./harness/archives.ts";
import { checkLooks } from "./harness/browser.ts";
import { chipFor, chord, noChips, note, notOffered, retype, selected, tags } from "./harness/chips.ts";
import { says } from "./harness/composer.ts";
import { burst, corpus } from "./harness/corpus.ts";
import { Installed } from "./harness/extension.ts";
import { inRepo } from "./harness/paths.ts";
import { Syncd } from "./harness/syncd.ts";
import { eventually } from "./harness/wait.ts";
import { Wiretap } from "./harness/wiretap.ts";

// The cases of one browser are the steps of one story, and share its state.
for (const browser of ["chromium", "firefox"] as const) {
  describe(browser, () => {
    let wiretap: Wiretap;
    let syncd: Syncd;
    let extension: Installed;
    let page: Page;
    const hasWidget = () => page.evaluate(() => document.querySelector("hashlight-widget") !== null);

    before(async () => {
      wiretap = await Wiretap.start();
      [syncd, extension] = await Promise.all([Syncd.start(corpus), Installed.start(browser, wiretap.port)]);
      page = extension.page;
    });
    after(() => Promise.all([extension.close(), syncd.stop()]).finally(() => wiretap.close()));

    test("asks at install for named sites only, and cannot be called by pages", () => {
      const manifest = JSON.parse(readFileSync(inRepo("web/build", browser, "manifest.json"), "utf8"));
      assert.deepEqual(manifest.permissions, ["activeTab", "scripting", "storage"]);
      for (const pattern of manifest.content_scripts[0].matches)
        assert.match(pattern, /^https:\/\/[\w.]+\/\*$/);
      for (const key of ["host_permissions", "externally_connectable", "web_accessible_resources"]) {
        assert.equal(manifest[key], undefined);
      }
    });

    test("is off on a further site until switched on, and then needs no reload or server", async () => {
      await page.goto(`${extension.site.url}/textarea`);
      await page.waitForSelector("textarea");
      await page.type("textarea", "First espresso of the morning, from freshly ground coffee beans ");
      assert.equal(await hasWidget(), false);

      if (browser === "chromium") {
        const popup = await extension.openPopup();
        await says(popup, "#host", /^127\.0\.0\.1$/);
        await popup.click("#enabled");
        await popup.close();
      } else {
        await extension.permitSite();
        await extension.setKind("other");
      }
      await page.bringToFront();
      await eventually(async () => {
        await page.type("textarea", " ");
        assert.match(String(await tags(page)), /coffee/i);
      });
      assert.equal(await note(page), "Starter model");
    });

    test("follows the server that its options name", async () => {
      await extension.setServer(syncd.url);
      await extension.openEditor("textarea");
      await page.keyboard.type("sourdough starter loaf ");
      await syncd.learn(burst("sourdough starter loaf", "BreadClub"));
      await chipFor(page, "BreadClub");
      assert.equal(await note(page), "");
    });

    test("suggests after its background is ended and with the server down, then resumes", async () => {
      await syncd.stop();
      await extension.statusIs(/^Offline/);
      await extension.stopBackground();
      await retype(page, "telescope comet ");
      await chipFor(page, "Astronomy");
      await eventually(async () => assert.match(String(await note(page)), /^Offline · model updated/));
      await retype(page, "sourdough loaf ");
      await chipFor(page, "BreadClub");

      await extension.stopBackground();
      await syncd.start();
      await syncd.learn(burst("kayak paddle rapids", "Whitewater"));
      await retype(page, "kayak rapids ");
      await chipFor(page, "Whitewater");
    });

    test("learns from a post that was sent on each site, and not from one that was discarded", async () => {
      const sent = {
        textarea: "Zebra",
        draft: "Walrus",
        tiptap: "Quokka",
        lexical: "Narwhal",
        quill: "Lemur",
      };
      for (const [editor, tag] of Object.entries(sent) as [keyof typeof sent, string][]) {
        await extension.openEditor(editor);
        for (const [written, button] of [
          [`${tag}Draft`, "#discard"],
          [tag, "#post"],
        ] as const) {
          await page.keyboard.type(`glaze #${written} `);
          await extension.editorHolds(`glaze #${written} `);
          await page.click(button);
          await extension.editorHolds("");
          await extension.focusBox();
        }
        await page.keyboard.type(`#${tag.slice(0, 4).toLowerCase()}`);
        await selected(page, tag);
        assert.ok(!(await tags(page)).includes(`${tag}Draft`));
      }
    });

    test("takes an archive, muted tags and a wipe from its options", async () => {
      const { options } = extension;
      await extension.openEditor("textarea");
      const afterOptions = async (outcome: RegExp, draft: string) => {
        await says(options, "#history-outcome", outcome);
        await page.bringToFront();
        await extension.focusBox();
        await retype(page, draft);
      };

      await extension.uploadArchive(
        fileWith("tweets.js", tweetsScript("tweets.part0", [[1, "yarn needles #Purl"]])),
      );
      await afterOptions(/^Read 1/, "yarn needles ");
      await chipFor(page, "Purl");

      await extension.fill("#muted", "#cycling");
      await afterOptions(/saved/, "#cyc");
      await notOffered(page, "Cycling");

      await options.evaluate(() => (globalThis.confirm = () => true));
      await extension.press("#wipe");
      await afterOptions(/wiped/, "yarn needles ");
      await notOffered(page, "Purl");
    });

    test("gives a page's scripts no suggestion and no sight of one", async () => {
      await extension.openEditor("textarea");
      await page.keyboard.type("espresso latte ");
      await chipFor(page, "Coffee");
      const seen = await page.evaluate(() => {
        const box = document.querySelector("textarea")!;
        for (const key of ["ArrowDown", "Enter"])
          box.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        const host = document.querySelector("hashlight-widget")!;
        const found = (window as unknown as { find(text: string): boolean }).find("Coffee");
        return {
          root: host.shadowRoot,
          found,
          text: box.value,
          markup: /Coffee/.test(document.body.outerHTML),
        };
      });
      assert.deepEqual(seen, { root: null, found: false, text: "espresso latte ", markup: false });

      await page.reload();
      await eventually(async () => {
        await page.evaluate(() => document.querySelector("textarea")!.focus());
        assert.ok(await hasWidget());
      });
      await page.evaluate(() => document.execCommand("insertText", false, "comet orbit "));
      await extension.editorHolds("comet orbit ");
      assert.deepEqual(await tags(page), []);
      await page.keyboard.type("x ");
      await chipFor(page, "Astronomy");
    });

    test("stays out of passwords, searches and direct messages", async () => {
      await extension.openEditor("textarea", "other");
      for (const html of [
        '<input type="password" id="box">',
        '<input type="search" id="box">',
        '<textarea id="box" name="q"></textarea>',
        '<div role="search"><textarea id="box"></textarea></div>',
        '<div id="box" contenteditable="true" aria-label="Write a message"></div>',
        '<div id="box" contenteditable="true" data-testid="dmComposerTextInput"></div>',
      ]) {
        await page.evaluate((markup) => (document.body.innerHTML = markup), html);
        await page.type("#box", "comet ");
        assert.equal(await hasWidget(), false, html);
      }

      for (const turnPrivate of [
        () => document.querySelector("form")!.insertAdjacentHTML("afterbegin", '<i class="icon-at"></i>'),
        () => history.pushState(null, "", "/messages/42"),
      ]) {
        await extension.openEditor("textarea");
        await page.evaluate(turnPrivate);
        await page.keyboard.type("comet ");
        assert.equal(await hasWidget(), false);
      }
    });

    test("leaves an open tab when its site is switched off", async () => {
      await extension.openEditor("textarea");
      await page.keyboard.type("comet orbit ");
      await chipFor(page, "Astronomy");
      await extension.setKind("off");
      await noChips(page);
      await chord(page, "Alt", "ArrowDown");
      assert.equal(await hasWidget(), false);
    });

    test("has sent no draft and no history", () => {
      wiretap.assertNeverSent(
        "espresso",
        "sourdough",
        "telescope",
        "kayak",
        "glaze",
        "Quokka",
        "yarn",
        "Purl",
        "Cycling",
      );
    });

    if (browser === "chromium") {
      test("its popup and options look right", async () => {
        await extension.openEditor("textarea");
        const popup = await extension.browser.newPage();
        await page.bringToFront();
        await popup.goto(`${extension.origin}/popup.html`);
        await says(popup, "#host", /127/);
        await popup.bringToFront();
        await checkLooks(popup, "popup");
        await extension.options.bringToFront();
        await checkLooks(extension.options, "options");
      });
    }
  });
}
