import assert from "node:assert/strict";
import type { Browser, CDPSession, Page } from "puppeteer-core";
import { matchPattern, type SiteKind } from "../../extension/sites.ts";
import type { EditorName } from "../editors/page.ts";
import { type BrowserName, launchBrowser } from "./browser.ts";
import { inRepo } from "./paths.ts";
import { devtools, inFirefoxWindow, openExtensionPage } from "./protocol.ts";
import { serveFolder, type StaticSite } from "./site.ts";
import { eventually } from "./wait.ts";

const HOST = "127.0.0.1";
const BOX = "textarea, [contenteditable=true]";
const FIREFOX_ID = "extension@hashlight";
const FIREFOX_UUID = "5d1c2b9e-7a41-4c0b-9f55-3e8a6d2c4b10";
const STRICT_CSP = "default-src 'none'; script-src 'self'; style-src 'self'";

/** The site that each editor stands in for. */
export const kindOfEditor: Record<EditorName, SiteKind> = {
  textarea: "mastodon",
  draft: "x",
  tiptap: "bluesky",
  lexical: "threads",
  quill: "linkedin",
};

/** The built extension in a browser, with its options page open and a local site to write on. */
export class Installed {
  private constructor(
    readonly name: BrowserName,
    readonly browser: Browser,
    readonly origin: string,
    readonly options: Page,
    readonly page: Page,
    readonly site: StaticSite,
  ) {}

  static async start(name: BrowserName, proxyPort?: number): Promise<Installed> {
    const browser = await launchBrowser(name, {
      proxyPort,
      firefoxPrefs: {
        "extensions.webextensions.uuids": JSON.stringify({ [FIREFOX_ID]: FIREFOX_UUID }),
        "extensions.webextOptionalPermissionPrompts": false,
      },
    });
    const id = await browser.installExtension(inRepo("web/build", name));
    const origin = name === "firefox" ? `moz-extension://${FIREFOX_UUID}` : `chrome-extension://${id}`;
    const options = await browser.newPage();
    if (name === "chromium") await answerPermissionPrompt(options, id);
    await openExtensionPage(options, `${origin}/options.html`);
    const site = await serveFolder(inRepo("web/build/editors"), { "Content-Security-Policy": STRICT_CSP });
    return new Installed(name, browser, origin, options, await browser.newPage(), site);
  }

  /** Clicks Chromium's toolbar button over the local site. */
  async openPopup(): Promise<Page> {
    const [extension] = (await this.browser.extensions()).values();
    await extension!.triggerAction(this.page);
    return (await this.browser.waitForTarget((target) => target.url().endsWith("/popup.html"))).asPage();
  }

  async fill(selector: string, text: string): Promise<void> {
    await this.options.$eval(
      selector,
      (field, value) => Object.assign(field, { value }).dispatchEvent(new Event("change")),
      text,
    );
  }

  press(selector: string): Promise<void> {
    return this.options.$eval(selector, (button) => (button as HTMLElement).click());
  }

  async uploadArchive(path: string): Promise<void> {
    await (await this.options.$("input#archive"))!.uploadFile(path);
  }

  async permitSite(): Promise<void> {
    await this.options.bringToFront();
    await this.options.evaluate((pattern) => {
      addEventListener("click", () => chrome.permissions.request({ origins: [pattern] }), { once: true });
    }, matchPattern(HOST));
    await this.options.click("h1");
  }

  async setKind(kind: SiteKind | "off"): Promise<void> {
    await this.options.evaluate((sites) => chrome.storage.local.set({ "v1.sites": sites }), { [HOST]: kind });
  }

  async setServer(server: string): Promise<void> {
    await this.fill("#server", server);
    await this.press("#save");
    await this.statusIs(/^Online · model/);
  }

  statusIs(pattern: RegExp): Promise<void> {
    return eventually(async () =>
      assert.match(await this.options.$eval("#status", (p) => p.textContent), pattern),
    );
  }

  /** A debugger's session with Chromium's running background. */
  async background(): Promise<CDPSession> {
    return (
      await this.browser.waitForTarget((target) => target.type() === "service_worker")
    ).createCDPSession();
  }

  /** The sequence number of the background's model. */
  position(): Promise<number> {
    return this.options.evaluate(
      async () => (await chrome.runtime.sendMessage({ method: "status", args: [] })).result.seq,
    );
  }

  async loadEditor(editor: EditorName, kind = kindOfEditor[editor]): Promise<void> {
    await this.setKind(kind);
    await this.page.bringToFront();
    await this.page.goto(`${this.site.url}/${editor}`);
    await this.page.waitForSelector(BOX);
  }

  /** Loads an editor's page, and puts the caret in its box. */
  async openEditor(editor: EditorName, kind?: SiteKind): Promise<void> {
    await this.loadEditor(editor, kind);
    await eventually(async () => {
      await this.focusBox();
      assert.ok(await this.page.evaluate(() => document.querySelector("hashlight-widget") !== null));
    });
  }

  focusBox(): Promise<void> {
    return this.page.click(BOX, { offset: { x: 400, y: 15 } });
  }

  /** What the box shows, which during a composition is ahead of the editor's state. */
  boxText(): Promise<string> {
    return this.page.$eval(BOX, (box) => (box instanceof HTMLTextAreaElement ? box.value : box.textContent));
  }

  /** Waits until the editor's own state holds the text. */
  editorHolds(text: string): Promise<void> {
    return eventually(async () => assert.equal(await this.page.evaluate(() => editor!.text()), text), 5000);
  }

  /** Ends the background as the browser does when it has been idle. */
  async stopBackground(): Promise<void> {
    if (this.name === "firefox") {
      const extension = `WebExtensionPolicy.getByID("${FIREFOX_ID}").extension`;
      return inFirefoxWindow(
        this.page,
        `await ${extension}.terminateBackground({ disableResetIdleForTest: true, ignoreDevToolsAttached: true });
         if (${extension}.backgroundState === "running") throw new Error("the background did not stop");`,
      );
    }
    const session = await devtools(this.page);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
  }

  async close(): Promise<void> {
    this.site.close();
    await this.browser.close();
  }
}

/** Headless Chromium cannot show the prompt, so the site is allowed beforehand on the extensions page. */
async function answerPermissionPrompt(page: Page, id: string): Promise<void> {
  await page.goto("chrome://extensions");
  await page.evaluate(`chrome.developerPrivate.addHostPermission("${id}", "${matchPattern(HOST)}")`);
}
