import { type Answer, methods, type SuggestOptions, type TagDetails } from "../answers.ts";
import { messageOf } from "../errors.ts";
import type { ModelStatus } from "../status.ts";
import { wasiImports } from "./wasi.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

/** What the module's sync state machine wants done next. */
export interface Plan {
  fetch: boolean;
  query: string;
  waitMs: number;
}

/** Something the writer did, which the history learns from. */
export type Habit = "remember" | "accept" | "dismiss";

type Call =
  | Habit
  | "receive"
  | "status"
  | "plan"
  | "snapshot"
  | "suggest"
  | "describe"
  | "mute"
  | "exportHistory"
  | "importHistory";

type Exports = Record<Call, (...args: number[]) => number> & {
  memory: WebAssembly.Memory & { buffer: ArrayBuffer };
  _initialize(): void;
  input(size: number): number;
  output(): number;
};

/** The module turned its input down, and is as it was before the call. */
export class Refusal extends Error {}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One instance of the Go module, behind typed calls. */
export class Replica {
  #exports!: Exports;
  #printed = "";
  #crash?: Error;

  /** Set once the instance has panicked. Every later call throws it, so the instance must be replaced. */
  get crash(): Error | undefined {
    return this.#crash;
  }

  static async start(program: WebAssembly.Module): Promise<Replica> {
    const replica = new Replica();
    const imports = wasiImports(
      program,
      () => replica.#exports.memory.buffer,
      (text) => (replica.#printed += text),
    );
    replica.#exports = (await WebAssembly.instantiate(program, imports)).exports as Exports;
    replica.#exports["_initialize"]();
    return replica;
  }

  /** Applies a snapshot or a delta, wholly or not at all. */
  receive(frame: Bytes): ModelStatus {
    return this.#json("receive", frame);
  }

  status(): ModelStatus {
    return this.#json("status");
  }

  plan(): Plan {
    return this.#json("plan");
  }

  snapshot(): Bytes {
    return this.#call("snapshot").slice();
  }

  suggest(text: string, { n = 5, method = "ranked", caret, wideTags }: SuggestOptions): Answer {
    if (typeof text !== "string") throw new TypeError("The draft must be a string.");
    if (!Number.isInteger(n) || n < 1) throw new RangeError(`n must be a whole number from 1, not ${n}.`);
    if (!methods.includes(method)) throw new RangeError(`"${method}" is not one of ${methods.join(", ")}.`);
    const caretByte = caret === undefined ? -1 : encoder.encode(text.slice(0, caret)).length;
    return this.#json("suggest", text, n, methods.indexOf(method), caretByte, wideTags ? 1 : 0);
  }

  describe(tag: string): TagDetails {
    return this.#json("describe", tag);
  }

  learn(habit: Habit, text: string): void {
    this.#call(habit, text);
  }

  mute(tags: string[]): void {
    this.#call("mute", tags.join("\n"));
  }

  exportHistory(): Bytes {
    return this.#call("exportHistory").slice();
  }

  importHistory(bytes: Bytes): void {
    this.#call("importHistory", bytes);
  }

  #json<T>(name: Call, input?: Bytes | string, ...args: number[]): T {
    return JSON.parse(decoder.decode(this.#call(name, input, ...args))) as T;
  }

  /** The result is a view of the module's memory, valid until the next call. */
  #call(name: Call, input: Bytes | string = "", ...args: number[]): Bytes {
    if (this.#crash) throw this.#crash;
    const bytes = typeof input === "string" ? encoder.encode(input) : input;
    const module = this.#exports;
    let length: number;
    let output: Bytes;
    try {
      // Any call may grow the memory, which detaches its old buffer: take the address first.
      const inputAt = module.input(bytes.length) >>> 0;
      new Uint8Array(module.memory.buffer).set(bytes, inputAt);
      length = module[name](...args);
      const outputAt = module.output() >>> 0;
      output = new Uint8Array(module.memory.buffer, outputAt, Math.abs(length));
    } catch (cause) {
      const reason = this.#printed.split("\n", 1)[0] || messageOf(cause);
      this.#crash = new Error(`The Hashlight module crashed: ${reason}`, { cause });
      throw this.#crash;
    }
    if (length < 0) throw new Refusal(decoder.decode(output));
    return output;
  }
}
