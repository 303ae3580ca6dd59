// @ts-check
// Downloading the site's assets, and keeping them for a visit without a network.

/** @typedef {{parts: string[], size: number}} Asset What site/assets.py wrote. */
/** @typedef {(bytes: number) => void} OnBytes */

export const FOLDER = new URL(".", location.href).pathname;
// A page that is not on HTTPS has no cache, and nor has a frame in some browsers.
const kept = Promise.resolve()
  .then(() => caches.open(`seqlens assets ${FOLDER}`))
  .catch(() => null);

export class DownloadError extends Error {}

/**
 * @param {string} address
 * @param {OnBytes} onBytes
 */
async function fetchPart(address, onBytes) {
  const response = (await (await kept)?.match(address)) ?? (await fetch(address));
  if (!response.ok || !response.body) throw new Error(`${response.status}`);
  const reader = response.body.getReader();
  const chunks = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    onBytes(read.value.length);
  }
  return new Blob(chunks);
}

/**
 * The asset's content. It is kept only once gzip's checksum has shown it to be whole.
 * @param {Asset} asset
 * @param {OnBytes} onBytes
 */
export async function download({ parts }, onBytes = () => {}) {
  const cache = await kept;
  try {
    const blobs = await Promise.all(parts.map((address) => fetchPart(address, onBytes)));
    const unzipped = new Blob(blobs).stream().pipeThrough(new DecompressionStream("gzip"));
    const content = await new Response(unzipped).arrayBuffer();
    for (const [i, address] of parts.entries()) {
      // A full disk costs only the next visit its speed.
      if (!(await cache?.match(address))) await cache?.put(address, new Response(blobs[i])).catch(() => {});
    }
    return content;
  } catch (cause) {
    throw new DownloadError(parts[0], { cause });
  }
}

/** @param {Asset} asset */
export async function downloadText(asset) {
  return new TextDecoder().decode(await download(asset));
}

/**
 * Keeps the pages and the small assets for the next visit, and forgets those of an earlier build.
 * @param {Asset[]} small
 * @param {string[]} current The address of every asset.
 */
export async function prepareForOffline(small, current) {
  const cache = await kept;
  if (!cache) return;
  const addresses = new Set(current.map((address) => new URL(address, location.href).href));
  for (const request of await cache.keys()) if (!addresses.has(request.url)) await cache.delete(request);
  await navigator.serviceWorker.register("service-worker.js");
  for (const asset of small) if (!(await cache.match(asset.parts[0]))) await download(asset);
  await navigator.serviceWorker.ready;
  document.documentElement.dataset.offline = "ready";
}
