/** How one network counts a post's length, and what it takes for a hashtag. */
export interface Rules {
  /** The longest post, in the units of `length`. */
  limit: number;
  length(text: string): number;
  /** Matches a whole tag, without its sign, that the network would link. */
  tag: RegExp;
  /** The network links tags with emoji or punctuation in them. */
  wideTags?: boolean;
  /** How many tags of one post the network links, if not all. */
  maxTags?: number;
}

const LINK_LENGTH = 23;
const linkWithScheme = /https?:\/\/[^\s<>]*[^\s<>.,:;!?'")\]]/giu;
// X also shortens bare domains. Its full list of endings is 10 kB, so this has the common ones.
const bareDomain =
  /(?<![\w@$#./-])(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|info|app|dev|io|co|me|ly|ai|tv|uk|de|fr|es|jp|ca|au|br|eu|social)(?![\w@-])(?:\/[^\s<>]*[^\s<>.,:;!?'")\]])?/giu;
const shortLink = "x".repeat(LINK_LENGTH);
const remoteMention = /(?<![\w/])(@\w+(?:[.-]+\w+)*)@[\p{L}\d.-]*[\p{L}\d]/gu;
const emoji =
  /\p{RGI_Emoji}|\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|\uFE0F|\u200D\p{Extended_Pictographic})+/gv;
const narrowOnX = /[\0-\u10FF\u2000-\u200D\u2010-\u201F\u2032-\u2037]/gu;

let segmenter: Intl.Segmenter | undefined;

function graphemes(text: string): number {
  // Segmenting is slow, and below U+0300 no character joins another but CR, which editors drop.
  return /[\u0300-\uFFFF]/.test(text)
    ? [...(segmenter ??= new Intl.Segmenter()).segment(text)].length
    : text.length;
}

/** twitter-text's version 3 weights: most scripts count 1, the others and any emoji 2, a link 23. */
function weightOnX(text: string): number {
  const plain = text
    .normalize("NFC")
    .replace(linkWithScheme, shortLink)
    .replace(bareDomain, shortLink)
    .replace(emoji, "xx");
  return [...plain].length + [...plain.replace(narrowOnX, "")].length;
}

const wordTag = /^(?=.*[\p{L}\p{M}])[\p{L}\p{M}\p{Nd}_\u00B7\u30FB\u200C]+$/u;

/** The rules of the networks that Hashlight knows. */
export const networks = {
  x: { name: "X", limit: 280, length: weightOnX, tag: /[\p{L}\p{M}]/u },
  bluesky: {
    name: "Bluesky",
    limit: 300,
    length: graphemes,
    wideTags: true,
    tag: /^[^\s\u00AD\u2060\u200A-\u200D]{1,64}(?<!\p{P})$/u,
  },
  mastodon: {
    name: "Mastodon",
    limit: 500,
    length: (text) => graphemes(text.replace(linkWithScheme, shortLink).replace(remoteMention, "$1")),
    tag: wordTag,
  },
  threads: { name: "Threads", limit: 500, length: (text) => text.length, tag: wordTag, maxTags: 1 },
  linkedin: { name: "LinkedIn", limit: 3000, length: (text) => text.length, tag: wordTag },
} satisfies Record<string, Rules & { name: string }>;

export type Network = keyof typeof networks;
