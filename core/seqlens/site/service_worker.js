// @ts-check
// Keeps the site's pages for a visit without a network. The host's page always comes first, so a
// rebuilt site shows at once. The pages keep their own assets: see site_downloads.js.

const scope = /** @type {any} */ (self);
const PAGES = ["index.html", "figure.html", "lab.html"].map((name) => new URL(name, location.href).href);
const CACHE = `seqlens pages ${new URL(".", location.href).pathname}`;

async function keepPages() {
  const cache = await caches.open(CACHE);
  for (const page of PAGES) {
    const response = await fetch(page, { cache: "no-cache" });
    // A copy, since a response that was redirected cannot answer a navigation.
    if (response.ok) await cache.put(page, new Response(await response.blob()));
  }
}

/**
 * @param {Request} request
 * @param {string} page
 */
async function freshOrKept(request, page) {
  try {
    return await fetch(request, { cache: "no-cache" });
  } catch {
    return (await caches.match(page, { cacheName: CACHE })) ?? Response.error();
  }
}

scope.addEventListener("install", (/** @type {any} */ event) => {
  scope.skipWaiting();
  event.waitUntil(keepPages());
});

scope.addEventListener("fetch", (/** @type {any} */ event) => {
  const address = event.request.url.split(/[?#]/)[0];
  // Some hosts drop ".html" from their addresses.
  const page = PAGES.find((name) => [address, `${address}.html`, `${address}index.html`].includes(name));
  if (page && event.request.mode === "navigate") event.respondWith(freshOrKept(event.request, page));
});
