import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { listen } from "./syncd.ts";

const types: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

export interface StaticSite {
  url: string;
  close(): void;
}

/** Serves a folder on loopback. A path with no extension gives index.html, as in a single-page app. */
export async function serveFolder(folder: string, headers: Record<string, string> = {}): Promise<StaticSite> {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, "http://127.0.0.1");
    const file = extname(pathname) || pathname.startsWith("/v1/") ? pathname : "index.html";
    const body = await readFile(join(folder, file)).catch(() => undefined);
    const type = types[extname(file)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { ...headers, "Content-Type": type }).end(body);
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  return { url, close: () => server.close().closeAllConnections() };
}
