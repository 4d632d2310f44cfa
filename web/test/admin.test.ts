// The cases are the steps of one admin's day, and share its server, its console and an open composer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import { fileWith } from "./harness/archives.ts";
import { checkLooks, launchBrowser } from "./harness/browser.ts";
import { chipFor, notOffered, retype } from "./harness/chips.ts";
import { openComposer, says } from "./harness/composer.ts";
import { burst, corpus, starterPosts } from "./harness/corpus.ts";
import { inRepo, temporaryFolder } from "./harness/paths.ts";
import { corpusFile, type Post, Syncd } from "./harness/syncd.ts";

let browser: Browser;
let syncd: Syncd;
let admin: Page;
let composer: Page;
const faults: string[] = [];

before(async () => {
  [browser, syncd] = await Promise.all([launchBrowser(), Syncd.start(corpus)]);
  // Each in a window of its own, so that both count as visible.
  composer = await openComposer(await browser.createBrowserContext(), syncd.url);
  admin = await browser.newPage();
  admin.on("pageerror", (error) => faults.push(String(error)));
  admin.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  await admin.goto(`${syncd.url}/admin`);
});
after(() => Promise.all([browser.close(), syncd.stop()]));

const open = (name: string) => admin.locator(`nav a[href="#${name}"]`).click();
const fill = (selector: string, text: string) => admin.locator(selector).fill(text);

/** Presses a button, and waits for the server's word on it. */
async function press(selector: string, expected: "good" | "bad" = "good"): Promise<string> {
  await admin.$eval("#outcome", (outcome) => outcome.replaceChildren());
  await admin.locator(selector).click();
  const toast = (await admin.waitForSelector(".toast"))!;
  const { text, tone } = await toast.evaluate((found) => ({
    text: found.textContent,
    tone: found.className,
  }));
  assert.equal(tone, `toast ${expected}`, text);
  await admin.click(".toast button");
  return text;
}

async function send(form: string, path: string, expected?: "bad"): Promise<string> {
  await (await admin.waitForSelector(`${form} input[type="file"]`, { visible: true }))!.uploadFile(path);
  return press(`${form} button`, expected);
}

function modelOf(posts: Post[]): string {
  const path = join(temporaryFolder(), "chess.model");
  execFileSync(inRepo("bin/syncd"), ["train", corpusFile(posts), "-o", path], { stdio: "pipe" });
  return path;
}

test("lets in only the admin token, and keeps it out of the address", async () => {
  await fill("#token", "a-guess");
  await admin.keyboard.press("Enter");
  await says(admin, "#refusal", /token/);
  await checkLooks(admin, "console-sign-in");
  await fill("#token", syncd.adminToken);
  await admin.keyboard.press("Enter");
  await says(admin, "#figures", /Posts in the window240.*Clients1/);
  assert.equal(admin.url(), `${syncd.url}/admin/`);
});

test("a push changes an open composer, and a rollback changes it back", async () => {
  await retype(composer, "chess gambit rook ");
  await notOffered(composer, "Checkmate");
  await open("models");
  await send("#push", modelOf([...corpus, ...burst("chess gambit rook", "Checkmate")]));
  await chipFor(composer, "Checkmate");
  await says(admin, "#versions", /v1chess\.modelserving/);

  await press("#rollback");
  await notOffered(composer, "Checkmate");
  await says(admin, "#versions", /streamserving/);
});

test("tries a draft on a version that is not served", async () => {
  await admin.type("#trial textarea", "chess gambit espresso");
  await says(admin, "#tried", /^(?!.*#Checkmate).*#Coffee/);
  await admin.select("#trial-version", "1");
  await says(admin, "#tried", /#Checkmate/);
});

test("says why a model is refused, and rolls a forced one out by shares", async () => {
  assert.match(await send("#push", fileWith("notes.txt", "no model"), "bad"), /model/);
  const worse = modelOf(burst("kayak paddle rapids", "Whitewater"));
  assert.match(await send("#push", worse, "bad"), /worse/);
  await admin.click('[name="force"]');
  await fill('#push [name="share"]', "10");
  await send("#push", worse);
  await says(admin, "#versions", /serving 90%.*v2chess\.modelserving 10%/);
  await checkLooks(admin, "console-models");

  await press("#finish");
  await retype(composer, "kayak rapids ");
  await chipFor(composer, "Whitewater");
  await press('[aria-label="Serve learned"]');
  await notOffered(composer, "Whitewater");
});

test("blocks, merges and allows a tag in an open composer", async () => {
  await retype(composer, "telescope comet ");
  await chipFor(composer, "Astronomy");
  await open("tags");
  await fill('[name="tags"]', "#astronomy");
  await press("#apply");
  await notOffered(composer, "Astronomy");
  await press('[aria-label="Allow #astronomy" i]');
  await chipFor(composer, "Astronomy");

  await fill('[name="tags"]', "astronomy");
  await fill('[name="into"]', "#Stargazing");
  await press("#apply");
  await chipFor(composer, "Stargazing");
  await says(admin, "#moderation", /#astronomymerged into#Stargazing/i);
});

test("shows a tag's correlated tags", async () => {
  await fill("#tag", "#unheard");
  await admin.keyboard.press("Enter");
  await says(admin, "#related", /No post in the window has #unheard/);
  await fill("#tag", "coffee");
  await admin.keyboard.press("Enter");
  await says(admin, "#related", /#Coffee is in 40 .*#MorningRitual0\.\d\d20/);
  await checkLooks(admin, "console-tags");
});

test("learns an uploaded file, and shows a bad line as text", async () => {
  await open("data");
  const lines = [...starterPosts().map((post) => JSON.stringify(post)), "{ broken"];
  await send("#upload", fileWith("<img src=x>.jsonl", lines.join("\n")));
  await says(admin, "#uploaded", new RegExp(`accepted[\\d,]+.*<img src=x>\\.jsonl:${lines.length}`));
  await retype(composer, "fresh sourdough loaf out of the oven #sour");
  await chipFor(composer, "Sourdough");
  await press("#checkpoint");
  await says(admin, "#checkpointed", /last checkpoint is from/);
  await checkLooks(admin, "console-data");
});

test("retrains, and browses the topics", async () => {
  await open("topics");
  // The upload brings a refit of its own, and only that one finds hundreds.
  await says(admin, "#topic-count", /^24 of \d{3} topics/);
  await press("#retrain");
  await checkLooks(admin, "console-topics");
  await admin.click("#more-topics");
  await says(admin, "#topic-count", /^48 of/);
  await fill("#topic-filter", "espresso");
  await says(admin, "#topic-count", /^\d of \d\d+ topics/);
  await says(admin, "#topic-list", /#Coffee/);
});

test("charts the classes' shares and lists their tags, and the composer shows a draft's", async () => {
  await open("classes");
  await says(admin, "#shares-chart .legend", /sports[\d.]+%/i);
  await says(admin, "#class-list", /sports.*#Football/i);
  await checkLooks(admin, "console-classes");
  await retype(composer, "What a goal in the last minute of the match, our team wins the league ");
  await says(composer, "#topic:not([hidden])", /sports/i);
  await retype(composer, "");
  await composer.waitForSelector("#topic", { hidden: true });
});

test("charts the traffic and the accuracy, and lists the trending tags", async () => {
  await open("overview");
  await says(admin, "#accuracy-chart .legend", /hybrid[\d.]+%.*ranked[\d.]+%/);
  await says(admin, "#clients-chart .legend", /learned1/);
  await says(admin, "#trending", /#\w+/);
  await admin.waitForFunction(() =>
    [...document.querySelector<SVGPolylineElement>("#ingest-chart polyline")!.points].some(({ y }) => y < 1),
  );
  await checkLooks(admin, "console-overview");
});

test("lists every action in the audit log", async () => {
  await open("audit");
  await says(admin, "#actions", /upload.*Stargazing.*push refused.*rollback.*push/);
  await checkLooks(admin, "console-audit");
});

test("says when the server is away, recovers, and signs out", async () => {
  await syncd.stop();
  await says(admin, "#problem", /cannot be reached/);
  await syncd.start();
  await says(admin, "#link", /^Live$/);
  await Promise.all([admin.waitForNavigation(), admin.click("#sign-out")]);
  await admin.waitForSelector("#token", { visible: true });
  assert.deepEqual(faults, []);
});
