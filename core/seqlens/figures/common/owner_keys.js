// @ts-check
// Sends the server the keys that this browser holds, so that it can tell its owner from a visitor.
// They are in local storage: a cookie would also go to every other port of the same host.

const STORED = "seqlens-keys";
const MOST_KEYS = 5; // one address can lead to several servers in turn, as a tunnel's does
const LOCAL_WAIT_MILLISECONDS = 15000;

function linkedKey() {
  return new URLSearchParams(location.hash.slice(1)).get("key");
}

// Adding a key to the address of an open page would not load it anew.
function reloadForKey() {
  if (linkedKey()) location.reload();
}

/** @param {string | null} linked */
function heldKeys(linked) {
  try {
    const stored = localStorage.getItem(STORED)?.split(" ") ?? [];
    const keys = [...new Set([linked, ...stored])].filter(Boolean).slice(0, MOST_KEYS);
    if (linked) localStorage.setItem(STORED, keys.join(" "));
    return keys;
  } catch {
    return [linked]; // the browser forbids storage
  }
}

/**
 * Only a browser on the server's own machine gets an answer.
 * @param {string} url
 */
function localKey(url) {
  return fetch(url, { signal: AbortSignal.timeout(LOCAL_WAIT_MILLISECONDS) })
    .then((response) => response.text())
    .catch(() => null);
}

/**
 * @param {HTMLElement} _root
 * @param {{localUrl: string | null}} data
 * @param {(event: string, value: object) => void} send
 */
export function render(_root, { localUrl }, send) {
  const linked = linkedKey();
  if (linked) history.replaceState(history.state, "", location.pathname + location.search);
  window.addEventListener("hashchange", reloadForKey);
  const held = heldKeys(linked);
  Promise.resolve(localUrl && localKey(localUrl)).then((local) =>
    send("keys", { keys: [local, ...held].filter(Boolean), isLinked: Boolean(linked) }),
  );
}
