import { element } from "../sdk/dom.ts";
import { type Network, networks } from "../sdk/hashlight.js";

/** Each network's own address for starting a post, up to the text. */
const intents: Record<Network, string> = {
  x: "https://x.com/intent/post?text=",
  bluesky: "https://bsky.app/intent/compose?text=",
  mastodon: "https://share.joinmastodon.org/#text=",
  threads: "https://www.threads.com/intent/post?text=",
  linkedin: "https://www.linkedin.com/feed/?shareActive=true&text=",
};

/** Fills `list` with a link for each network that is also its length counter. Returns their updater. */
export function shareLinks(list: HTMLElement, onShare: () => void): (text: string) => void {
  const tiles = (Object.keys(intents) as Network[]).map((network) => {
    const { name } = networks[network];
    const counter = element("span");
    const link = element(
      "a",
      { target: "_blank", rel: "noreferrer", title: `Open this post on ${name}` },
      element("strong", {}, name),
      counter,
    );
    link.addEventListener("click", onShare);
    list.append(element("li", {}, link));
    return { network, link, counter };
  });

  return (text) => {
    const encoded = encodeURIComponent(text.toWellFormed());
    for (const { network, link, counter } of tiles) {
      const { limit, length } = networks[network];
      const left = limit - length(text);
      counter.textContent = left < 0 ? `${-left} over` : `${left} left`;
      link.href = intents[network] + encoded;
      link.classList.toggle("over", left < 0);
      link.style.setProperty("--used", `${100 * (1 - left / limit)}%`);
    }
  };
}
