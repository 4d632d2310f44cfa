import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inRepo } from "./paths.ts";
import type { Post } from "./syncd.ts";

const topics = {
  Coffee: "espresso latte barista roast beans grinder crema cappuccino",
  Gardening: "tomatoes compost seedlings mulch pruning greenhouse trowel weeds",
  Astronomy: "telescope nebula comet eclipse galaxy orbit meteor saturn",
  dogsofmastodon: "puppy leash beagle kennel fetch paws terrier barking",
  Cycling: "bicycle pedals saddle gravel peloton helmet gears uphill",
  قهوة: "فنجان صباح محمصة هيل ساخنة لذيذة مقهى رائحة",
};

/** 240 posts on six topics with no word in common, so that the right tag for a draft is beyond doubt. */
export const corpus: Post[] = Array.from({ length: 40 }, (_, round) =>
  Object.entries(topics).map(([tag, vocabulary], topic) => {
    const words = vocabulary.split(" ");
    const picked = [0, 1 + (round % 3), 4 + (Math.floor(round / 8) % 4)].map(
      (step) => words[(round + step) % 8],
    );
    return {
      id: `${round}-${topic}`,
      author: `writer-${round % 7}`,
      time: new Date(Date.now() - (40 - round) * 3_600_000).toISOString(),
      text: `${picked.join(" ")} #${tag}${tag === "Coffee" && round % 2 ? " #MorningRitual" : ""}`,
    };
  }),
).flat();

/** Enough posts, by enough authors, for a tag and its words to be published. */
export function burst(words: string, tag: string): Post[] {
  return Array.from({ length: 8 }, (_, i) => ({
    id: `${tag}-${i}`,
    author: `fan-${i}`,
    text: `${words} #${tag}`,
  }));
}

/** The starter's 2,000 model-written posts, for what needs natural text. Its themes are dealt out in turn. */
export function starterPosts(): Post[] {
  const folder = inRepo("syncd/internal/starter/posts");
  return readdirSync(folder)
    .flatMap((name) =>
      readFileSync(join(folder, name), "utf8")
        .trim()
        .split("\n")
        .map((text, line, { length }) => ({ text, id: `${name}-${line}`, at: line / length })),
    )
    .toSorted((a, b) => a.at - b.at)
    .map(({ text, id }) => ({ text, id }));
}
