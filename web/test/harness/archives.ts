import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { temporaryFolder } from "./paths.ts";

export function fileWith(name: string, content: string | Uint8Array): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Little-endian fields, each a width in bytes and a value. */
function fields(...pairs: [width: 2 | 4 | 8, value: number][]): Buffer {
  return Buffer.concat(
    pairs.map(([width, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, width)),
  );
}

/** A zip of deflated files. With `zip64`, sizes and offsets are written as in an archive over 4 GB. */
export function zip(files: Record<string, string>, zip64 = false): Buffer {
  const narrow = (value: number) => (zip64 ? 0xffffffff : value);
  let body = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, text] of Object.entries(files)) {
    const [name, packed, size] = [Buffer.from(path), deflateRawSync(text), Buffer.byteLength(text)];
    const extra = zip64 ? fields([2, 1], [2, 24], [8, size], [8, packed.length], [8, body.length]) : fields();
    // prettier-ignore
    const shared = fields([2, 45], [2, 0], [2, 8], [4, 0], [4, crc32(text)],
      [4, narrow(packed.length)], [4, narrow(size)], [2, name.length], [2, extra.length]);
    const place = fields([2, 0], [8, 0], [4, narrow(body.length)]);
    directory = Buffer.concat([directory, fields([4, 0x02014b50], [2, 45]), shared, place, name, extra]);
    body = Buffer.concat([body, fields([4, 0x04034b50]), shared, name, extra, packed]);
  }
  const count = Object.keys(files).length;
  // prettier-ignore
  const wideEnd = fields([4, 0x06064b50], [8, 44], [2, 45], [2, 45], [8, 0], [8, count], [8, count],
    [8, directory.length], [8, body.length], [4, 0x07064b50], [4, 0], [8, body.length + directory.length], [4, 1]);
  // prettier-ignore
  const end = fields([4, 0x06054b50], [4, 0], [2, count], [2, count],
    [4, narrow(directory.length)], [4, narrow(body.length)], [2, 0]);
  return Buffer.concat([body, directory, zip64 ? wideEnd : fields(), end]);
}

/** One of X's data files. Each tweet is an id and a text. */
export function tweetsScript(name: string, tweets: [id: number, text: string][]): string {
  const items = tweets.map(([id, full_text]) => ({
    tweet: { id_str: String(id), full_text, created_at: `Mon Jan 02 15:04:05 +0000 ${2006 + (id % 20)}` },
  }));
  return `window.YTD.${name} = ${JSON.stringify(items, null, 2)}`;
}

/** Mastodon's outbox.json. Each post is its audience and its HTML. */
export function outbox(
  posts: [audience: "public" | "unlisted" | "followers" | "boost", html: string][],
): string {
  const everyone = ["https://www.w3.org/ns/activitystreams#Public"];
  const followers = ["https://social.example/users/me/followers"];
  const orderedItems = posts.map(([audience, content]) => {
    if (audience === "boost") return { type: "Announce", to: everyone, object: content };
    const [to, cc] = [audience === "public" ? everyone : followers, audience === "unlisted" ? everyone : []];
    return { type: "Create", object: { type: "Note", published: "2024-05-01T10:00:00Z", to, cc, content } };
  });
  return JSON.stringify({ type: "OrderedCollection", orderedItems });
}
