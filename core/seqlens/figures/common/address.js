// The part of a view that only the browser knows, such as the step in view, kept in the address.

const BROWSER_FIELDS = [
  "step",
  "frame",
  "node",
  "detail",
  "pass",
  "unfolded",
  "snapshot",
  "sample",
  "slide",
  "part",
];
const USER_EVENTS = ["click", "keydown", "pointerup", "change", "drop"];
// Safari limits how often the address may change, and a slider would exceed that.
const WRITE_DELAY_MILLISECONDS = 150;

function withBrowserFields(address) {
  const url = new URL(address, location.href);
  const now = new URLSearchParams(location.search);
  for (const name of BROWSER_FIELDS.filter((field) => now.has(field))) {
    url.searchParams.set(name, now.get(name));
  }
  return url;
}

// Streamlit adds an entry to the history whenever the server writes the query, and drops the
// browser's fields from it. Here they stay, and Back undoes one thing that the user did.
function keepHistory() {
  const change = (method, address) => History.prototype[method].call(history, {}, "", address);
  let hasActed = false;
  let last = null; // the latest write of a query since the user acted
  for (const type of USER_EVENTS) {
    window.addEventListener(type, () => ([hasActed, last] = [true, null]), true);
  }
  window.addEventListener("popstate", () => (last = null));
  history.pushState = (_state, _title, address) => {
    const url = new URL(address, location.href);
    if (url.pathname === location.pathname) {
      last = { search: url.search, before: location.href, isNew: hasActed };
      change(hasActed ? "pushState" : "replaceState", withBrowserFields(url));
    } else {
      // The next page's query can arrive before its path. It must not stay on this page's entry.
      const early = last?.search === url.search ? last : null;
      if (early && !early.isNew) change("replaceState", early.before);
      change(early?.isNew ? "replaceState" : "pushState", url);
      last = null;
    }
    hasActed = false;
  };
}

function write(values) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

// `linked` holds the address's fields when a view is first drawn in a visit. After an edit it is
// empty, as they were about the picture before. `keep` writes fields; null removes one.
// Without a `visit` the view is outside the app: it writes nothing, and reads what a saved file holds.
export function placeInAddress(view, visit) {
  if (!visit) {
    const saved = document.querySelector("meta[name=seqlens-view]")?.content;
    return { linked: new URLSearchParams(saved), keep() {}, stop() {} };
  }
  document.seqlensVisits ??= {};
  const hasArrived = document.seqlensVisits[view] !== visit;
  document.seqlensVisits[view] = visit;
  const page = location.pathname;
  let [timer, pending, hasLeft] = [null, {}, false];
  const stop = () => {
    hasLeft = true;
    window.removeEventListener("popstate", stop);
  };
  window.addEventListener("popstate", stop);
  const keep = (values) => {
    pending = { ...pending, ...values };
    clearTimeout(timer);
    timer = setTimeout(
      () => hasLeft || location.pathname !== page || write(pending),
      WRITE_DELAY_MILLISECONDS,
    );
  };
  return { linked: new URLSearchParams(hasArrived ? location.search : ""), keep, stop };
}

// The browser's fields as a query, once any that are waiting have been written.
export async function browserFields() {
  await new Promise((resolve) => setTimeout(resolve, WRITE_DELAY_MILLISECONDS));
  return withBrowserFields("?").searchParams.toString();
}

export function render(_root, _data, send) {
  if (location.hash) send("anchor", location.hash.slice(1));
  if (history.pushState === History.prototype.pushState) keepHistory();
}

// Opens a link within the app, without loading it anew. Streamlit takes it for Back or Forward.
export function goTo(address) {
  history.pushState({}, "", address);
  window.dispatchEvent(new PopStateEvent("popstate"));
}
