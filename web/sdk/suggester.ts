import type { Answer, Suggestion, SuggestOptions, TagDetails } from "./answers.ts";
import { readArchive } from "./archive/archive.ts";
import type { Engine, EngineSettings } from "./engine/engine.ts";
import type { Status } from "./status.ts";
import type { Call, Reply } from "./worker.ts";

export interface SuggesterOptions {
  /** The address of a `syncd` to follow. */
  server?: string | URL | undefined;
  /** The server's channel. Without one, the server picks by the browser's languages. */
  channel?: string | undefined;
  /** The server's read token, if it asks for one. */
  token?: string | undefined;
  /** The address of a file from `syncd train`, used until a server has given a model. */
  model?: string | URL | undefined;
}

// A hidden tab stops following after this long, so that ten tabs do not cost ten streams.
const HIDDEN_PAUSE_MS = 60_000;

/** Suggests hashtags from a model on this device. All the work happens in a Web Worker. */
export class Suggester {
  readonly #worker: Worker;
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #listeners = new Set<(status: Status) => void>();
  readonly #closed = new AbortController();
  #lastId = 0;
  #pauseTimer: ReturnType<typeof setTimeout> | undefined;

  /** Starts at once, with or without a model. `createSuggester` waits for one. */
  constructor({ server, channel, token, model }: SuggesterOptions = {}) {
    const settings: EngineSettings = {
      wasm: new URL("./hashlight.wasm", import.meta.url).href,
      remote: server === undefined ? undefined : { server: serverAddress(server), channel, token },
      model: model === undefined ? undefined : new URL(model, location.href).href,
    };
    this.#worker = startWorker(new URL("./worker.js", import.meta.url));
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      // An error that the running worker throws is an ErrorEvent. A plain one means that it never ran.
      if (!(event instanceof ErrorEvent)) this.#end(new Error("Hashlight's worker.js could not be loaded."));
    };
    this.#worker.postMessage(settings);
    document.addEventListener("visibilitychange", () => this.#followVisibility(), this.#closed);
    this.#followVisibility();
  }

  /** The best tags for a draft, best first. */
  async suggest(text: string, options: SuggestOptions = {}): Promise<Suggestion[]> {
    return (await this.answer(text, options)).suggestions;
  }

  /** Like `suggest`, and also tells the draft's topic, and whether the tags complete the one at the caret. */
  answer(text: string, options: SuggestOptions = {}): Promise<Answer> {
    return this.#call("answer", text, options);
  }

  /** A tag's trend, and the tags that are used with it. */
  describe(tag: string): Promise<TagDetails> {
    return this.#call("describe", tag);
  }

  status(): Promise<Status> {
    return this.#call("status");
  }

  /** Calls `listener` when the model, the history or the connection may have changed. Returns its undoing. */
  subscribe(listener: (status: Status) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Adds a post that the writer sent to the history. */
  remember(text: string): Promise<void> {
    return this.#call("learn", "remember", [text]);
  }

  accept(tag: string): Promise<void> {
    return this.#call("learn", "accept", [tag]);
  }

  dismiss(tag: string): Promise<void> {
    return this.#call("learn", "dismiss", [tag]);
  }

  muted(): Promise<string[]> {
    return this.#call("muted");
  }

  /** Sets the whole list of tags that are never offered. */
  mute(tags: string[]): Promise<void> {
    const names = tags.map((tag) => tag.trim().replace(/^[#＃]/, "")).filter(Boolean);
    return this.#call("mute", [...new Set(names)]);
  }

  /** Adds the public posts of the writer's X or Mastodon archive to the history, and gives their number. */
  async importArchive(file: Blob): Promise<number> {
    const posts = await readArchive(file);
    await this.#call("learn", "remember", posts);
    return posts.length;
  }

  async exportHistory(): Promise<Blob> {
    return new Blob([await this.#call("exportHistory")], { type: "application/octet-stream" });
  }

  /** Puts an exported history in place of this device's. A file that is refused changes nothing. */
  async importHistory(file: Blob): Promise<void> {
    if (file.size === 0) throw new Error("The history file is empty.");
    await this.#call("importHistory", new Uint8Array(await file.arrayBuffer()));
  }

  wipeHistory(): Promise<void> {
    return this.#call("importHistory", new Uint8Array());
  }

  /** Ends the worker and its connection. What is stored stays. */
  close(): void {
    this.#end(new Error("The suggester is closed."));
  }

  #call<M extends keyof Engine>(
    method: M,
    ...args: Parameters<Engine[M]>
  ): Promise<Awaited<ReturnType<Engine[M]>>> {
    return new Promise((resolve, reject) => {
      this.#closed.signal.throwIfAborted();
      const id = ++this.#lastId;
      this.#worker.postMessage({ id, method, args } satisfies Call);
      this.#pending.set(id, { resolve, reject });
    });
  }

  #receive(reply: Reply): void {
    if ("status" in reply) return this.#listeners.forEach((listener) => listener(reply.status));
    const call = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (reply.error === undefined) call?.resolve(reply.result);
    else call?.reject(new Error(reply.error));
  }

  #followVisibility(): void {
    const tell = (method: "resume" | "pause") => this.#worker.postMessage({ id: 0, method, args: [] });
    clearTimeout(this.#pauseTimer);
    tell("resume");
    if (document.hidden) this.#pauseTimer = setTimeout(() => tell("pause"), HIDDEN_PAUSE_MS);
  }

  #end(reason: Error): void {
    this.#closed.abort(reason);
    this.#worker.terminate();
    clearTimeout(this.#pauseTimer);
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
  }
}

/**
 * Resolves once a model is loaded: the stored one if there is one, even with the server down.
 * Rejects, naming the cause, if there is none and the server gives none.
 */
export async function createSuggester(options: SuggesterOptions = {}): Promise<Suggester> {
  const suggester = new Suggester({
    ...options,
    server: options.server ?? (options.model === undefined ? location.origin : undefined),
  });
  const { promise: loaded, resolve, reject } = Promise.withResolvers<void>();
  const check = (status: Status) => {
    if (status.loaded) resolve();
    else if (status.syncProblem) reject(new Error(`Hashlight has no model: ${status.syncProblem}.`));
  };
  const unsubscribe = suggester.subscribe(check);
  suggester.status().then(check, reject);
  try {
    await loaded;
    return suggester;
  } catch (error) {
    suggester.close();
    throw error;
  } finally {
    unsubscribe();
  }
}

function serverAddress(server: string | URL): string {
  const url = new URL(server, location.href);
  if (!/^https?:$/.test(url.protocol)) throw new TypeError(`"${server}" is not an http or https address.`);
  return url.href;
}

function startWorker(script: URL): Worker {
  if (script.origin === location.origin) return new Worker(script, { type: "module" });
  // A worker must come from the page's own origin, but may import from another.
  const loader = new Blob([`import ${JSON.stringify(script.href)}`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(loader), { type: "module" });
}
