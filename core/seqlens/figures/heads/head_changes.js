// @ts-check
// Switching a Transformer's heads off, and what that changes in its translation.
import { html } from "../common/base.js";

/**
 * @typedef {{
 *   off: string[], before: string, after: string, isCutOff: boolean, tokens: [string, number, number][],
 * }} Changes
 */

/** @type {Record<string, string>} */
const KINDS = {
  cross: "cross-attention",
  encoder: "encoder self-attention",
  decoder: "decoder self-attention",
};
const MOST_TOKENS = 8;
const NOTICEABLE = 0.05; // a change of probability

/** @param {string} code such as "cross-2-1" */
function nameOf(code) {
  const [kind, layer, head] = code.split("-");
  return `head ${head} of ${KINDS[kind]} ${layer}`;
}

/**
 * Gives the attributes of the switch of a head, whose layer and number count from 0.
 * @param {{changes: {off: string[]} | null, isStatic?: boolean}} data
 * @param {Function} send
 */
export function headSwitches({ changes, isStatic }, send) {
  const off = changes?.off ?? [];
  /** @type {(kind: string, layer: number, head: number) => Record<string, any>} */
  return (kind, layer, head) => {
    const code = `${kind}-${layer + 1}-${head + 1}`;
    const isOff = off.includes(code);
    const title = isStatic ? nameOf(code) : `Switch ${isOff ? "on" : "off"} ${nameOf(code)}`;
    /** @param {Event} event */
    const onclick = (event) => {
      event.stopPropagation();
      if (!isStatic) send("switch", { off: isOff ? off.filter((other) => other !== code) : [...off, code] });
    };
    const state = { "aria-pressed": String(!isOff), "aria-disabled": isStatic && "true" };
    return { title, "aria-label": title, "data-focus": code, onclick, ...state };
  };
}

/**
 * The tokens whose probability moves most, in their order.
 * @param {Changes["tokens"]} tokens
 */
function shifts(tokens) {
  /** @type {(token: [string, number, number]) => number} */
  const size = ([, was, now]) => Math.abs(now - was);
  const largest = tokens.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_TOKENS);
  const moved = tokens.filter((token) => largest.includes(token) && size(token) >= NOTICEABLE);
  if (!moved.length) return "No token's probability moves by as much as 5 points.";
  return moved.map(([label, was, now]) =>
    html(
      "span",
      { class: `shift ${now < was ? "falls" : "rises"}` },
      html("b", {}, label),
      ` ${Math.round(100 * was)}% → ${Math.round(100 * now)}%`,
    ),
  );
}

/**
 * @param {{changes: Changes, isStatic?: boolean}} data
 * @param {Function} send
 */
export function changesPanel({ changes: { off, before, after, isCutOff, tokens }, isStatic }, send) {
  const heads = off.length > 1 ? `${off.length} heads` : nameOf(off[0]);
  const written = html("b", { class: "after" }, `“${after}${isCutOff ? "…" : ""}”`);
  const outcome =
    before === after ? ["it still writes ", written] : ["it writes ", written, ` in place of “${before}”`];
  return html(
    "div",
    { class: "head-changes", role: "status" },
    html("div", { title: off.map(nameOf).join("; ") }, `Without ${heads}, `, outcome),
    html("div", { class: "shifts" }, shifts(tokens)),
    !isStatic && html("button", { onclick: () => send("switch", { off: [] }) }, "Switch all on"),
  );
}

/**
 * @param {HTMLElement} root
 * @param {{changes: Changes}} data
 * @param {Function} send
 */
export function render(root, data, send) {
  root.append(changesPanel(data, send));
}
