import type { Answer, SuggestOptions, TagDetails } from "../answers.ts";
import { type Connection, type ModelStatus, samePosition, type Status } from "../status.ts";
import { type Bytes, type Habit, Replica } from "./replica.ts";
import { StoredHistory } from "./stored-history.ts";
import { StoredModel } from "./stored-model.ts";
import { endpoint, type Follower, type Remote, sync } from "./sync.ts";

export interface EngineSettings {
  /** The address of hashlight.wasm. */
  wasm: string;
  remote?: Remote | undefined;
  /** The address of a model file, to suggest from until the server has given one. */
  model?: string | undefined;
}

/**
 * The module with its storage and its link to the server. It runs in a page's Web Worker and in the
 * extension's background, and replaces a crashed module by itself.
 */
export class Engine {
  readonly #program: Promise<WebAssembly.Module>;
  readonly #history = new StoredHistory(() => void this.#refreshHistory());
  readonly #stored: StoredModel | undefined;
  #replica: Promise<Replica>;
  #model: ModelStatus | undefined;
  #link: Pick<Status, "connection" | "syncProblem">;
  #syncing: AbortController | undefined;

  constructor(
    private readonly settings: EngineSettings,
    private readonly onStatus: (status: Status) => void,
  ) {
    const { remote, wasm } = settings;
    this.#link = { connection: remote ? "paused" : "none" };
    this.#stored = remote && new StoredModel(endpoint(remote, "snapshot").href);
    this.#program = fetchFile(wasm).then((response) => WebAssembly.compileStreaming(response));
    this.#replica = this.#boot();
  }

  status(): Promise<Status> {
    return this.#use((replica) => this.#statusOf(replica.status()));
  }

  answer(text: string, options: SuggestOptions): Promise<Answer> {
    return this.#use((replica) => replica.suggest(text, options));
  }

  describe(tag: string): Promise<TagDetails> {
    return this.#use((replica) => replica.describe(tag));
  }

  /** Adds posts or tags to the history, oldest first. */
  learn(habit: Habit, texts: string[]): Promise<void> {
    return this.#changeHistory((replica) =>
      this.#history.add(replica, () => texts.forEach((text) => replica.learn(habit, text))),
    );
  }

  muted(): Promise<string[]> {
    return this.#use(() => this.#history.muted);
  }

  mute(tags: string[]): Promise<void> {
    return this.#changeHistory((replica) => this.#history.mute(replica, tags));
  }

  exportHistory(): Promise<Bytes> {
    return this.#use((replica) => replica.exportHistory());
  }

  importHistory(bytes: Bytes): Promise<void> {
    return this.#changeHistory((replica) => this.#history.replace(replica, bytes));
  }

  /** Starts to follow the server from the model's position, unless it already does. */
  resume(): void {
    const { remote } = this.settings;
    if (!remote || !this.#stored || this.#syncing) return;
    const { signal } = (this.#syncing = new AbortController());
    const follower = this.#follower(this.#stored);
    // A failed start is reported by every call that needs the module.
    this.#replica.then(() => sync(remote, follower, signal)).catch(() => {});
  }

  pause(): void {
    if (!this.#syncing) return;
    this.#syncing.abort();
    this.#syncing = undefined;
    this.#report("paused");
  }

  close(): void {
    this.pause();
    this.#history.close();
  }

  async #boot(): Promise<Replica> {
    const [program, frames = []] = await Promise.all([this.#program, this.#stored?.read()]);
    let replica = await Replica.start(program);
    await this.#stored?.restore(replica, frames);
    // A stored model that crashes the module has been dropped by now.
    if (replica.crash) replica = await Replica.start(program);
    if (this.settings.model && !replica.status().loaded) {
      replica.receive(await fetchModelFile(this.settings.model));
    }
    await this.#history.restore(replica);
    this.#model = replica.status();
    return replica;
  }

  async #use<T>(work: (replica: Replica) => T | Promise<T>): Promise<T> {
    const current = this.#replica;
    const replica = await current;
    try {
      return await work(replica);
    } finally {
      if (replica.crash && current === this.#replica) this.#replace(replica.crash);
    }
  }

  #replace(crash: Error): void {
    console.warn(crash);
    const wasSyncing = this.#syncing !== undefined;
    this.pause();
    this.#replica = this.#boot();
    // The pause keeps a frame that always crashes the module from doing so in a tight loop.
    if (wasSyncing) setTimeout(() => this.resume(), 1000);
  }

  #follower(stored: StoredModel): Follower {
    return {
      plan: () => this.#use((replica) => replica.plan()),
      report: (connection, problem) => this.#report(connection, problem),
      takeSnapshot: (snapshot) =>
        this.#use(async (replica) => {
          this.#model = replica.receive(snapshot);
          await stored.saveSnapshot(snapshot, this.#model);
          this.#announce();
        }),
      takeDelta: (delta) =>
        this.#use(async (replica) => {
          const from = replica.status();
          this.#model = replica.receive(delta);
          if (!samePosition(from, this.#model)) await stored.saveDelta(delta, from, this.#model, replica);
        }),
    };
  }

  async #changeHistory(change: (replica: Replica) => Promise<void>): Promise<void> {
    await this.#use(change);
    this.#announce();
  }

  #refreshHistory(): Promise<void> {
    return this.#changeHistory((replica) => this.#history.refresh(replica));
  }

  #report(connection: Connection, syncProblem?: string): void {
    this.#link = { connection, syncProblem };
    this.#announce();
  }

  #announce(): void {
    if (this.#model) this.onStatus(this.#statusOf(this.#model));
  }

  #statusOf(model: ModelStatus): Status {
    return { ...model, ...this.#link, storageProblem: this.#history.problem ?? this.#stored?.problem };
  }
}

async function fetchFile(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status} ${response.statusText}`);
  return response;
}

/** A model file is a gzipped snapshot. */
async function fetchModelFile(url: string): Promise<Bytes> {
  const unzipped = (await fetchFile(url)).body?.pipeThrough(new DecompressionStream("gzip"));
  const bytes = await new Response(unzipped).arrayBuffer().catch((cause) => {
    throw new Error(`${url} is not a whole model file`, { cause });
  });
  return new Uint8Array(bytes);
}
