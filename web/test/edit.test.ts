import assert from "node:assert/strict";
import { test } from "node:test";
import { networks, type Rules } from "../sdk/networks.ts";
import { planEdit } from "../sdk/widget/edit.ts";

/** The draft after the edit. A bar marks the caret, and a draft whose caret ends a hashtag is completed. */
function write(marked: string, tag: string, rules?: Rules): string | undefined {
  const draft = { text: marked.replace("|", ""), caret: marked.indexOf("|") };
  const edit = planEdit(draft, tag, /[#＃]\p{L}*\|/u.test(marked), rules);
  return edit && `${draft.text.slice(0, edit.start)}${edit.text}|${draft.text.slice(edit.end)}`;
}

const cases: [draft: string, tag: string, result: string][] = [
  ["|", "Go", "#Go |"],
  ["so good|", "Go", "so good #Go |"],
  ["so good |", "Go", "so good #Go |"],
  ["so\n|", "Go", "so\n#Go |"],
  ["so go|od, really", "Go", "so good, #Go |really"],
  ["so |good", "Go", "so #Go |good"],
  ["|good", "Go", "#Go |good"],
  ["see https://exam|ple.com/a b", "Go", "see https://example.com/a #Go |b"],
  ["see https://exam|ple.com/東京 b", "Go", "see https://example.com/東京 #Go |b"],
  ["東京は|晴れ", "天気", "東京は #天気 |晴れ"],
  ["#|", "Go", "#Go |"],
  ["#gol| is fun", "GoLang", "#GoLang |is fun"],
  ["#gol|, then", "GoLang", "#GoLang|, then"],
  ["(#gol|)", "GoLang", "( #GoLang|)"],
  ["＃gol|", "GoLang", "#GoLang |"],
  ["#DogsOfMas|", "dogsofmastodon", "#DogsOfMastodon |"],
  ["#Ecol|", "écologie", "#Écologie |"],
  ["#Cloi|", "climate", "#Climate |"],
  ["#FuS|", "fußball", "#Fußball |"],
];

for (const [draft, tag, result] of cases) {
  test(`${JSON.stringify(draft)} takes #${tag}`, () => assert.equal(write(draft, tag), result));
}

test("a tag must fit the network's count, with its last space if there is room", () => {
  assert.equal(write(`${"a".repeat(275)}|`, "Go", networks.x)?.slice(275), " #Go |");
  assert.equal(write(`${"a".repeat(276)}|`, "Go", networks.x)?.slice(276), " #Go|");
  assert.equal(write(`${"a".repeat(277)}|`, "Go", networks.x), undefined);
  assert.equal(write(`${"あ".repeat(139)}|`, "Go", networks.x), undefined);
  assert.notEqual(write(`${"あ".repeat(139)}|`, "Go", networks.bluesky), undefined);
});

test("a tag that the network would not link is not written", () => {
  assert.equal(write("hi|", "it's", networks.mastodon), undefined);
  assert.equal(write("hi|", "it's", networks.bluesky), "hi #it's |");
  assert.equal(write("#one hi|", "two", networks.threads), undefined);
  assert.equal(write("hi #on|", "one", networks.threads), "hi #one |");
});
