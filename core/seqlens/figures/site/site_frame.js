// @ts-check
// What the site's pages share: their menu, their address, and the place where a view is drawn.
import { html } from "../common/base.js";
import { rememberFocus } from "../common/focus.js";
import { download, prepareForOffline } from "./site_downloads.js";

/** @import {Site} from "./site_python.js" */
/** @typedef {{style: string, render: Function}} View */

const PAGES = { "index.html": "Lecture", "figure.html": "Figures", "lab.html": "Lab" };
/** @type {Map<string, View>} */
const views = new Map();

/** @param {string} current The page's title. */
export function menu(current) {
  const links = Object.entries(PAGES).map(([href, title]) =>
    html("a", { href, "aria-current": title === current && "page" }, title),
  );
  const credits = html("a", { href: "credits.txt", class: "credits" }, "Credits");
  return html("nav", { class: "menu" }, html("b", {}, "seqlens"), links, credits);
}

/** @returns {Record<string, string>} */
export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/**
 * An address with these parameters. Empty ones are left out.
 * @param {Record<string, string | null>} query
 */
export function addressOf(query) {
  const url = new URL(location.pathname, location.href);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return url.href;
}

/** @param {Record<string, string | null>} query */
export function writeAddress(query) {
  if (addressOf(query) !== location.href) history.pushState(null, "", addressOf(query));
}

/** Without it the page still works, though only with a network. @param {Site} site */
export function keepForOffline(site) {
  return prepareForOffline(site.small, site.addresses).catch(console.warn);
}

/**
 * @param {Site} site
 * @param {string} name
 * @returns {Promise<View>}
 */
export async function loadView(site, name) {
  const known = views.get(name);
  if (known) return known;
  const script = new Blob([await download(site.views[name])], { type: "text/javascript" });
  const { style, modules } = await import(URL.createObjectURL(script));
  const view = { style, render: (await modules)[1].render };
  views.set(name, view);
  return view;
}

/** A place for one view at a time. A shadow root keeps its styles apart from the page's. */
export class Stage {
  element = html("div");
  shadow = this.element.attachShadow({ mode: "open" });
  root = html("div");
  /** @type {(() => void) | undefined} */
  stopView;

  /**
   * @param {View} view
   * @param {object} data
   * @param {(name: string, value: any) => void} send
   */
  draw({ style, render }, data, send = () => {}) {
    const restoreFocus = rememberFocus(this.root);
    this.clear();
    this.root = html("div", { class: "seqlens" });
    this.shadow.append(html("style", {}, style), this.root);
    this.stopView = render(this.root, data, send);
    restoreFocus(this.root);
  }

  clear() {
    this.stopView?.();
    this.stopView = undefined;
    this.shadow.replaceChildren();
  }
}
