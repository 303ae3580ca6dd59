// @ts-check
// The row under a slide: moving between slides, the reader's own sentence, and the language.
import { html } from "../common/base.js";

/** @typedef {import("./deck.js").Data} Data */
/** @typedef {import("./deck.js").Go} Go */

/** What has been typed and not yet entered. It outlives a slide that is drawn anew meanwhile. */
let draft = /** @type {string | null} */ (null);

/**
 * @param {string} field What it sets.
 * @param {string} name
 * @param {Record<string, string>} options Their labels, by value.
 * @param {string} chosen
 * @param {Go} go
 */
function menu(field, name, options, chosen, go) {
  const entries = Object.entries(options).map(([value, text]) => html("option", { value }, text));
  const choose = () => go({ [field]: select.value });
  const select = html("select", { "aria-label": name, "data-focus": field, onchange: choose }, entries);
  select.value = chosen;
  return select;
}

/**
 * @param {Data} data
 * @param {Go} go
 */
function sentenceBox({ slide: { words }, own }, go) {
  const named = { "aria-label": words.own, placeholder: words.own_hint, "data-focus": "own" };
  const box = html("input", { type: "text", enterkeyhint: "go", ...named });
  box.value = draft ?? own;
  box.oninput = () => {
    draft = box.value;
  };
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    draft = null;
    go({ own: box.value.trim() });
  };
  return html("form", { onsubmit: submit }, box);
}

/**
 * @param {Data} data
 * @param {Go} go
 * @param {(move: number) => void} step
 */
export function toolbar(data, go, step) {
  const { slide, open, canLeave } = data;
  const { words } = slide;
  const titles = Object.fromEntries(slide.slides.map(({ name, title }, i) => [name, `${i + 1}. ${title}`]));
  return html(
    "nav",
    {},
    html("button", { onclick: () => step(-1), "aria-label": words.back, "data-focus": "back" }, "‹"),
    menu("stop", words.slide, titles, slide.name, go),
    html("button", { onclick: () => step(1), class: "next", "data-focus": "next" }, `${words.next} ›`),
    sentenceBox(data, go),
    open && html("a", { href: open.address }, open.label),
    menu("lang", words.language, slide.languages, slide.lang, go),
    words.credit && html("span", { class: "credit" }, words.credit),
    canLeave && html("button", { onclick: () => go({ present: false }) }, words.leave),
  );
}
