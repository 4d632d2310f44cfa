import { trendLine } from "../design/trend-line.ts";
import { element } from "../sdk/dom.ts";
import type { Suggester, Suggestion, TagDetails } from "../sdk/hashlight.js";
import { reason } from "../sdk/widget/reason.ts";

export interface ReasonActions {
  insert(tag: string): void;
  mute(tag: string): void;
}

const RELATED_SHOWN = 3;
// The list is for reading in a pause, and its questions must not get ahead of the next keystroke's.
const SETTLE_MS = 120;

/** Keeps `list` explaining the suggestions on show: the words behind each, its trend, its related tags. */
export function reasonList(
  list: HTMLElement,
  suggester: Suggester,
  actions: ReasonActions,
): (suggestions: Suggestion[]) => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let wanted = "";

  return (suggestions) => {
    const key = JSON.stringify(suggestions.map((s) => [s.tag, s.because, s.trending, percent(s)]));
    if (key === wanted) return;
    wanted = key;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const rows = suggestions.map(async (s) => row(s, await suggester.describe(s.tag), actions));
      const drawn = await Promise.all(rows);
      if (key === wanted) list.replaceChildren(...drawn);
    }, SETTLE_MS);
  };
}

function row(suggestion: Suggestion, { trend, related }: TagDetails, actions: ReasonActions): HTMLElement {
  const { tag } = suggestion;
  const marks = [percent(suggestion), suggestion.new && "new", suggestion.trending && "trending"];
  const relatedButtons = related.slice(0, RELATED_SHOWN).map((other) => {
    const add = element("button", { "aria-label": `Add the related tag #${other}` }, `#${other}`);
    add.addEventListener("click", () => actions.insert(other));
    return add;
  });
  const mute = element("button", { class: "mute", "aria-label": `Mute #${tag}` }, "Mute");
  mute.addEventListener("click", () => actions.mute(tag));

  return element(
    "li",
    {},
    element(
      "h3",
      {},
      element("bdi", {}, `#${tag}`),
      element("span", { class: "muted" }, marks.filter(Boolean).join(" · ")),
    ),
    trend.some(Boolean) ? trendLine(trend) : "",
    element("p", { class: "muted" }, reason(suggestion) || "Used often or lately"),
    element("div", { class: "row" }, ...relatedButtons, mute),
  );
}

function percent({ score }: Suggestion): string {
  return score < 0.01 ? "under 1%" : `${Math.round(100 * score)}% likely`;
}
