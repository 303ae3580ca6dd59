// @ts-check
// The sliders of the temperature, top-k and top-p. On its own, this view has the last two.
import { html } from "../common/base.js";

/** @typedef {{count: number, temperature: number, top_k: number?, top_p: number?, seed: number}} Settings */
/** @typedef {"temperature" | "top_k" | "top_p"} Name */
/** @typedef {Record<string, string>} Words */

// Infinity stands for "off".
const STOPS = {
  temperature: Array.from({ length: 20 }, (_, i) => (i + 1) / 10),
  top_k: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 50, 100, Infinity],
  top_p: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, Infinity],
};
/** @type {Name[]} */
export const NAMES = ["temperature", "top_k", "top_p"];
const SETTLE_MILLISECONDS = 200; // a run of arrow keys is sent as one change

/**
 * @param {Name} name
 * @param {Settings} settings
 * @param {Words} words
 * @param {() => void} moved
 */
function slider(name, settings, words, moved) {
  const given = settings[name] ?? Infinity;
  const stops = [...new Set([...STOPS[name], given])].sort((a, b) => a - b);
  const input = html("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": words[name] });
  const shown = html("b");
  const show = () => {
    shown.textContent = input.ariaValueText = `${settings[name] ?? words.off}`;
  };
  input.value = stops.indexOf(given);
  input.oninput = () => {
    const stop = stops[input.value];
    Object.assign(settings, { [name]: stop === Infinity ? null : stop });
    show();
    moved();
  };
  show();
  return html("label", {}, words[name], input, shown);
}

/**
 * The sliders change `settings` in place.
 * @param {Name[]} names
 * @param {Settings} settings
 * @param {Words} words
 * @param {{moved?: () => void, settled: (() => void)?}} on Without `settled`, nothing is drawn anew.
 */
export function sliders(names, settings, words, { moved = () => {}, settled }) {
  let timer = 0;
  const onchange = () => {
    clearTimeout(timer);
    if (settled) timer = setTimeout(settled, SETTLE_MILLISECONDS);
  };
  const again = () => {
    settings.seed += 1;
    settled?.();
  };
  const parts = names.map((name) => slider(name, settings, words, moved));
  const button = settled && html("button", { onclick: again }, words.again);
  return html("div", { class: "sliders", onchange, oninput: () => clearTimeout(timer) }, parts, button);
}

/**
 * @param {HTMLElement} root
 * @param {{settings: Settings, words: Words}} data
 * @param {(event: string, value: object) => void} send
 */
export function render(root, { settings, words }, send) {
  root.append(sliders(["top_k", "top_p"], settings, words, { settled: () => send("change", settings) }));
}
