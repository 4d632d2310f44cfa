import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import type { Browser, BrowserContext, Page } from "puppeteer-core";
import { fileWith, outbox, tweetsScript, zip } from "./harness/archives.ts";
import { launchBrowser } from "./harness/browser.ts";
import { chipFor, clickChip, notOffered, retype, selected } from "./harness/chips.ts";
import { openComposer, says } from "./harness/composer.ts";
import { burst, corpus } from "./harness/corpus.ts";
import { temporaryFolder } from "./harness/paths.ts";
import { Syncd } from "./harness/syncd.ts";
import { eventually } from "./harness/wait.ts";

let browser: Browser;
let syncd: Syncd;
let profile: BrowserContext;
let page: Page;
const downloadPath = temporaryFolder();

before(async () => ([browser, syncd] = await Promise.all([launchBrowser(), Syncd.start(corpus)])));
after(() => Promise.all([browser.close(), syncd.stop()]));
beforeEach(async () => {
  profile = await browser.createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath } });
  page = await openComposer(profile, syncd.url);
  page.on("dialog", (dialog) => dialog.accept());
  await page.click("summary");
});
afterEach(() => profile.close());

async function upload(picker: "archive" | "restore", path: string, outcome: RegExp): Promise<void> {
  await page.$eval("#history-outcome", (line) => line.replaceChildren());
  await (await page.$(`input#${picker}`))!.uploadFile(path);
  await says(page, "#history-outcome", outcome);
}

async function type(draft: string): Promise<void> {
  await page.focus("#draft");
  await retype(page, draft);
}

/** The tags of the history, among those that begin with "Mine". */
async function ownTags(): Promise<string[]> {
  const found = await page.evaluate(`import("/sdk/hashlight.js")
    .then(({ createSuggester }) => createSuggester())
    .then((suggester) => suggester.suggest("#mine", { caret: 5, n: 20 }).finally(() => suggester.close()))`);
  return (found as { tag: string }[])
    .map(({ tag }) => tag)
    .filter((tag) => tag.startsWith("Mine"))
    .toSorted();
}

const xFiles = {
  "data/tweets.js": tweetsScript("tweets.part0", [
    [1, "glaze &amp; kiln &lt;3 #MinePottery"],
    [2, "RT @other: borrowed words #MineRetweeted"],
    [3, "for friends only #MineCircle"],
  ]),
  "data/tweets-part1.js": tweetsScript("tweets.part1", [[4, "yarn <3 needles #MineKnitting"]]),
  "data/twitter-circle-tweet.js": tweetsScript("twitter_circle_tweet.part0", [[3, "for friends only"]]),
  "data/deleted-tweets.js": tweetsScript("deleted_tweets.part0", [[5, "regretted #MineDeleted"]]),
};

const hashtag = (name: string) => `<a href="/tags/${name}" class="mention hashtag">#<span>${name}</span></a>`;
const mastodonOutbox = outbox([
  [
    "public",
    `<p>glaze kiln</p><p>${hashtag("MinePottery")}<br />today<img src="/leak" onerror="alert(1)"></p>`,
  ],
  ["unlisted", `<p>yarn needles ${hashtag("MineKnitting")}</p>`],
  ["followers", `<p>a secret ${hashtag("MinePrivate")}</p>`],
  ["boost", "https://social.example/users/other/statuses/1"],
]);

const archives = {
  "an X zip": zip(xFiles),
  "an X zip in the form used past 4 GB": zip(xFiles, true),
  "a Mastodon zip": zip({ "actor.json": "{}", "outbox.json": mastodonOutbox }),
  "an outbox.json with a byte order mark": `\uFEFF${mastodonOutbox}`,
  "a tweets.js": tweetsScript("tweets.part0", [
    [1, "glaze kiln #MinePottery"],
    [2, "yarn needles #MineKnitting"],
  ]),
};

for (const [name, content] of Object.entries(archives)) {
  test(`learns the writer's own public posts from ${name}`, async () => {
    const requested: string[] = [];
    page.on("request", (request) => requested.push(request.url()));
    await upload("archive", fileWith("archive", content), /^Read 2 of your public posts/);
    assert.deepEqual(requested, []);
    assert.deepEqual(await ownTags(), ["MineKnitting", "MinePottery"]);
    await type("glaze kiln ");
    await chipFor(page, "MinePottery");
  });
}

test("names what is wrong with a file, and loses nothing", async () => {
  await upload("archive", fileWith("x.zip", zip(xFiles)), /^Read 2/);
  await upload("archive", fileWith("x.zip", zip(xFiles).subarray(0, 400)), /zip is cut off/);
  await upload(
    "archive",
    fileWith("x.zip", zip({ "notes.txt": "hello" })),
    /no tweets\.js and no outbox\.json/,
  );
  await upload("archive", fileWith("photo.png", "\x89PNG"), /not a zip from X or Mastodon/);
  await upload("archive", fileWith("outbox.json", mastodonOutbox.slice(0, -9)), /could not be read.*JSON/);
  await upload("archive", fileWith("outbox.json", outbox([["followers", "hi"]])), /no public posts/);
  await upload("restore", fileWith("empty", ""), /file is empty/);
  await upload("restore", fileWith("other", "some other file, long enough to have a header"), /not a/);
  assert.deepEqual(await ownTags(), ["MineKnitting", "MinePottery"]);
});

test("exports, wipes in every tab, and restores", async () => {
  await upload("archive", fileWith("x.zip", zip(xFiles)), /^Read 2/);
  await page.click("#export");
  const exported = join(downloadPath, "hashlight.history");
  await eventually(() => assert.ok(readFileSync(exported).length > 0));

  const other = await openComposer(profile, syncd.url);
  await other.keyboard.type("glaze kiln ");
  await chipFor(other, "MinePottery");
  await page.bringToFront();
  await page.click("#wipe");
  await says(page, "#history-outcome", /wiped/);
  await notOffered(other, "MinePottery");
  assert.deepEqual(await ownTags(), []);

  await upload("restore", exported, /restored/);
  assert.deepEqual(await ownTags(), ["MineKnitting", "MinePottery"]);
});

test("outlasts a change of model and epoch", async (t) => {
  await upload("archive", fileWith("x.zip", zip(xFiles)), /^Read 2/);
  await syncd.stop();
  const replacement = await Syncd.start(burst("kayak paddle rapids", "Whitewater"), { port: syncd.port });
  t.after(() => replacement.stop().then(() => syncd.start()));
  await type("kayak rapids ");
  await chipFor(page, "Whitewater");
  await type("glaze kiln ");
  await chipFor(page, "MinePottery");
});

test("a dismissed tag goes at once, and is less likely after a reload", async () => {
  const likelihood = () =>
    page.evaluate(`import("/sdk/hashlight.js").then(({ createSuggester }) => createSuggester())
      .then((s) => s.suggest("espresso latte")).then((all) => all.find((s) => s.tag === "Coffee")?.score ?? 0)`);
  const atFirst = (await likelihood()) as number;
  await type("espresso latte ");
  await clickChip(page, "Coffee", "cross");
  await notOffered(page, "Coffee");
  await eventually(async () => assert.ok(((await likelihood()) as number) < atFirst));
  await page.keyboard.type("#cof");
  await selected(page, "Coffee");
});
