import type { Rules } from "../networks.ts";

/** What is in a box. With text selected, `caret` is the selection's end. */
export interface Draft {
  text: string;
  caret: number;
}

/** Puts `text` in place of the characters from `start` to `end`, and the caret after it. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Where the sign of the hashtag that ends at the caret stands. */
export function signBefore({ text, caret }: Draft): number {
  return Math.max(text.lastIndexOf("#", caret - 1), text.lastIndexOf("＃", caret - 1));
}

/**
 * How to write a tag into a draft, or nothing if the network would not link it or has no room for it.
 * A completion replaces the tag at the caret; any other tag goes after the caret's word.
 */
export function planEdit(draft: Draft, tag: string, completing: boolean, rules?: Rules): Edit | undefined {
  const { text, caret } = draft;
  const start = completing ? signBefore(draft) : endOfWord(draft);
  const end = completing ? caret : start;
  const [before, after] = [text.slice(0, start), text.slice(end)];

  const spelled = completing ? withTypedCapitals(tag, text.slice(start + 1, end)) : tag;
  const written = `${/\S/.test(before.slice(-1)) ? " " : ""}#${spelled}`;
  const bare = { start, end, text: written };
  // A space lets the writer type on. One that is already there is stepped over.
  const spaced = { start, end: /^[ \u00A0]/.test(after) ? end + 1 : end, text: `${written} ` };
  const choices = completing && /^\p{P}/u.test(after) ? [bare] : [spaced, bare];
  if (!rules) return choices[0];

  const tagCount = `${before} ${after}`.match(/(^|\s)[#＃]\S/g)?.length ?? 0;
  if (!rules.tag.test(spelled) || tagCount >= (rules.maxTags ?? Infinity)) return undefined;
  return choices.find((edit) => rules.length(before + edit.text + text.slice(edit.end)) <= rules.limit);
}

/** Between two letters of a script without spaces there is no word to finish, unless they are in a link. */
function endOfWord({ text, caret }: Draft): number {
  const wordSoFar =
    text
      .slice(text.lastIndexOf(" ", caret - 1) + 1, caret)
      .split(/\s/)
      .at(-1) ?? "";
  const unspaced = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]$/u.test(wordSoFar);
  if (!wordSoFar || (unspaced && !/[#＃/]/.test(wordSoFar))) return caret;
  return caret + text.slice(caret).search(/\s|$/);
}

/** `DogsOfMas` and `dogsofmastodon` give `DogsOfMastodon`. A typed small letter gives way to the tag's. */
function withTypedCapitals(tag: string, typed: string): string {
  const typedLetters = [...typed];
  const bare = (letter = "") => letter.normalize("NFD").charAt(0);
  return [...tag]
    .map((letter, i) => {
      const capital = letter.toUpperCase();
      return capital.length === letter.length && bare(capital) === bare(typedLetters[i]) ? capital : letter;
    })
    .join("");
}
