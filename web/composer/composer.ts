import { byId } from "../sdk/dom.ts";
import { messageOf } from "../sdk/errors.ts";
import { attach, describeStatus, type Status, Suggester } from "../sdk/hashlight.js";
import { historyCard } from "./history-card.ts";
import { keep, kept } from "./kept.ts";
import { reasonList } from "./reasons.ts";
import { shareLinks } from "./share.ts";

const AGE_TICK_MS = 30_000;

const draft = byId<HTMLTextAreaElement>("draft");
// Someone quick may have typed before this script ran.
draft.value ||= kept("draft");
let draftIsKept = true;

const suggester = new Suggester({
  server: ".",
  channel: new URLSearchParams(location.search).get("channel") ?? undefined,
  token: kept("token"),
});

const showReasons = reasonList(byId("why"), suggester, {
  insert: (tag) => void widget.insert(tag),
  mute: async (tag) => suggester.mute([...(await suggester.muted()), tag]),
});

const widget = attach(draft, suggester, {
  container: byId("chips"),
  caveats: false,
  max: 5,
  onChange(suggestions, topic) {
    byId("topic").hidden = !topic;
    byId("topic-name").textContent = topic?.name ?? "";
    byId("why-empty").hidden = suggestions.length > 0;
    showReasons(suggestions);
  },
});

const showLengths = shareLinks(byId("share"), rememberDraft);
showLengths(draft.value);
byId("history").append(historyCard(suggester));

draft.addEventListener("input", () => {
  draftIsKept = keep("draft", draft.value);
  showLengths(draft.value);
  byId("copied").textContent = "";
});

byId("copy").addEventListener("click", () => {
  const { selectionStart, selectionEnd } = draft;
  draft.select();
  // Unlike navigator.clipboard, this also works on a plain-HTTP address in the home network.
  byId("copied").textContent = document.execCommand("copy") ? "Copied" : "The browser refused to copy";
  draft.setSelectionRange(selectionStart, selectionEnd);
  rememberDraft();
});

byId("clear").addEventListener("click", () => {
  draft.focus();
  draft.select();
  // As an edit, so that undo brings the draft back.
  document.execCommand("delete");
});

byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  keep("token", byId<HTMLInputElement>("token").value.trim());
  location.reload();
});

suggester.subscribe(showStatus);
pollStatus();
setInterval(pollStatus, AGE_TICK_MS);
keepPageOffline();

/** Copying or sharing is as near as this page comes to seeing a post sent. */
function rememberDraft(): void {
  if (draft.value.trim()) void suggester.remember(draft.value);
}

function pollStatus(): void {
  suggester
    .status()
    .then(showStatus, (error) => showProblem(`Hashlight could not start: ${messageOf(error)}`));
}

function showStatus(status: Status): void {
  const line = byId("status");
  line.textContent = describeStatus(status);
  line.dataset.state = status.connection;
  line.title =
    status.syncProblem ?? `${status.posts.toLocaleString()} posts, ${status.tags.toLocaleString()} tags`;
  byId("starter").hidden = !status.starter;
  byId("token-form").hidden = !status.syncProblem?.includes("answered 401");

  if (!status.loaded && status.syncProblem) {
    showProblem(`There is no model on this device yet, and ${status.syncProblem}.`);
  } else if (status.storageProblem || !draftIsKept) {
    showProblem(
      "This browser’s storage is full or refused. Suggestions work, but may not outlast this page.",
    );
  } else {
    showProblem("");
  }
}

function showProblem(text: string): void {
  const problem = byId("problem");
  if (problem.textContent !== text) problem.textContent = text;
  problem.hidden = !text;
}

/** Browsers give no service worker to a plain-HTTP address, or where storage is refused. */
function keepPageOffline(): void {
  if (!("serviceWorker" in navigator)) return;
  const script = new URL("sw.js", location.href).href;
  // The worker announces a new release on the channel that has its address for a name.
  new BroadcastChannel(script).addEventListener("message", () => (byId("update").hidden = false));
  navigator.serviceWorker
    .register(script)
    .catch((error) => console.warn("The page will not open offline:", error));
}
