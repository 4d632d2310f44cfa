/** One of the writer's own public posts. */
export interface OwnPost {
  /** Milliseconds since 1970. */
  time: number;
  /** The text as the archive has it, with markup or entities. */
  html: string;
}

interface Tweet {
  id_str?: string;
  full_text?: string;
  created_at?: string;
}

interface Activity {
  type?: string;
  object?: { content?: string; published?: string; to?: string | string[]; cc?: string | string[] };
}

const PUBLIC = new Set(["https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"]);

/** The posts of X's tweets.js and its parts, but for retweets and those shown only to a Circle. */
export function postsOfX(parts: string[], circleParts: string[]): OwnPost[] {
  const circle = new Set(circleParts.flatMap(tweetsOf).map((tweet) => tweet.id_str));
  return parts
    .flatMap(tweetsOf)
    .filter(({ id_str, full_text }) => full_text && !full_text.startsWith("RT @") && !circle.has(id_str))
    .map(({ created_at = "", full_text = "" }) => ({
      time: Date.parse(created_at),
      html: full_text.replaceAll("<", "&lt;"),
    }));
}

/** The posts of Mastodon's outbox.json, but for boosts, direct messages and followers-only posts. */
export function postsOfMastodon(outbox: string): OwnPost[] {
  const { orderedItems } = JSON.parse(outbox) as { orderedItems?: Activity[] };
  return (orderedItems ?? []).flatMap(({ type, object }) => {
    const isPublic = [object?.to, object?.cc].flat().some((address) => PUBLIC.has(address ?? ""));
    if (type !== "Create" || !isPublic || !object?.content) return [];
    return { time: Date.parse(object.published ?? ""), html: object.content.replace(/<(br|\/p)\b/g, "\n$&") };
  });
}

/** Each file is `window.YTD.name.partN = ` and a JSON array. */
function tweetsOf(script: string): Tweet[] {
  const items = JSON.parse(script.slice(script.indexOf("=") + 1)) as (Tweet & { tweet?: Tweet })[];
  return items.map((item) => item.tweet ?? item);
}
