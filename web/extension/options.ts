import { historyCard } from "../composer/history-card.ts";
import { byId, element } from "../sdk/dom.ts";
import { Suggester } from "../sdk/hashlight.js";
import { onSettingChanged, saveSetting, setting } from "./settings.ts";
import { builtInKind, matchPattern, sites } from "./sites.ts";
import { showStatusIn } from "./status-line.ts";

const input = (id: string) => byId<HTMLInputElement>(id);

showStatusIn(byId("status"));
// This page shares the background's storage, so it works on the history directly, as a second tab would.
byId("history").append(historyCard(new Suggester()));

byId("remote").addEventListener("submit", (event) => {
  event.preventDefault();
  const [server = "", channel, token] = ["server", "channel", "token"].map((id) => input(id).value.trim());
  void saveSetting("remote", { server, channel, token });
});
for (const [id, value] of Object.entries(await setting("remote"))) input(id).value ||= value;

onSettingChanged("sites", listChoices);
await listChoices();

async function listChoices(): Promise<void> {
  const choices = await setting("sites");
  const rows = Object.entries(choices).flatMap(([host, kind]) => {
    if (kind === builtInKind(host)) return [];
    const action = kind === "off" ? "Switch on" : "Remove";
    const undo = element("button", { type: "button", "aria-label": `${action} ${host}` }, action);
    undo.addEventListener("click", async () => {
      delete choices[host];
      await saveSetting("sites", choices);
      if (!builtInKind(host)) await chrome.permissions.remove({ origins: [matchPattern(host)] });
    });
    const state = kind === "off" ? "off" : kind === "other" ? "on" : `on, like ${sites[kind].name}`;
    return element(
      "div",
      { class: "switch" },
      element("span", {}, element("strong", {}, host), ` is ${state}`),
      undo,
    );
  });
  byId("sites").replaceChildren(...rows);
}
