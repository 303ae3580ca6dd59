// @ts-check
// One step's distribution as bars: the model's own, and what the settings make of it.
import { html } from "../common/base.js";

/** @import { Settings, Words } from "./sampling_sliders.js" */
/**
 * @typedef {object} Step
 * @property {number[]} prefix
 * @property {string} text
 * @property {string?} looksAt
 * @property {string[]} labels Of the likeliest tokens.
 * @property {number[]} logprobs Highest first.
 * @property {number[]} sizes How many tokens have each of the log-probabilities.
 */

/**
 * @param {string} template
 * @param {Record<string, string | number>} fields
 */
export function filledIn(template, fields) {
  return template.replace(/\{(\w+)\}/g, (_, name) => fields[name].toLocaleString("en"));
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number} share */
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

/**
 * The same as `reshape` in search/sampling.py, for tokens that are in order.
 * @param {number[]} logprobs
 * @param {Settings} settings
 */
function reshape(logprobs, { temperature, top_k: k, top_p: p }) {
  const weights = logprobs.map((logprob) => Math.exp((logprob - logprobs[0]) / temperature));
  const withinK = Math.min(k ?? Infinity, weights.length);
  const needed = p && p < 1 ? p * (1 - 1e-12) * sum(weights.slice(0, withinK)) : Infinity;
  let [kept, total] = [0, 0];
  while (kept < withinK && total < needed) total += weights[kept++];
  const chances = weights.map((weight, i) => (i < kept ? weight / total : 0));
  return { chances, kept, withinK };
}

/**
 * @param {string} label
 * @param {number} own
 * @param {number} chance
 * @param {string | false} cut
 */
function bar(label, own, chance, cut) {
  const bars = [
    html("i", { class: "reshaped", style: `width: ${100 * chance}%` }),
    html("i", { class: "own", style: `width: ${100 * own}%` }),
  ];
  return html(
    "div",
    { class: cut ? "bar cut" : "bar" },
    html("span", { class: "name", title: label }, label),
    html("span", { class: "track" }, bars),
    html("span", { class: "was muted" }, percent(own)),
    html("span", { class: "now" }, cut || percent(chance)),
  );
}

/**
 * Gives the function that draws the panel's content for some settings.
 * @param {Step} step
 * @param {Words} words
 */
export function stepPanel({ prefix, text, looksAt, labels, logprobs, sizes }, words) {
  const all = logprobs.flatMap((logprob, i) => Array(sizes[i]).fill(logprob));
  const [own, shown] = [all.map(Math.exp), labels.length];
  const tail = [...text].length > 40 ? `…${[...text].slice(-40).join("")}` : text;
  const title = prefix.length ? filledIn(words.after, { text: tail }) : words.first;
  const legend = ["own", "reshaped"].map((kind) => html("span", {}, html("i", { class: kind }), words[kind]));

  /** @param {Settings} settings */
  return (settings) => {
    const { chances, kept, withinK } = reshape(all, settings);
    /** @param {number} i */
    const cut = (i) => i >= kept && words[i < withinK ? "cut_top_p" : "cut_top_k"];
    const bars = labels.map((label, i) => bar(label, own[i], chances[i], cut(i)));
    if (all.length > shown) {
      const label = filledIn(words.others, { count: all.length - shown });
      bars.push(bar(label, sum(own.slice(shown)), sum(chances.slice(shown)), cut(shown)));
    }
    const fields = { count: kept, total: all.length };
    return [
      html("h3", {}, title),
      html("div", { class: "muted" }, looksAt && filledIn(words.looking, { word: looksAt })),
      html("div", { class: "legend muted" }, legend),
      ...bars,
      html(
        "div",
        { class: "summary muted" },
        filledIn(kept < all.length ? words.kept : words.all_kept, fields),
      ),
    ];
  };
}
