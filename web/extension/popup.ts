import { byId, element } from "../sdk/dom.ts";
import { saveSetting, setting } from "./settings.ts";
import { builtInKind, kindOf, matchPattern, type SiteKind, sites } from "./sites.ts";
import { showStatusIn } from "./status-line.ts";

showStatusIn(byId("status"));
byId("options").addEventListener("click", () => chrome.runtime.openOptionsPage());
void offerSite();

async function offerSite(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (!tab?.url?.startsWith("http")) return;
  const host = new URL(tab.url).hostname;
  const builtIn = builtInKind(host);
  const origins = [matchPattern(host)];
  const choices = await setting("sites");
  const permitted = builtIn !== undefined || (await chrome.permissions.contains({ origins }));

  const enabled = byId<HTMLInputElement>("enabled");
  const kind = byId<HTMLSelectElement>("kind");
  kind.append(...Object.entries(sites).map(([value, { name }]) => element("option", { value }, name)));
  kind.value = kindOf(host, choices) ?? builtIn ?? "other";
  enabled.checked = permitted && kindOf(host, choices) !== undefined;

  const save = () => {
    if (enabled.checked) choices[host] = kind.value as SiteKind;
    else if (builtIn) choices[host] = "off";
    else delete choices[host];
    return saveSetting("sites", choices);
  };
  kind.addEventListener("change", save);
  enabled.addEventListener("change", async () => {
    // The browser's prompt may close this popup, so the choice is saved first. Awaiting that would use
    // up the click, without which the browser shows no prompt.
    void save();
    if (builtIn) return;
    if (enabled.checked) enabled.checked = await chrome.permissions.request({ origins });
    else await chrome.permissions.remove({ origins });
    await save();
  });

  byId("host").textContent = host;
  byId("kind-field").hidden = builtIn !== undefined;
  byId("no-site").hidden = true;
  byId("site").hidden = false;
}
