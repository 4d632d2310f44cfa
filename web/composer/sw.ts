// The service worker, which keeps one whole release of the composer so that it opens offline.
// Models and history are in IndexedDB, which it never touches.
//
// Chromium may keep a new worker waiting for minutes while the old one is in use. So all workers share one
// cache, and a release is served from the moment that it is stored, whichever of them is active.

/** A checksum of the files below. The build fills it in, so each release is a new service worker. */
declare const RELEASE: string;

// The DOM's types and a service worker's cannot be loaded together, so these are the few that it uses.
interface LifeEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}
interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  oninstall: (event: LifeEvent) => void;
  onactivate: (event: LifeEvent) => void;
  onfetch: (event: FetchEvent) => void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  registration: ServiceWorkerRegistration;
};

/** Named for its folder, since several composers may share an origin. */
const CACHE = `hashlight ${self.registration.scope}`;
const files = [
  "./",
  "app.webmanifest",
  "composer/composer.css",
  "composer/composer.js",
  "icon.svg",
  "icon-192.png",
  "sdk/hashlight.js",
  "sdk/hashlight.wasm",
  "sdk/worker.js",
].map((path) => new URL(path, location.href).href);

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  // This stores all the files or none.
  await cache.addAll(files.map((url) => new Request(url, { cache: "no-cache" })));
  if (self.registration.active) new BroadcastChannel(location.href).postMessage(RELEASE);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const cache = await caches.open(CACHE);
  const dropped = (await cache.keys()).filter(({ url }) => !files.includes(url));
  await Promise.all(dropped.map((request) => cache.delete(request)));
  await self.clients.claim();
}

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(activate());
self.onfetch = (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (event.request.method !== "GET" || !files.includes(url)) return;
  event.respondWith(caches.match(url, { cacheName: CACHE }).then((hit) => hit ?? fetch(event.request)));
};
