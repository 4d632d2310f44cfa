// The browser's figures, in Chromium. The server learns congress but for its newest posts, which are
// the drafts, the writer's history and the deltas.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { Browser, Page } from "puppeteer-core";
import type { EditorName } from "../test/editors/page.ts";
import { methods } from "../sdk/answers.ts";
import { launchBrowser } from "../test/harness/browser.ts";
import { chipFor, retype, tags } from "../test/harness/chips.ts";
import { openComposer } from "../test/harness/composer.ts";
import { burst } from "../test/harness/corpus.ts";
import { Installed, kindOfEditor } from "../test/harness/extension.ts";
import { inRepo } from "../test/harness/paths.ts";
import { devtools } from "../test/harness/protocol.ts";
import { assertRanksAsNative, createInPage } from "../test/harness/sdk.ts";
import { type Post, Syncd } from "../test/harness/syncd.ts";
import { eventually } from "../test/harness/wait.ts";
import { asDraft, needs, read } from "./corpora.ts";
import { atMost, timesAtMost } from "./figures.ts";
import { memoryOf } from "./memory.ts";
import { timeStart, timeSuggestions } from "./sdk.ts";
import { asKeys, mainThreadTasks, timeKeys, watchKeys } from "./typing.ts";

const HELD_OUT = 13_000;
const LONGEST_POST = 25_000;

test("content script, gzipped", (t) => {
  atMost(t, gzipSync(readFileSync(inRepo("web/build/chromium/scripts/content.js"))).length / 1000, 25, "kB");
});

describe("congress", needs("congress"), () => {
  let syncd: Syncd;
  let unseen: Post[];
  let drafts: string[];

  before(async () => {
    const posts = read("congress");
    unseen = posts.splice(-HELD_OUT);
    drafts = unseen.slice(0, 2200).map(asDraft).filter(Boolean);
    syncd = await Syncd.start(posts);
    await syncd.settle();
  });
  after(() => syncd.stop());

  describe("in a page", () => {
    let browser: Browser;
    let page: Page;
    before(async () => {
      browser = await launchBrowser();
      page = await openSdk(browser, syncd);
    });
    after(() => browser.close());

    test("from a stored model to the first suggestion", async (t) => {
      const times = [];
      for (const draft of drafts.slice(0, 10)) times.push(await timeStart(page, draft));
      timesAtMost(t, times, 90, 200);
    });

    test("a suggestion", (t) => timeSuggestions(t, page, drafts, 2));

    test("a suggestion in mid-word", (t) => {
      const cut = drafts.map((draft, i) => draft.slice(0, 1 + ((i * 37) % draft.length)).toWellFormed());
      return timeSuggestions(t, page, cut, 2, { typing: true });
    });

    test("a completion", (t) => {
      const begun = unseen
        .slice(0, 2200)
        .map((post, i) => `${asDraft(post)} ${/#\w*|$/.exec(post.text)![0].slice(0, 1 + (i % 6))}`);
      return timeSuggestions(t, page, begun, 2, { typing: true });
    });

    test("a suggestion for a draft of 25,000 characters", (t) => {
      const long = drafts.slice(0, 110).map((_, i) =>
        drafts
          .slice(10 * i)
          .join(" ")
          .slice(0, LONGEST_POST)
          .toWellFormed(),
      );
      return timeSuggestions(t, page, long, 16, { typing: true });
    });

    for (const method of methods) {
      test(`${method} equals the native result`, () =>
        assertRanksAsNative(page, ["--server", syncd.url], method, drafts.slice(0, 300)));
    }

    test("a suggestion with a full history", async (t) => {
      const own = unseen.slice(-1000).map(({ text }) => ({ tweet: { full_text: text } }));
      await page.evaluate(
        (script) => suggester.importArchive(new Blob([script])),
        `window.YTD.tweets.part0 = ${JSON.stringify(own)}`,
      );
      await timeSuggestions(t, page, drafts, 2);
    });

    test("from a keystroke to the composer's chips", async (t) => {
      await page.close();
      page = await openComposer(browser.defaultBrowserContext(), syncd.url);
      timesAtMost(t, await timeDrafts(page, drafts.slice(0, 2)), 95, 16);
    });

    test("from a post with a new tag to its chip", async (t) => {
      const times = [];
      for (const word of ["zeppelin", "quokka", "kumquat"]) {
        await retype(page, `${word} `);
        const start = performance.now();
        await syncd.learn(burst(word, `Fresh${word}`));
        await chipFor(page, `Fresh${word}`);
        times.push(performance.now() - start);
      }
      timesAtMost(t, times, 100, 2000);
    });
  });

  describe("in the extension", () => {
    let extension: Installed;
    let page: Page;
    before(async () => {
      extension = await Installed.start("chromium");
      page = extension.page;
      await extension.permitSite();
      await extension.setServer(syncd.url);
    });
    after(() => extension.close());

    for (const editor of Object.keys(kindOfEditor) as EditorName[]) {
      test(`from a keystroke to chips in ${editor}`, async (t) => {
        await extension.openEditor(editor);
        timesAtMost(t, await timeDrafts(page, drafts.slice(2, 4)), 95, 16);
      });
    }

    test("from a keystroke to chips in a draft of 25,000 characters", async (t) => {
      await extension.openEditor("textarea", "other");
      await page.keyboard.sendCharacter(drafts.join(" ").slice(0, LONGEST_POST).toWellFormed());
      await watchKeys(page);
      timesAtMost(t, await timeKeys(page, drafts[4]!.slice(0, 100)), 95, 50);
    });

    test("main-thread tasks, from the first click in the box", async (t) => {
      await extension.loadEditor("textarea");
      const tasks = await mainThreadTasks(page, async () => {
        await extension.focusBox();
        await page.keyboard.type(asKeys(drafts[5]!), { delay: 15 });
      });
      assert.ok((await tags(page)).length > 0);
      timesAtMost(t, tasks, 100, 8);
    });

    test("from a keystroke to chips with the worker asleep", async (t) => {
      await extension.openEditor("textarea");
      await timeDrafts(page, [drafts[7]!.slice(0, 60)]);
      // An open page of the extension would keep its process, and the compiled module, alive.
      await extension.options.goto("about:blank");
      t.after(() => extension.options.goto(`${extension.origin}/options.html`));
      const times = [];
      for (let tries = 0; times.length < 7; tries++) {
        assert.ok(tries < 20, "the worker does not stay asleep");
        await extension.stopBackground();
        await sleep(300);
        const pressed = Date.now();
        const taken = await timeKeys(page, "");
        const worker = await extension.background();
        const { result } = await worker.send("Runtime.evaluate", { expression: "performance.timeOrigin" });
        await worker.detach();
        // Now and then the browser has started it again by itself.
        if (result.value >= pressed) times.push(...taken);
      }
      timesAtMost(t, times, 100, 250);
    });

    test("memory over 10,000 keystrokes and 1,000 deltas", async (t) => {
      await extension.openEditor("textarea", "other");
      const sessions = { page: await devtools(page), worker: await extension.background() };
      const keys = asKeys(drafts.join(" "));
      let round = 0;
      // Ten keystrokes, and ten posts that come as one delta.
      const writeOn = async (rounds: number) => {
        for (const end = round + rounds; round < end; round++) {
          const seq = await extension.position();
          await syncd.learn(unseen.slice(10 * round, 10 * round + 10));
          if (round % 20 === 0) await page.evaluate(() => editor!.clear());
          await page.keyboard.type(keys.slice(10 * round, 10 * round + 10));
          await eventually(async () => assert.ok((await extension.position()) > seq));
        }
      };
      // By then the model has been stored anew once, which takes the most memory.
      await writeOn(250);
      const first = await Promise.all(Object.values(sessions).map(memoryOf));
      await writeOn(1000);
      const last = await Promise.all(Object.values(sessions).map(memoryOf));
      Object.keys(sessions).forEach((name, i) =>
        t.diagnostic(`${name}: ${first[i]!.toFixed(1)} MB, then ${last[i]!.toFixed(1)} MB`),
      );
      atMost(t, (100 * (last[0]! + last[1]!)) / (first[0]! + first[1]!) - 100, 10, "% growth");
    });
  });
});

describe("japanese", needs("japanese"), () => {
  test("a suggestion, with the labels learned as tags", async (t) => {
    const posts = read("japanese");
    const tagged = posts.slice(0, 800).map(({ text, label = "" }) => ({
      text: `${text} #${label.replace(/[^\w;]/g, "").replaceAll(";", " #")}`,
    }));
    const [syncd, browser] = await Promise.all([Syncd.start(tagged), launchBrowser()]);
    t.after(() => Promise.all([syncd.stop(), browser.close()]));
    const drafts = posts.slice(800).map(asDraft);
    await timeSuggestions(t, await openSdk(browser, syncd), Array<string[]>(11).fill(drafts).flat(), 2);
  });
});

/** The console's sign-in page stands in for a site that uses the SDK. */
async function openSdk(browser: Browser, syncd: Syncd): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(`${syncd.url}/admin/`);
  await createInPage(page, "/sdk/hashlight.js", {});
  return page;
}

async function timeDrafts(page: Page, drafts: string[]): Promise<number[]> {
  await watchKeys(page);
  const times = [];
  for (const draft of drafts) {
    await retype(page, "");
    times.push(...(await timeKeys(page, draft.slice(0, 120))));
  }
  return times;
}
