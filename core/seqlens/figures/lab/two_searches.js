// @ts-check
// A student's beam search beside ours, played step by step.
import { html } from "../common/base.js";

const STEP_MILLISECONDS = 900;

/** @typedef {string[][]} Search What each step kept, and last the results. */

/**
 * @param {Search} search
 * @param {number} step
 * @param {number} last
 */
function keptAt(search, step, last) {
  return step === last ? (search.at(-1) ?? []) : (search.slice(0, -1)[step] ?? []);
}

/**
 * @param {string} title
 * @param {string[]} own
 * @param {string[]} other
 */
function column(title, own, other) {
  const lines = own.map((text) => html("li", { class: other.includes(text) ? "" : "apart" }, text));
  const list = own.length ? html("ol", {}, lines) : html("p", { class: "muted" }, "It has stopped.");
  return html("div", {}, html("b", {}, title), list);
}

/**
 * @param {HTMLElement} root
 * @param {{yours: Search, ours: Search}} data
 */
export function render(root, { yours, ours }) {
  const last = Math.max(yours.length, ours.length) - 1;
  const [columns, caption] = [html("div", { class: "searches" }), html("span", { class: "muted" })];
  const slider = document.createElement("input");
  Object.assign(slider, { type: "range", min: 0, max: last, value: last, ariaLabel: "Step" });
  let timer = 0;

  /** @param {number} step */
  function show(step) {
    const [hers, right] = [keptAt(yours, step, last), keptAt(ours, step, last)];
    slider.value = `${step}`;
    caption.textContent = step === last ? "The results" : `Still live after step ${step + 1}`;
    columns.replaceChildren(column("Your search", hers, right), column("Ours", right, hers));
  }

  function play(step = 0) {
    clearTimeout(timer);
    show(step);
    if (step < last) timer = setTimeout(play, STEP_MILLISECONDS, step + 1);
  }

  slider.oninput = () => {
    clearTimeout(timer);
    show(Number(slider.value));
  };
  const button = html("button", { onclick: () => play() }, "Play");
  root.append(html("div", { class: "transport" }, button, slider, caption), columns);
  show(last);
  return () => clearTimeout(timer);
}
