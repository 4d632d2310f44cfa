import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import type { Browser, BrowserContext, Page } from "puppeteer-core";
import { checkLooks, launchBrowser } from "./harness/browser.ts";
import { chipFor, chord, clickChip, noChips, notOffered, retype, selected, tags } from "./harness/chips.ts";
import { draftOf, keptOffline, openComposer, says } from "./harness/composer.ts";
import { burst, corpus } from "./harness/corpus.ts";
import { inRepo, temporaryFolder } from "./harness/paths.ts";
import { devtools } from "./harness/protocol.ts";
import { serveFolder } from "./harness/site.ts";
import { type Post, Syncd } from "./harness/syncd.ts";
import { eventually } from "./harness/wait.ts";
import { Wiretap } from "./harness/wiretap.ts";

let wiretap: Wiretap;
let browser: Browser;
let syncd: Syncd;
let profile: BrowserContext;

before(async () => {
  wiretap = await Wiretap.start();
  [browser, syncd] = await Promise.all([
    launchBrowser("chromium", { proxyPort: wiretap.port }),
    Syncd.start(corpus),
  ]);
});
after(async () => {
  await Promise.all([browser.close(), syncd.stop()]);
  wiretap.close();
});
beforeEach(async () => (profile = await browser.createBrowserContext()));
afterEach(() => profile.close());

const open = () => openComposer(profile, syncd.url);

test("suggests, stays fresh, works offline, catches up, and sends no draft", async () => {
  const page = await open();
  await page.keyboard.type("telescope comet tonight ");
  await clickChip(page, "Astronomy");
  assert.equal(await draftOf(page), "telescope comet tonight #Astronomy ");

  await retype(page, "sourdough starter loaf ");
  assert.ok(!(await tags(page)).includes("BreadClub"));
  await syncd.learn(burst("sourdough starter loaf", "BreadClub"));
  await chipFor(page, "BreadClub");

  await keptOffline(page);
  await syncd.stop();
  await page.reload();
  await says(page, "#status", /^Offline · model updated/);
  assert.equal(await draftOf(page), "sourdough starter loaf ");
  await chipFor(page, "BreadClub");

  await syncd.start();
  await syncd.learn(burst("kayak paddle rapids", "Whitewater"));
  await page.focus("#draft");
  await retype(page, "kayak rapids ");
  await chipFor(page, "Whitewater");
  await says(page, "#status", /^Online/);

  wiretap.assertNeverSent("telescope", "Astronomy", "sourdough", "kayak");
});

test("a deleted post's only tag leaves an open page, and its stored model", async () => {
  const page = await open();
  await page.keyboard.type("#regr");
  await syncd.learn([{ id: "regret", text: "espresso at midnight #RegrettedLater" }]);
  await chipFor(page, "RegrettedLater");
  await syncd.post("posts/delete", JSON.stringify({ ids: ["regret"] }));
  await notOffered(page, "RegrettedLater");
  await page.reload();
  await says(page, "#status", /model updated/);
  assert.ok(!(await tags(page)).includes("RegrettedLater"));
});

test("takes the channel of the first of the browser's languages that has one", async (t) => {
  const inLanguage = (lang: string, posts: Post[]) => posts.map((post) => ({ ...post, lang }));
  const posts = [...inLanguage("en", corpus), ...inLanguage("ja", burst("東京で桜が満開", "お花見"))];
  const [polyglot, reader] = await Promise.all([
    Syncd.start(posts, { flags: ["--by-language"] }),
    launchBrowser("chromium", { chromiumFlags: ["--accept-lang=fi,ja-JP,en"] }),
  ]);
  t.after(() => Promise.all([polyglot.stop(), reader.close()]));

  const page = await openComposer(reader.defaultBrowserContext(), polyglot.url);
  await page.keyboard.sendCharacter("桜が満開。");
  await chipFor(page, "お花見");
  await polyglot.learn(inLanguage("ja", burst("京都の紅葉が見頃", "紅葉狩り")));
  await page.keyboard.sendCharacter("紅葉が見頃。");
  await chipFor(page, "紅葉狩り");

  for (const english of [
    await openComposer(profile, polyglot.url),
    await openComposer(reader.defaultBrowserContext(), `${polyglot.url}/?channel=en`),
  ]) {
    await retype(english, "telescope comet ");
    await chipFor(english, "Astronomy");
  }
});

test("explains its tags, adds a related one, and looks right", async () => {
  const page = await open();
  await page.keyboard.type("An espresso from the new grinder, with perfect crema. ");
  await says(page, "#why", /#Coffee\d+% likely.*Because of.*“(espresso|grinder|crema)”/);
  assert.equal(await page.$eval("#why polyline", (line) => line.points.length), 24);
  await page.click("summary");
  await checkLooks(page, "composer");

  await page.click('[aria-label="Add the related tag #MorningRitual"]');
  assert.match(await draftOf(page), /crema\. #MorningRitual $/);
});

test("a muted tag is not offered until it is unmuted", async () => {
  const page = await open();
  await page.keyboard.type("saddle pedals helmet ");
  await page.locator('[aria-label="Mute #Cycling"]').click();
  await notOffered(page, "Cycling");
  await page.reload();
  await page.click("summary");
  await eventually(async () =>
    assert.equal(await page.$eval("textarea#muted", (box) => box.value), "#Cycling"),
  );
  await notOffered(page, "Cycling");

  await page.focus("#muted");
  await retype(page, "");
  await page.keyboard.press("Tab");
  await chipFor(page, "Cycling");
});

test("counts for each network, links to each, copies, and undoes Clear", async () => {
  const page = await open();
  const post = `<b>&東京 ${"a".repeat(275)}`;
  await page.keyboard.sendCharacter(post);
  const links = await page.$$eval("#share a", (all) => all.map((a) => [a.textContent, a.href]));
  const counters = ["X4 over", "Bluesky18 left", "Mastodon218 left", "Threads218 left", "LinkedIn2718 left"];
  assert.deepEqual(
    links.map(([counter]) => counter),
    counters,
  );
  for (const [, href] of links) assert.ok(href!.endsWith(`text=${encodeURIComponent(post)}`), href);

  await page.click("#copy");
  await says(page, "#copied", /^Copied$/);
  await page.click("#clear");
  assert.equal(await draftOf(page), "");
  await chord(page, "Control", "z");
  assert.equal(await draftOf(page), post);
  await page.click("#clear");
  await chord(page, "Control", "v");
  assert.equal(await draftOf(page), post);
});

test("two tabs keep their own drafts, and share a history and a model", async () => {
  const [first, second] = [await open(), await open()];
  await send(first, "glaze kiln wheel #MudLife");
  await send(second, "yarn needles stitch #WoolGathering");
  await syncd.learn(burst("chess gambit rook", "Checkmate"));
  for (const [page, draft, tag] of [
    [first, "yarn needles stitch ", "WoolGathering"],
    [second, "glaze kiln wheel ", "MudLife"],
  ] as const) {
    await page.bringToFront();
    await page.reload();
    assert.doesNotMatch(await draftOf(page), new RegExp(tag));
    await page.focus("#draft");
    await retype(page, draft);
    await chipFor(page, tag);
    await retype(page, "chess gambit ");
    await chipFor(page, "Checkmate");
  }
});

test("with storage full it says so, and still suggests and learns", async () => {
  const page = await profile.newPage();
  await page.goto(`${syncd.url}/healthz`);
  await (await devtools(page)).send("Storage.overrideQuotaForOrigin", { origin: syncd.url, quotaSize: 1 });
  await page.goto(syncd.url);
  await says(page, "#problem", /storage is full or refused/);
  await send(page, "glaze kiln wheel #MudLife");
  await retype(page, "glaze kiln wheel ");
  await chipFor(page, "MudLife");
  await retype(page, "espresso latte ");
  await chipFor(page, "Coffee");
});

test("can be installed", async () => {
  const page = await openComposer(browser.defaultBrowserContext(), syncd.url);
  const { installabilityErrors } = await (await devtools(page)).send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors, []);
  await page.close();
});

test("a new release replaces the cached page, and keeps the history", async (t) => {
  const folder = temporaryFolder();
  cpSync(inRepo("web/dist"), folder, { recursive: true });
  const site = await serveFolder(folder);
  t.after(site.close);
  const page = await openComposer(profile, site.url, /^Offline · no model yet/);
  await says(page, "#problem", /no model on this device yet.*404/);
  await send(page, "glaze kiln wheel #MudLife");
  await keptOffline(page);
  assert.equal(await page.$("#update:not([hidden])"), null);

  const change = (name: string, from: RegExp, to: string) =>
    writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replace(from, to));
  change("index.html", /<title>Hashlight/, "<title>Next");
  await page.reload();
  assert.equal(await page.title(), "Hashlight");

  // Chromium keeps a new worker waiting, for up to five minutes, while the old one has requests to serve.
  await page.evaluate(() => {
    for (let lane = 0; lane < 3; lane++) {
      void (async () => {
        for (;;) await fetch("icon.svg");
      })();
    }
  });
  change("sw.js", /\d+-\d+/, "1-1");
  // A check may be merged with the one that the reload began, which saw the old script.
  await eventually(async () => {
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await page.waitForSelector("#update", { visible: true, timeout: 2000 });
  });
  await page.reload();
  assert.equal(await page.title(), "Next");
  assert.deepEqual(await page.evaluate(() => caches.keys()), [`hashlight ${site.url}/`]);
  await page.focus("#draft");
  await retype(page, "glaze kiln wheel ");
  await chipFor(page, "MudLife");
});

test("labels the starter model, is quiet where nothing is likely, and completes all the same", async (t) => {
  const fresh = await Syncd.start();
  t.after(() => fresh.stop());
  const page = await openComposer(profile, fresh.url, /^Online · starter model/);
  await page.waitForSelector("#starter", { visible: true });
  await page.keyboard.type("sourdough ");
  await chipFor(page, "Sourdough");
  await retype(page, "it is what it is ");
  await noChips(page);
  await page.keyboard.type("#astornomy");
  await selected(page, "Astronomy");
  await page.keyboard.press("Enter");
  assert.equal(await draftOf(page), "it is what it is #Astronomy ");
});

async function send(page: Page, post: string): Promise<void> {
  await page.bringToFront();
  await page.focus("#draft");
  await retype(page, post);
  await page.click("#copy");
}
