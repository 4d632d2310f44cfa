/** A model's place in its channel's log. */
export interface Position {
  epoch: string;
  seq: number;
}

export interface ModelStatus extends Position {
  loaded: boolean;
  posts: number;
  tags: number;
  /** When the model last learned, in Unix seconds. */
  updated: number;
  /** The model is the built-in one, trained on model-written posts. */
  starter: boolean;
}

/** `none` means that no server is set, and `paused` that nobody has written for a while. */
export type Connection = "none" | "connecting" | "online" | "offline" | "paused";

export interface Status extends ModelStatus {
  connection: Connection;
  /** Why the connection is `offline`. */
  syncProblem?: string | undefined;
  /** Why the model or the history will not outlast this page. */
  storageProblem?: string | undefined;
}

const STALE_SECONDS = 2 * 86_400;

const connectionWords: Record<Connection, string> = {
  none: "No server set",
  connecting: "Connecting",
  online: "Online",
  offline: "Offline",
  paused: "Syncs when you write",
};

/** One line for people, such as "Offline · model updated 3 hours ago". */
export function describeStatus(status: Status): string {
  return `${connectionWords[status.connection]} · ${describeModel(status)}`;
}

/** The status line, but only when it should make the writer trust the tags less. */
export function caveat(status: Status): string {
  if (status.connection === "offline") return describeStatus(status);
  if (status.starter) return "Starter model";
  return isStale(status) ? `Model updated ${age(status.updated)}` : "";
}

export function samePosition(a: Position, b: Position): boolean {
  return a.epoch === b.epoch && a.seq === b.seq;
}

function describeModel(status: Status): string {
  if (!status.loaded) return "no model yet";
  if (status.starter) return "starter model";
  return `${isStale(status) ? "stale model," : "model"} updated ${age(status.updated)}`;
}

function isStale(status: ModelStatus): boolean {
  return status.loaded && Date.now() / 1000 - status.updated > STALE_SECONDS;
}

/** How long ago a Unix time was, in words. */
export function age(time: number): string {
  const seconds = Date.now() / 1000 - time;
  const units = { year: 365 * 86_400, day: 86_400, hour: 3600, minute: 60 };
  for (const [unit, length] of Object.entries(units)) {
    const count = Math.floor(seconds / length);
    if (count >= 1) return `${count} ${unit}${count === 1 ? "" : "s"} ago`;
  }
  return "just now";
}
