import { messageOf } from "../errors.ts";
import type { Connection } from "../status.ts";
import { type Bytes, type Plan, Refusal } from "./replica.ts";

/** A channel on a server. */
export interface Remote {
  server: string;
  channel?: string | undefined;
  token?: string | undefined;
}

export interface Follower {
  plan(): Promise<Plan>;
  takeSnapshot(snapshot: Bytes): Promise<void>;
  takeDelta(delta: Bytes): Promise<void>;
  report(connection: Connection, problem?: string): void;
}

// The server sends a heartbeat at least every 20 s, so a longer silence is a dead link.
const SILENCE_LIMIT_MS = 50_000;
const DOWNLOAD_LIMIT_MS = 300_000;

/**
 * Carries out the module's plans until `signal` aborts. This is the only code that talks to a server:
 * it sends the channel or the languages, the token and the model's position, and never a body or a frame.
 */
export async function sync(remote: Remote, follower: Follower, signal: AbortSignal): Promise<void> {
  follower.report("connecting");
  while (!signal.aborted) {
    try {
      const plan = await follower.plan();
      await backOff(plan.waitMs, signal);
      signal.throwIfAborted();
      if (plan.fetch) {
        await follower.takeSnapshot(await download(remote, signal));
      } else {
        await follow(remote, plan.query, follower, signal);
      }
    } catch (error) {
      if (!signal.aborted) follower.report("offline", messageOf(error));
    }
  }
}

/** With no channel named, the server picks one by the browser's languages. */
function inOwnLanguage(url: URL): URL {
  if (!url.searchParams.has("channel")) url.searchParams.set("lang", navigator.languages.join(","));
  return url;
}

/** The address of one of the channel's resources. A server may live under a path. */
export function endpoint({ server, channel }: Remote, resource: string, query = ""): URL {
  const url = new URL(server);
  url.pathname = url.pathname.replace(/\/*$/, `/v1/${resource}`);
  url.search = query;
  url.hash = "";
  if (channel) url.searchParams.set("channel", channel);
  return url;
}

async function download(remote: Remote, signal: AbortSignal): Promise<Bytes> {
  const url = inOwnLanguage(endpoint(remote, "snapshot"));
  const response = await fetch(url, {
    headers: remote.token ? { Authorization: `Bearer ${remote.token}` } : {},
    cache: "no-store",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_LIMIT_MS)]),
  }).catch((cause) => {
    throw new Error(`${url.host} cannot be reached`, { cause });
  });
  if (!response.ok) throw new Error(`${url.host} answered ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Applies frames until the link fails, or resolves when the module needs a snapshot instead. */
function follow(remote: Remote, query: string, follower: Follower, signal: AbortSignal): Promise<void> {
  const url = inOwnLanguage(endpoint(remote, "sync", query));
  url.protocol = url.protocol.replace("http", "ws");
  // A browser's socket has no headers but this one, and an address would put the token in proxies' logs.
  const socket = new WebSocket(url, remote.token ? ["hashlight", `bearer.${remote.token}`] : []);
  socket.binaryType = "arraybuffer";
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const lost = () => reject(new Error(`${url.host} cannot be reached`));

  let watchdog = setTimeout(lost, SILENCE_LIMIT_MS);
  socket.onclose = lost;
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE_LIMIT_MS);
    follower.takeDelta(new Uint8Array(data)).then(
      () => follower.report("online"),
      (error) => (error instanceof Refusal ? resolve() : reject(error)),
    );
  };
  signal.addEventListener("abort", lost);

  return promise.finally(() => {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", lost);
    socket.onmessage = null;
    socket.close();
  });
}

/** Waits, but no longer than until the device is back online. */
async function backOff(ms: number, signal: AbortSignal): Promise<void> {
  if (ms <= 0) return;
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener("online", resolve, over);
    signal.addEventListener("abort", resolve, over);
  });
  over.abort();
}
