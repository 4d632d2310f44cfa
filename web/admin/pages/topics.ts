import { byId, element } from "../../sdk/dom.ts";
import { acting } from "../actions.ts";
import { command, report } from "../api.ts";
import { count } from "../format.ts";
import { bar, draw, line, tagLink } from "../parts.ts";
import type { Reports, Topic } from "../reports.ts";

// A model may have thousands.
const TOPICS_AT_A_TIME = 24;

const filter = byId<HTMLInputElement>("topic-filter");
let fit: Reports["topics"] = { fitting: false, topics: [] };
let most = TOPICS_AT_A_TIME;

filter.addEventListener("input", list);
byId("more-topics").addEventListener("click", () => {
  most += TOPICS_AT_A_TIME;
  list();
});
acting(byId("retrain"), () => command("retrain"));

export async function showTopics(): Promise<void> {
  fit = await report("topics");
  list();
}

function list(): void {
  const { fitting, topics } = fit;
  const sought = filter.value.trim().replace("#", "").toLowerCase();
  const matching = topics.filter(({ words, tags }) =>
    [...words, ...tags].join(" ").toLowerCase().includes(sought),
  );
  const shown = matching.slice(0, most);
  byId("more-topics").hidden = shown.length === matching.length;

  byId<HTMLButtonElement>("retrain").disabled = fitting;
  byId("retrain").textContent = fitting ? "Retraining…" : "Retrain";
  byId("topic-count").textContent = topics.length
    ? `${count(shown.length)} of ${count(topics.length)} topics, largest first.`
    : "There are no topics yet. They are fitted once the window has enough posts.";
  draw("topic-list", shown, () => shown.map((topic) => card(topic, topics[0]?.posts || 1)));
}

function card({ id, posts, coherence, words, tags }: Topic, largest: number): HTMLElement {
  return element(
    "section",
    { class: "card stack" },
    element("h2", {}, words.slice(0, 3).join(" · ") || `Topic ${id}`),
    element("p", { class: "muted" }, words.slice(3).join(", ")),
    line(...tags.map((tag) => tagLink(tag))),
    element(
      "footer",
      { class: "row spread muted" },
      bar(posts / largest, `${count(posts)} posts`),
      `coherence ${coherence.toFixed(2)}`,
    ),
  );
}
