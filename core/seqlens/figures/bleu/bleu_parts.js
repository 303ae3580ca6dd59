// The pieces that the stages of the BLEU worksheet are built from.
import { fixed, html } from "../common/base.js";

export const percent = (share) => `${fixed(100 * share, 0)}%`;
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function fraction(top, bottom, attributes = {}) {
  return html("span", { class: "fraction", role: "img", "aria-label": `${top}/${bottom}`, ...attributes },
    html("span", {}, `${top}`), html("span", {}, `${bottom}`));
}

export function ratio(top, bottom) {
  return html("span", { class: "ratio" },
    fraction(top, bottom), bottom > 0 && ["=", html("b", {}, percent(top / bottom))]);
}

// A precision as it enters the mean, marked if smoothing changed it.
export function factor({ precisions, counts, totals }, i) {
  const { matches, total } = precisions[i];
  const smoothed = matches !== counts[i] || total !== totals[i];
  const title = `${i + 1}-grams${smoothed ? `, smoothed from ${counts[i]}/${totals[i]}` : ""}`;
  return fraction(matches, total, { title, "data-smoothed": smoothed });
}

export function measure(name, content, remark) {
  return html("div", { class: "measure" },
    html("span", { class: "name" }, name), content, remark && html("span", { class: "muted" }, remark));
}

export const chip = (text, fate = "plain") => html("span", { class: `chip ${fate}` }, text);

export function chips(tokens, fates = []) {
  return html("div", { class: "chips" }, tokens.map((token, i) => chip(token, fates[i])));
}

export function labelled(name, content) {
  return html("div", { class: "labelled" }, html("span", { class: "name" }, name), content);
}

export function referenceName({ references }, i) {
  return references.length > 1 ? `Reference ${i + 1}` : "Reference";
}

// Sentences on the left, what they score on the right.
export function panel(picture, result) {
  return html("div", { class: "panel" },
    html("div", { class: "picture" }, picture), html("div", { class: "result" }, result));
}

export function experiment(question, control, content) {
  return html("div", { class: "experiment" },
    html("div", { class: "question" }, html("b", {}, question), control), content);
}

// A slider, and a place that shows `draw(value)`.
export function slider(label, min, max, value, draw) {
  const place = html("div", {}, draw(value));
  const oninput = (event) => place.replaceChildren(draw(Number(event.target.value)));
  return [html("label", {}, label, html("input", { type: "range", min, max, value, oninput })), place];
}

export function meter(share, kind = "") {
  return html("span", { class: `meter ${kind}` }, html("i", { style: `width: ${100 * share}%` }));
}
