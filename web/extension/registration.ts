import { setting } from "./settings.ts";
import { builtInKind, matchPattern } from "./sites.ts";

const js = ["scripts/content.js"];
let queue = Promise.resolve();

/** Runs the content script on exactly the further sites that the writer chose and the browser permits. */
export function registerChosenSites(): void {
  // A choice and its permission arrive together, and two registrations at once would collide.
  queue = queue.then(register).catch(console.error);
}

async function register(): Promise<void> {
  const matches: string[] = [];
  for (const [host, kind] of Object.entries(await setting("sites"))) {
    const origins = [matchPattern(host)];
    if (kind !== "off" && !builtInKind(host) && (await chrome.permissions.contains({ origins }))) {
      matches.push(...origins);
    }
  }
  await chrome.scripting.unregisterContentScripts();
  if (matches.length === 0) return;
  await chrome.scripting.registerContentScripts([{ id: "chosen", js, matches, allFrames: true }]);

  // Tabs that are open already need no reload. One that is closing or crashed may refuse.
  const tabs = await chrome.tabs.query({ url: matches });
  await Promise.allSettled(
    tabs.map(({ id }) =>
      chrome.scripting.executeScript({ target: { tabId: id!, allFrames: true }, files: js }),
    ),
  );
}
