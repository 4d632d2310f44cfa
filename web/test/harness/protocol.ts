// The few things that tests need and Puppeteer lacks, over each browser's own debugging protocol.
import assert from "node:assert/strict";
import type { CDPSession, Page } from "puppeteer-core";
import { eventually } from "./wait.ts";

interface BidiValue {
  contexts: { context: string }[];
  result: { value: { shadowRoot: { sharedId: string } } };
  exceptionDetails?: { text: string };
}

interface BidiBrowser {
  connection: { send(method: string, params: object): Promise<{ result: BidiValue }> };
}

const sessions = new WeakMap<Page, Promise<CDPSession>>();

export function isFirefox(page: Page): boolean {
  return /firefox/.test(page.browser().process()?.spawnfile ?? "");
}

export function devtools(page: Page): Promise<CDPSession> {
  if (!sessions.has(page)) sessions.set(page, page.createCDPSession());
  return sessions.get(page)!;
}

async function bidi(page: Page, method: string, params: object): Promise<BidiValue> {
  const { result } = await (page.browser() as unknown as BidiBrowser).connection.send(method, params);
  if (result.exceptionDetails) throw new Error(result.exceptionDetails.text);
  return result;
}

function contextOf(page: Page): { context: string } {
  return { context: Reflect.get(page.mainFrame(), "_id") };
}

/** Firefox sends no load event for an extension's page, so `page.goto` would wait for ever. */
export async function openExtensionPage(page: Page, url: string): Promise<void> {
  if (!isFirefox(page)) return void (await page.goto(url));
  await bidi(page, "browsingContext.navigate", { ...contextOf(page), url, wait: "none" });
  await eventually(async () => {
    assert.deepEqual(await page.evaluate(() => [location.href, document.readyState]), [url, "complete"]);
  });
}

/** Hands the widget's closed shadow root to the page as `widgetRoot`, which only a debugger can do. */
export async function exposeWidgetRoot(page: Page): Promise<void> {
  const expression = 'document.querySelector("hashlight-widget")';
  const functionDeclaration = "function () { globalThis.widgetRoot = this }";
  if (isFirefox(page)) {
    const target = contextOf(page);
    const serializationOptions = { includeShadowTree: "all" };
    const { result } = await bidi(page, "script.evaluate", {
      expression,
      target,
      serializationOptions,
      awaitPromise: false,
    });
    const { sharedId } = result.value.shadowRoot;
    await bidi(page, "script.callFunction", {
      functionDeclaration,
      target,
      this: { sharedId },
      awaitPromise: false,
    });
    return;
  }
  const session = await devtools(page);
  const { result } = await session.send("Runtime.evaluate", { expression });
  const { node } = await session.send("DOM.describeNode", { objectId: result.objectId, pierce: true });
  const { object } = await session.send("DOM.resolveNode", {
    backendNodeId: node.shadowRoots![0]!.backendNodeId,
  });
  await session.send("Runtime.callFunctionOn", { functionDeclaration, objectId: object.objectId });
}

/** Runs a function body in Firefox's own window, as its own tests do. */
export async function inFirefoxWindow(page: Page, body: string): Promise<void> {
  const { contexts } = await bidi(page, "browsingContext.getTree", { "moz:scope": "chrome" });
  const target = { context: contexts[0]!.context };
  await bidi(page, "script.evaluate", {
    expression: `(async () => { ${body} })()`,
    target,
    awaitPromise: true,
  });
}

/** Shows `text` as an input method's unfinished composition. */
export async function compose(page: Page, text: string): Promise<void> {
  if (!isFirefox(page)) {
    const caret = { selectionStart: text.length, selectionEnd: text.length };
    return void (await (await devtools(page)).send("Input.imeSetComposition", { text, ...caret }));
  }
  await inFirefoxWindow(
    page,
    `const ime = (window.ime ??= Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor));
     ime.beginInputTransactionForTests(window);
     ime.setPendingCompositionString(${JSON.stringify(text)});
     ime.appendClauseToPendingComposition(${text.length}, ime.ATTR_RAW_CLAUSE);
     ime.setCaretInPendingComposition(${text.length});
     ime.flushPendingComposition();`,
  );
}

/** Ends the composition with Enter, as an input method does. */
export async function commitWithEnter(page: Page, text: string): Promise<void> {
  if (isFirefox(page)) {
    const enter = 'new KeyboardEvent("", { key: "Enter", code: "Enter", keyCode: 229 })';
    return inFirefoxWindow(page, `ime.commitCompositionWith(${JSON.stringify(text)}, ${enter});`);
  }
  const session = await devtools(page);
  await session.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await session.send("Input.insertText", { text });
}
