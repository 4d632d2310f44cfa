import { messageOf } from "../errors.ts";
import { resultOf, transact } from "./database.ts";
import { type Bytes, Refusal, type Replica } from "./replica.ts";

interface Saved {
  /** Grows with each write, so that a tab can tell that another one wrote. */
  revision: number;
  bytes: Bytes;
  muted: string[];
}

const KEY = "history";

/**
 * The writer's history and muted tags on disk. There is one for the origin, whatever the server or
 * channel. Each change is made on top of the stored one, so tabs never overwrite each other.
 */
export class StoredHistory {
  problem: string | undefined;
  /** What the replica holds. It is ahead of the disk while storage is refused. */
  #held: Saved = { revision: 0, bytes: new Uint8Array(), muted: [] };
  readonly #tabs = new BroadcastChannel("hashlight-history");

  constructor(onChangedElsewhere: () => void) {
    this.#tabs.onmessage = onChangedElsewhere;
  }

  get muted(): string[] {
    return this.#held.muted;
  }

  /** Fills a new replica. */
  async restore(replica: Replica): Promise<void> {
    this.#load(replica, this.#held);
    await this.refresh(replica);
  }

  /** Takes in what other tabs wrote. */
  async refresh(replica: Replica): Promise<void> {
    await transact("readonly", (table) => this.#catchUp(table, replica)).catch(
      (error) => (this.problem = messageOf(error)),
    );
  }

  /** Adds to the history. If the stored one cannot be read, it is left as it is. */
  add(replica: Replica, change: () => void): Promise<void> {
    return this.#change(replica, change, false);
  }

  /** Puts an exported history in place of this one, readable or not. No bytes make an empty one. */
  replace(replica: Replica, bytes: Bytes): Promise<void> {
    return this.#change(replica, () => replica.importHistory(bytes), true);
  }

  mute(replica: Replica, muted: string[]): Promise<void> {
    return this.add(replica, () => (this.#held = { ...this.#held, muted }));
  }

  close(): void {
    this.#tabs.close();
  }

  async #change(replica: Replica, change: () => void, overwrite: boolean): Promise<void> {
    let applied = false;
    let rejected = false;
    const apply = () => {
      rejected = true;
      change();
      replica.mute(this.#held.muted);
      this.#held = { ...this.#held, bytes: replica.exportHistory() };
      [applied, rejected] = [true, false];
    };
    try {
      await transact("readwrite", async (table) => {
        await this.#catchUp(table, replica).catch((error) => {
          if (!(overwrite && error instanceof Refusal)) throw error;
        });
        apply();
        const record = { ...this.#held, revision: Math.max(Date.now(), this.#held.revision + 1) };
        table.put(record, KEY);
        table.transaction.addEventListener("complete", () => (this.#held.revision = record.revision));
      });
      this.problem = undefined;
      this.#tabs.postMessage(null);
    } catch (error) {
      if (rejected) throw error;
      this.problem = messageOf(error);
      if (!applied) apply();
    }
  }

  async #catchUp(table: IDBObjectStore, replica: Replica): Promise<void> {
    const stored = await resultOf<Saved | undefined>(table.get(KEY));
    if (stored && stored.revision !== this.#held.revision) this.#load(replica, stored);
  }

  #load(replica: Replica, record: Saved): void {
    replica.importHistory(record.bytes);
    replica.mute(record.muted);
    this.#held = record;
  }
}
