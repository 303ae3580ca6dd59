// @ts-check
// The row under a slide: moving between slides, the reader's own sentence, and the language.
import { html } from "../common/base.js";

/** @typedef {import("./deck.js").Data} Data */
/** @typedef {import("./deck.js").Go} Go */

/**
 * @param {string} name
 * @param {Record<string, string>} options Their labels, by value.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function menu(name, options, chosen, choose) {
  const entries = Object.entries(options).map(([value, text]) => html("option", { value }, text));
  const select = html("select", { "aria-label": name, onchange: () => choose(select.value) }, entries);
  select.value = chosen;
  return select;
}

/**
 * @param {Data} data
 * @param {Go} go
 */
function sentenceBox({ slide: { words }, own }, go) {
  const commit = () => box.value.trim() !== own && go({ own: box.value.trim() });
  const named = { "aria-label": words.own, placeholder: words.own_hint, maxlength: 2000 };
  const box = html("input", { type: "text", value: own, ...named, onchange: commit });
  return box;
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
    html("button", { onclick: () => step(-1), "aria-label": words.back }, "‹"),
    menu(words.slide, titles, slide.name, (stop) => go({ stop })),
    html("button", { onclick: () => step(1), class: "next" }, `${words.next} ›`),
    sentenceBox(data, go),
    open && html("a", { href: open.address }, open.label),
    menu(words.language, slide.languages, slide.lang, (lang) => go({ lang })),
    words.credit && html("span", { class: "credit" }, words.credit),
    canLeave && html("button", { onclick: () => go({ present: false }) }, words.leave),
  );
}
