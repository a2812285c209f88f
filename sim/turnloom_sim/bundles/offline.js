// A service worker that keeps every file, so that the game opens with no network. A new bundle replaces it whole,
// once no tab has the old one open.
const PREFIX = `${registration.scope} `;
const CACHE = PREFIX + BUNDLE.version;

addEventListener("install", (event) => {
  const requests = BUNDLE.files.map((name) => new Request(name, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(PREFIX) && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

// A browser refuses a page that came by a redirect, and some hosts send /index.html on to /.
const direct = (reply) => (reply?.redirected ? new Response(reply.body, reply) : reply);

addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  event.respondWith(caches.match(url, { cacheName: CACHE }).then((kept) => direct(kept) ?? fetch(event.request)));
});
