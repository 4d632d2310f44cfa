import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A path from the repository's root. Suites run as bundles in web/build/test. */
export function inRepo(...parts: string[]): string {
  return join(import.meta.dirname, "../../..", ...parts);
}

const scratch = mkdtempSync(join(tmpdir(), "hashlight-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

/** A new empty folder, removed when the process ends. */
export function temporaryFolder(): string {
  return mkdtempSync(join(scratch, "t"));
}
