import assert from "node:assert/strict";
import { test } from "node:test";
import { type Network, networks } from "../sdk/networks.ts";

const link = "https://example.com/a/very/long/path/to/somewhere?with=query";

const lengths: [Network, string, number][] = [
  ["x", "plain words", 11],
  ["x", "東京へ", 6],
  ["x", "cafe\u0301", 4],
  ["x", "👨‍👩‍👧‍👦 🇪🇸 1️⃣", 8],
  ["x", `see ${link}.`, 28],
  ["x", "see example.com, or me@example.com", 46],
  ["bluesky", "👨‍👩‍👧‍👦 東京", 4],
  ["bluesky", link, link.length],
  ["mastodon", `(${link})`, 25],
  ["mastodon", "hi @ana@social.example.", 8],
  ["linkedin", "a😀", 3],
];

for (const [network, text, length] of lengths) {
  test(`${network} counts ${text} as ${length}`, () => assert.equal(networks[network].length(text), length));
}

const tags: [Network, string, boolean][] = [
  ["x", "123", false],
  ["x", "ab\u200Ccd", true],
  ["bluesky", "ab\u200Ccd", false],
  ["bluesky", "trailing_", false],
  ["bluesky", "a".repeat(65), false],
  ["mastodon", "हिन्दी", true],
  ["mastodon", "l·l", true],
  ["mastodon", "a〜b", false],
];

for (const [network, tag, linked] of tags) {
  test(`${network} ${linked ? "links" : "does not link"} #${tag}`, () =>
    assert.equal(networks[network].tag.test(tag), linked));
}
