import { byId, element } from "../sdk/dom.ts";
import { messageOf } from "../sdk/errors.ts";
import { actions } from "./actions.ts";
import { Refused, report, token } from "./api.ts";
import { showAudit } from "./pages/audit.ts";
import { showClasses } from "./pages/classes.ts";
import { showData } from "./pages/data.ts";
import { showModels } from "./pages/models.ts";
import { showOverview } from "./pages/overview.ts";
import { showTags } from "./pages/tags.ts";
import { showTopics } from "./pages/topics.ts";
import { draw } from "./parts.ts";
import type { Status } from "./reports.ts";

const REFRESH_MS = 3000;

/** By the first part of the address's fragment. What follows a slash there is the `subject`. */
const pages = new Map<string, (status: Status, subject: string) => void | Promise<void>>([
  ["overview", showOverview],
  ["models", showModels],
  ["tags", showTags],
  ["topics", showTopics],
  ["classes", showClasses],
  ["data", showData],
  ["audit", showAudit],
]);

let timer: ReturnType<typeof setTimeout> | undefined;
let refreshes = 0;

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  token.set(byId<HTMLInputElement>("token").value.trim());
  void refresh();
});
byId("sign-out").addEventListener("click", () => {
  token.forget();
  location.reload();
});
byId("channel").addEventListener("change", () => {
  location.search = `${new URLSearchParams({ channel: byId<HTMLSelectElement>("channel").value })}`;
});
byId<HTMLAnchorElement>("composer").search = location.search;

addEventListener("hashchange", refresh);
actions.addEventListener("done", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
void refresh();

async function refresh(): Promise<void> {
  clearTimeout(timer);
  const turn = ++refreshes;
  if (token.get() === null) return showGate("");
  const [wanted = "", subject = ""] = location.hash.slice(1).split("/");
  const name = pages.has(wanted) ? wanted : "overview";
  showPage(name);

  let problem: string;
  let reached = false;
  try {
    const status = await report("status");
    if (turn !== refreshes) return;
    reached = true;
    showConsole(status);
    await pages.get(name)!(status, decodeURIComponent(subject));
    problem = problemOf(status);
  } catch (error) {
    problem = messageOf(error);
    if (error instanceof Refused && [401, 403].includes(error.status)) token.forget();
    if (token.get() === null || byId("console").hidden) return showGate(problem);
  }
  if (turn !== refreshes) return;

  byId("link").textContent = reached ? "Live" : "Offline";
  byId("link").dataset.state = reached ? "online" : "offline";
  byId("problem").hidden = !problem;
  draw("problem", problem, () => problem);
  if (!document.hidden) timer = setTimeout(refresh, REFRESH_MS);
}

function showGate(refusal: string): void {
  byId("console").hidden = true;
  byId("gate").hidden = false;
  byId("refusal").textContent = refusal;
  byId<HTMLInputElement>("token").select();
}

function showConsole({ channel, channels }: Status): void {
  byId("gate").hidden = true;
  byId("console").hidden = false;
  byId("channel").hidden = channels.length < 2;
  draw("channel", channels, () =>
    channels.map((name) => element("option", name === channel ? { selected: "" } : {}, name)),
  );
}

function showPage(name: string): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    const current = link.hash === `#${name}`;
    link.ariaCurrent = current ? "page" : null;
    byId(`page-${link.hash.slice(1)}`).hidden = !current;
    if (!current) continue;
    byId("title").textContent = link.text;
    document.title = `${link.text} · Hashlight console`;
  }
}

function problemOf({ learner, nodes }: Status): string {
  const storage = nodes.find((node) => node.storage)?.storage;
  if (storage) return `New posts are refused: ${storage}`;
  return learner
    ? ""
    : "No process is learning this channel at the moment. Clients keep the model that they have.";
}
