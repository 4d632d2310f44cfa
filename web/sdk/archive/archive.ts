import { messageOf } from "../errors.ts";
import { type OwnPost, postsOfMastodon, postsOfX } from "./posts.ts";
import { listZip, type Member } from "./zip.ts";

// Far above a real part of an archive, and below the longest string that a browser can hold.
const MAX_TEXT_MB = 400;
const POSTS_PER_TURN = 200;

const tweetsFile = /(^|\/)tweets?(-part\d+)?\.js$/;
const circleFile = /(^|\/)twitter-circle-tweet(-part\d+)?\.js$/;
const outboxFile = /(^|\/)outbox\.json$/;

/**
 * The texts of the writer's own public posts, oldest first, from the zip that X or Mastodon gave them
 * or from its tweets.js or outbox.json.
 */
export async function readArchive(file: Blob): Promise<string[]> {
  let posts: OwnPost[];
  try {
    posts = await postsOf(file);
    if (posts.length === 0) throw new Error("it has no public posts of your own");
  } catch (cause) {
    throw new Error(`The archive could not be read: ${messageOf(cause)}.`, { cause });
  }
  posts.sort((a, b) => (a.time || 0) - (b.time || 0));

  // A parsed document is inert: nothing in it runs or loads.
  const parser = new DOMParser();
  const texts: string[] = [];
  for (const { html } of posts) {
    texts.push(/[<&]/.test(html) ? parser.parseFromString(html, "text/html").body.textContent : html);
    if (texts.length % POSTS_PER_TURN === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  return texts;
}

async function postsOf(file: Blob): Promise<OwnPost[]> {
  const start = (await file.slice(0, 64).text()).trimStart();
  if (start.startsWith("PK")) return postsOfZip(await listZip(file));
  if (/^window\.YTD\.tweets?\./.test(start)) return postsOfX([await textOf(file.stream())], []);
  if (start.startsWith("{")) return postsOfMastodon(await textOf(file.stream()));
  throw new Error(
    "it is not a zip from X or Mastodon, a tweets.js or an outbox.json. Unpack a .tar.gz first",
  );
}

async function postsOfZip(members: Member[]): Promise<OwnPost[]> {
  const texts = (pattern: RegExp) =>
    Promise.all(members.filter(({ name }) => pattern.test(name)).map(async (m) => textOf(await m.open())));
  const [outboxes, tweets] = [await texts(outboxFile), await texts(tweetsFile)];
  if (outboxes.length + tweets.length === 0) throw new Error("the zip has no tweets.js and no outbox.json");
  return outboxes.flatMap(postsOfMastodon).concat(postsOfX(tweets, await texts(circleFile)));
}

async function textOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += chunk.value;
    if (text.length > MAX_TEXT_MB << 20) throw new Error(`a file in it is over ${MAX_TEXT_MB} MB`);
  }
  return text;
}
