import type { Network } from "../sdk/networks.ts";

/** All that the extension knows about a site. The selectors come from public source, not from live pages. */
export interface Site {
  name: string;
  /** Where the extension runs without being switched on. */
  hosts: string[];
  /** Whose length and tag rules apply. */
  network?: Network;
  /** Matches a compose box. */
  box: string;
  /** Matches an ancestor of a box that holds a private message. */
  privateMessage?: string;
  /** Matches the button that sends the post. Ctrl+Enter and Cmd+Enter count everywhere. */
  send: string;
  /** The button's whole text, where `send` alone matches other buttons too. */
  sendLabel?: RegExp;
}

const known = {
  x: {
    name: "X",
    hosts: ["x.com", "twitter.com"],
    network: "x",
    box: '[data-testid^="tweetTextarea_"]',
    send: '[data-testid="tweetButton"], [data-testid="tweetButtonInline"]',
  },
  bluesky: {
    name: "Bluesky",
    hosts: ["bsky.app"],
    network: "bluesky",
    box: ".ProseMirror",
    send: '[data-testid="composerPublishBtn"]',
  },
  mastodon: {
    name: "Mastodon",
    hosts: [
      "mastodon.social",
      "mastodon.online",
      "mastodon.world",
      "mstdn.social",
      "mstdn.jp",
      "mas.to",
      "fosstodon.org",
      "hachyderm.io",
      "infosec.exchange",
      "techhub.social",
    ],
    network: "mastodon",
    box: "textarea.autosuggest-textarea__textarea",
    // A private mention is written in the same box, under an @ icon and a warning that links to the docs.
    privateMessage: '.compose-form:has(.icon-at, .compose-form__warning a:not([href*="/settings"]))',
    send: '.compose-form [type="submit"]',
  },
  threads: {
    name: "Threads",
    hosts: ["www.threads.com", "www.threads.net"],
    network: "threads",
    box: '[data-lexical-editor="true"]',
    send: '[role="button"]',
    sendLabel: /^(Post|Reply)$/,
  },
  linkedin: {
    name: "LinkedIn",
    hosts: ["www.linkedin.com"],
    network: "linkedin",
    box: ".ql-editor",
    privateMessage: ".msg-form",
    send: ".share-actions__primary-action",
  },
  other: {
    name: "Any other site",
    hosts: [],
    box: "*",
    send: 'button, [type="submit"], [role="button"]',
    sendLabel: /^(Post|Publish|Reply|Send|Share|Submit)\b/i,
  },
} satisfies Record<string, Site>;

export type SiteKind = keyof typeof known;
export const sites: Record<SiteKind, Site> = known;

/** The writer's choices by host name, over the built-in ones. */
export type SiteChoices = Record<string, SiteKind | "off">;

export function builtInKind(host: string): SiteKind | undefined {
  return (Object.keys(sites) as SiteKind[]).find((kind) => sites[kind].hosts.includes(host));
}

/** What kind of site a host is, if the extension is on there. */
export function kindOf(host: string, choices: SiteChoices): SiteKind | undefined {
  const choice = Object.hasOwn(choices, host) ? choices[host] : builtInKind(host);
  return choice === "off" ? undefined : choice;
}

export function matchPattern(host: string): string {
  return `*://${host}/*`;
}

const PRIVATE_PATH = /\/(messages?|messaging|direct|chats?|inbox|dms?|conversations?)(\/|$)/i;
const PRIVATE_NAME = /search|messag|chat|passw|secret|\bdm|^q$/i;
const PRIVATE_AREA =
  'search, [role="search"], [role="searchbox"], [aria-label*="messag" i], [data-testid^="dm" i]';
const NAMING = [
  "aria-label",
  "aria-placeholder",
  "placeholder",
  "name",
  "id",
  "autocomplete",
  "type",
  "data-testid",
];

/** Whether an editable element is for a post. In doubt it is not. */
export function isComposeBox(box: Element, site: Site): boolean {
  return (
    box.matches(site.box) &&
    !PRIVATE_PATH.test(location.pathname + location.hash) &&
    !box.closest(PRIVATE_AREA) &&
    !(site.privateMessage && box.closest(site.privateMessage)) &&
    !NAMING.some((attribute) => PRIVATE_NAME.test(box.getAttribute(attribute) ?? ""))
  );
}
