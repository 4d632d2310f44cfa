import type { Suggestion } from "../answers.ts";

/** Why a tag was offered, in words. */
export function reason({ because, new: isNew }: Suggestion): string {
  if (because.length === 0) return "";
  return `${isNew ? "Made from" : "Because of"} ${because.map((word) => `“${word}”`).join(", ")}`;
}
