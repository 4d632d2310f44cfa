import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { inRepo } from "../test/harness/paths.ts";
import type { Post } from "../test/harness/syncd.ts";

const folder = process.env.HASHLIGHT_DATA ?? inRepo("../shared/data");
const pathOf = (name: string) => join(folder, `${name}.jsonl.gz`);

/** The options of a suite that needs a corpus. The corpora are not ours to ship. */
export function needs(name: string): { skip: string | false } {
  return {
    skip: !existsSync(pathOf(name)) && `no corpus ${name}: set HASHLIGHT_DATA to the folder that has it`,
  };
}

export function read(name: string): (Post & { label?: string })[] {
  return String(gunzipSync(readFileSync(pathOf(name))))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A post as it was before its writer thought of tags, on one line. */
export function asDraft({ text }: Post): string {
  return text
    .replace(/[#＃]\S+/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
