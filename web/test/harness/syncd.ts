import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inRepo, temporaryFolder } from "./paths.ts";
import { eventually } from "./wait.ts";

export interface Post {
  text: string;
  id?: string;
  author?: string;
  time?: string;
  lang?: string;
}

export interface ServeSettings {
  flags?: string[];
  port?: number;
  readToken?: string;
}

/** A real `syncd serve` on a free loopback port. It keeps its port and data folder across restarts. */
export class Syncd {
  readonly adminToken = "token-of-the-browser-tests";
  readonly data = temporaryFolder();
  #process?: ChildProcess;

  private constructor(
    readonly port: number,
    private readonly args: string[],
    private readonly readToken: string | undefined,
  ) {}

  /** Starts a server that has learned `posts`; with none it serves the starter model. */
  static async start(
    posts: Post[] = [],
    { flags = [], port, readToken }: ServeSettings = {},
  ): Promise<Syncd> {
    const args = posts.length ? [corpusFile(posts), ...flags] : flags;
    const syncd = new Syncd(port ?? (await freePort()), args, readToken);
    await syncd.start();
    return syncd;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    const args = ["serve", "--listen", `127.0.0.1:${this.port}`, "--data", this.data, ...this.args];
    const child = spawn(inRepo("bin/syncd"), args, {
      env: { ...process.env, HASHLIGHT_ADMIN_TOKEN: this.adminToken, HASHLIGHT_READ_TOKEN: this.readToken },
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.#process = child;
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    child.once("exit", () => process.off("exit", kill));

    let log = "";
    child.stderr.on("data", (chunk) => (log += chunk));
    await eventually(async () => {
      if (child.exitCode === null) assert.ok((await fetch(`${this.url}/healthz`)).ok, log);
    }, 120_000);
    assert.equal(child.exitCode, null, `syncd stopped at start:\n${log}`);
  }

  async stop(): Promise<void> {
    if (this.#process?.kill()) await once(this.#process, "exit");
  }

  /** Waits for the fits that follow a file, which take all cores. */
  async settle(): Promise<void> {
    const headers = { Authorization: `Bearer ${this.adminToken}` };
    await eventually(async () => {
      const { fitting, topics } = await (await fetch(`${this.url}/v1/admin/topics`, { headers })).json();
      assert.ok(!fitting && topics.length > 0);
    }, 120_000);
    await sleep(3000);
  }

  learn(posts: Post[]): Promise<void> {
    return this.post("posts", jsonLines(posts));
  }

  /** Calls a route under /v1 with the admin token. */
  async post(route: string, body: string): Promise<void> {
    const headers = { Authorization: `Bearer ${this.adminToken}` };
    const response = await fetch(`${this.url}/v1/${route}`, { method: "POST", headers, body });
    assert.ok(response.ok, await response.text());
  }
}

export function corpusFile(posts: Post[]): string {
  const path = join(temporaryFolder(), "posts.jsonl");
  writeFileSync(path, jsonLines(posts));
  return path;
}

/** Listens on a free loopback port, and gives its number. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

function jsonLines(posts: Post[]): string {
  return posts.map((post) => `${JSON.stringify(post)}\n`).join("");
}
