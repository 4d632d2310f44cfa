import { messageOf } from "../errors.ts";
import { type Position, samePosition } from "../status.ts";
import { resultOf, transact } from "./database.ts";
import type { Bytes, Replica } from "./replica.ts";

/** Where the stored frames end, and how much follows the snapshot. */
interface Head extends Position {
  deltas: number;
  deltaBytes: number;
}

// A start replays the deltas, so past either limit they are folded into a new snapshot.
const MAX_DELTAS = 200;
const MAX_DELTA_BYTES = 64 << 10;
// Bounds the work when storage is full, or when two tabs follow different epochs.
const MIN_REWRITE_GAP_MS = 30_000;

/** One channel's model on disk: a snapshot and the deltas since, shared by all tabs of the origin. */
export class StoredModel {
  problem: string | undefined;
  /** The last snapshot that storage refused, to start from after a crash. */
  #unsaved: Bytes | undefined;
  #rewrittenAt = -Infinity;

  constructor(private readonly source: string) {}

  async read(): Promise<Bytes[]> {
    try {
      if (this.#unsaved) return [this.#unsaved];
      return await transact("readonly", (table) => resultOf<Bytes[]>(table.getAll(this.#frames())));
    } catch (error) {
      this.problem = messageOf(error);
      return [];
    }
  }

  /** Loads as much of what was read as the replica takes. The server makes up for the rest. */
  async restore(replica: Replica, frames: Bytes[]): Promise<void> {
    try {
      for (const frame of frames) replica.receive(frame);
    } catch {
      await this.#write(async (table) => this.#clear(table));
    }
  }

  async saveSnapshot(snapshot: Bytes, at: Position): Promise<void> {
    this.#unsaved = snapshot;
    await this.#write(async (table) => this.#rewrite(table, snapshot, at));
  }

  /** Stores a delta that the replica has applied, unless another tab was quicker. */
  async saveDelta(delta: Bytes, from: Position, to: Position, replica: Replica): Promise<void> {
    await this.#write(async (table) => {
      const head = await resultOf<Head | undefined>(table.get(this.#head()));
      if (head?.epoch === to.epoch && head.seq >= to.seq) return;

      const deltas = (head?.deltas ?? 0) + 1;
      const deltaBytes = (head?.deltaBytes ?? 0) + delta.length;
      const follows = head !== undefined && samePosition(head, from);
      const full = deltas > MAX_DELTAS || deltaBytes > MAX_DELTA_BYTES;
      if (follows && !full) {
        table.put(delta, [...this.#head(), deltas]);
        table.put({ epoch: to.epoch, seq: to.seq, deltas, deltaBytes } satisfies Head, this.#head());
      } else if ((follows && !this.problem) || Date.now() - this.#rewrittenAt > MIN_REWRITE_GAP_MS) {
        this.#rewrite(table, replica.snapshot(), replica.status());
      }
    });
  }

  #rewrite(table: IDBObjectStore, snapshot: Bytes, { epoch, seq }: Position): void {
    this.#rewrittenAt = Date.now();
    this.#clear(table);
    table.put(snapshot, [...this.#head(), 0]);
    table.put({ epoch, seq, deltas: 0, deltaBytes: 0 } satisfies Head, this.#head());
    table.transaction.addEventListener("complete", () => (this.problem = this.#unsaved = undefined));
  }

  #clear(table: IDBObjectStore): void {
    table.delete(this.#frames());
    table.delete(this.#head());
  }

  async #write(work: (table: IDBObjectStore) => Promise<void>): Promise<void> {
    await transact("readwrite", work).catch((error) => (this.problem = messageOf(error)));
  }

  #head(): string[] {
    return ["model", this.source];
  }

  #frames(): IDBKeyRange {
    return IDBKeyRange.bound([...this.#head(), 0], [...this.#head(), Infinity]);
  }
}
