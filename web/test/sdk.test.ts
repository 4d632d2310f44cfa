import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import type { Browser, BrowserContext, Page } from "puppeteer-core";
import type * as Sdk from "../sdk/hashlight.ts";
import { launchBrowser } from "./harness/browser.ts";
import { chipFor } from "./harness/chips.ts";
import { burst, corpus } from "./harness/corpus.ts";
import { inRepo, temporaryFolder } from "./harness/paths.ts";
import { assertRanksAsNative, createInPage } from "./harness/sdk.ts";
import { serveFolder, type StaticSite } from "./harness/site.ts";
import { corpusFile, Syncd } from "./harness/syncd.ts";
import { eventually } from "./harness/wait.ts";

let browser: Browser;
let syncd: Syncd;
let site: StaticSite;
let profile: BrowserContext;
let page: Page;
const folder = temporaryFolder();
const headers: Record<string, string> = {};
const allowSite = () => ["--allow-origin", site.url];

before(async () => {
  writeFileSync(join(folder, "index.html"), "<!doctype html><textarea></textarea>");
  site = await serveFolder(folder, headers);
  [browser, syncd] = await Promise.all([launchBrowser(), Syncd.start(corpus, { flags: allowSite() })]);
});
after(async () => {
  site.close();
  await Promise.all([browser.close(), syncd.stop()]);
});
beforeEach(async () => {
  profile = await browser.createBrowserContext();
  page = await profile.newPage();
  await page.goto(site.url);
});
afterEach(() => profile.close());

/** The page is on another origin than the server, unless `script` says otherwise. */
function create(options: Sdk.SuggesterOptions, script = `${syncd.url}/sdk/hashlight.js`): Promise<void> {
  return createInPage(page, script, options);
}

const best = (text: string) => page.evaluate(async (draft) => (await suggester.suggest(draft))[0]?.tag, text);

test("suggests with no UI, as the command does from the same server", async () => {
  await create({ server: syncd.url });
  assert.equal(await best("comet orbit"), "Astronomy");
  await assertRanksAsNative(page, ["--server", syncd.url], "ranked", [
    "espresso after the gravel ride, 東京",
  ]);
});

test("puts chips on another site's page, under the policy that the docs give", async (t) => {
  const { url } = syncd;
  headers["Content-Security-Policy"] =
    `default-src 'none'; script-src ${url} 'wasm-unsafe-eval'; worker-src blob: ${url}; connect-src ${url} ${url.replace("http", "ws")}`;
  t.after(() => delete headers["Content-Security-Policy"]);
  await page.reload();
  await create({ server: url });
  await page.evaluate(() => void sdk.attach(document.querySelector("textarea"), suggester));
  await page.type("textarea", "glacier crampons ");
  await syncd.learn(burst("glacier crampons", "Mountaineering"));
  await chipFor(page, "Mountaineering");
});

test("finds the caret's hashtag after text of any width", async () => {
  await create({ server: syncd.url });
  const text = "東京 🎉 #cof and more";
  const answer = await page.evaluate(
    (draft) => suggester.answer(draft, { caret: draft.indexOf(" and") }),
    text,
  );
  assert.equal(answer.completing, "cof");
  assert.equal(answer.suggestions[0]?.tag, "Coffee");
});

test("names the cause of a bad call, and goes on", async () => {
  await assert.rejects(create({ server: site.url }), /no model: .* answered 404/);
  await assert.rejects(create({ server: syncd.url, channel: "absent" }), /answered 404/);
  await assert.rejects(create({ server: "ftp://127.0.0.1" }), /not an http or https address/);
  await assert.rejects(create({ model: "/index.html" }), /not a whole model file/);
  await create({ server: syncd.url });
  await assert.rejects(page.evaluate("suggester.suggest(null)"), /must be a string/);
  await assert.rejects(page.evaluate("suggester.suggest('a', { n: 0 })"), /whole number/);
  await assert.rejects(page.evaluate("suggester.suggest('a', { method: 'magic' })"), /"magic" is not one of/);
  await assert.rejects(page.evaluate("suggester.suggest('espresso '.repeat(1e6))"), /bytes/);
  await assert.rejects(page.evaluate("sdk.attach(null, suggester)"), /attaches to a textarea/);
  assert.equal(await best("espresso latte"), "Coffee");
  await assert.rejects(page.evaluate("suggester.close(), suggester.suggest('a')"), /closed/);
});

test("follows a server that asks for a read token", async (t) => {
  const guarded = await Syncd.start(corpus, { flags: allowSite(), readToken: "open-sesame-of-the-tests" });
  t.after(() => guarded.stop());
  await assert.rejects(create({ server: guarded.url }), /answered 401/);
  await create({ server: guarded.url, token: "open-sesame-of-the-tests" });
  await guarded.learn(burst("chess gambit rook", "Checkmate"));
  await eventually(async () => assert.equal(await best("chess gambit"), "Checkmate"));
});

test("replaces a stored model that is damaged", async () => {
  await create({ server: syncd.url });
  await page.evaluate(async () => {
    suggester.close();
    const opening = indexedDB.open("hashlight");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("state", "readwrite");
    const walk = transaction.objectStore("state").openCursor();
    let damaged = 0;
    walk.onsuccess = () => {
      const value: unknown = walk.result?.value;
      if (value instanceof Uint8Array && ++damaged) walk.result?.update(value.fill(7, 20, 40));
      walk.result?.continue();
    };
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    if (!damaged) throw new Error("no model was stored");
  });
  await create({ server: syncd.url });
  assert.equal(await best("espresso latte"), "Coffee");
});

for (const storage of ["allowed", "refused"]) {
  test(`survives a crashed module with the server down and storage ${storage}`, async (t) => {
    cpSync(inRepo("web/dist/sdk"), join(folder, "sdk"), { recursive: true });
    const worker = join(folder, "sdk/worker.js");
    const refusal = 'indexedDB.open = () => { throw new DOMException("Access denied", "SecurityError") };';
    if (storage === "refused") writeFileSync(worker, refusal + readFileSync(worker, "utf8"));
    await create({ server: syncd.url }, "/sdk/hashlight.js");
    await page.evaluate(() => suggester.remember("glaze kiln wheel #MudLife"));
    const { storageProblem } = await page.evaluate(() => suggester.status());
    assert.equal(storageProblem, storage === "refused" ? "Access denied" : undefined);
    await syncd.stop();
    t.after(() => syncd.start());

    // The next reply is decoded straight from the module's memory, which gives a way to wreck it.
    await page.workers()[0]!.evaluate(() => {
      const { decode } = TextDecoder.prototype;
      TextDecoder.prototype.decode = function (view: Uint8Array) {
        TextDecoder.prototype.decode = decode;
        const text = decode.call(this, view);
        new Uint8Array(view.buffer).fill(0xff);
        return text;
      };
      const { warn } = console;
      console.warn = (...what) => warn(Reflect.set(globalThis, "warned", String(what)));
    });
    await eventually(async () => {
      await best("espresso").catch(() => {});
      assert.match(String(await page.workers()[0]!.evaluate("globalThis.warned")), /module crashed/);
    });
    assert.equal(await best("espresso latte"), "Coffee");
    assert.equal(await best("glaze kiln wheel"), "MudLife");
  });
}

test("the npm tarball works in an empty project, with types, from a model file", async (t) => {
  const project = temporaryFolder();
  const run = (program: string, ...args: string[]) =>
    String(execFileSync(program, args, { cwd: project })).trim();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", `./${run("npm", "pack", "--silent", inRepo("web/build/package"))}`);
  run(inRepo("bin/syncd"), "train", corpusFile(corpus), "-o", "tags.model");
  writeFileSync(
    join(project, "app.ts"),
    `import { attach, createSuggester } from "hashlight";
     const suggester = await createSuggester({ model: "tags.model" });
     attach(document.querySelector("textarea"), suggester, { network: "bluesky" });
     // @ts-expect-error The types know the methods.
     export const wrong = () => suggester.suggest("", { method: "magic" });`,
  );
  run(inRepo("web/node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "app.ts");
  writeFileSync(
    join(project, "index.html"),
    `<!doctype html><textarea></textarea>
     <script type="importmap">{ "imports": { "hashlight": "/node_modules/hashlight/hashlight.js" } }</script>
     <script type="module" src="app.js"></script>`,
  );
  const app = await serveFolder(project);
  t.after(app.close);
  await page.goto(app.url);
  await page.type("textarea", "compost mulch ");
  await chipFor(page, "Gardening");
});
