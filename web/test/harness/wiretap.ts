import assert from "node:assert/strict";
import { connect, createServer, type Socket } from "node:net";
import { listen } from "./syncd.ts";

const CLOSE = 8;
const PONG = 10;

/**
 * A proxy that records every byte that a browser sends, from pages, workers and extensions alike.
 * It passes on what is meant for loopback, and drops the rest.
 */
export class Wiretap {
  port = 0;
  readonly #sent: Buffer[][] = [];
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((socket) => this.#tap(socket));

  static async start(): Promise<Wiretap> {
    const wiretap = new Wiretap();
    wiretap.port = await listen(wiretap.#server);
    return wiretap;
  }

  /** Fails if a request holds one of the words, or if a WebSocket carried any data to the server. */
  assertNeverSent(...words: string[]): void {
    const connections = this.#sent.map((chunks) => Buffer.concat(chunks).toString("latin1"));
    const sockets = connections.filter((sent) => /GET \S*\/v1\/sync/.test(sent));
    assert.ok(sockets.length > 0, "the tap saw no sync, so it was not in the way");

    for (const sent of connections) {
      for (const word of words)
        assert.ok(!sent.toLowerCase().includes(word.toLowerCase()), `sent ${word}: ${sent}`);
      assert.doesNotMatch(sent, /^(POST|PUT|PATCH) http:\/\/127\.0\.0\.1/m);
    }
    for (const sent of sockets) {
      const frames = Buffer.from(
        sent.slice(sent.indexOf("\r\n\r\n", sent.indexOf("/v1/sync")) + 4),
        "latin1",
      );
      // A control frame is two bytes of header, four of mask, and at most 125 of payload.
      for (let at = 0; at < frames.length; at += 6 + (frames[at + 1]! & 0x7f)) {
        assert.ok([CLOSE, PONG].includes(frames[at]! & 0x0f), "the browser sent a data frame");
      }
    }
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #tap(browser: Socket): void {
    const sent: Buffer[] = [];
    this.#sent.push(sent);
    this.#sockets.add(browser);
    browser.on("error", () => browser.destroy());
    browser.on("data", (chunk) => sent.push(chunk));
    browser.once("data", (first) => {
      const request = first.toString("latin1");
      const [, method, port] = /^(\w+) (?:http:\/\/)?127\.0\.0\.1:(\d+)/.exec(request) ?? [];
      if (!port) return void browser.destroy();

      const server = connect(Number(port), "127.0.0.1").on("error", () => browser.destroy());
      browser.on("close", () => server.destroy());
      if (method === "CONNECT") server.once("connect", () => browser.write("HTTP/1.1 200 OK\r\n\r\n"));
      // One request a connection, or the browser would reuse it for another port.
      else
        server.write(
          request.replace("\r\n", "\r\nConnection: close\r\n").replace(/\r\nConnection: keep-alive/i, ""),
          "latin1",
        );
      browser.pipe(server).pipe(browser);
    });
  }
}
