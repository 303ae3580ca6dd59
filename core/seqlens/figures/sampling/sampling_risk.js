// @ts-check
// Minimum Bayes risk: each candidate scored against every draw, and the mean of those scores.
import { fixed, html } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { NAMES, sliders } from "./sampling_sliders.js";

/** @import { Settings, Words } from "./sampling_sliders.js" */
/** @typedef {{text: string, times: number}} Reference */
/** @typedef {Reference & {place: number?, utility: number, tags: string[], gloss: string?, scores: number[]}} Row */

/**
 * A column for each different draw, as wide as its count and as tall as the score against it.
 * @param {number[]} scores
 * @param {Reference[]} references
 */
function strip(scores, references) {
  const columns = references.map(({ text, times }, i) =>
    html("i", { style: `flex: ${times}; height: ${scores[i]}%`, title: `${fixed(scores[i], 1)}: ${text}` }),
  );
  return html("span", { class: "strip" }, columns);
}

/**
 * @param {Row} row
 * @param {Reference[]} references
 */
function line({ place, text, times, utility, tags, gloss, scores }, references) {
  const labels = tags.map((tag) => html("b", { class: `tag ${tag.split(" ")[0]}` }, tag));
  return html(
    "div",
    { class: place === 1 ? "candidate winner" : "candidate", "data-part": "" },
    html("span", { class: "muted" }, place ?? "–"),
    html(
      "span",
      {},
      html("span", { class: "text" }, text),
      labels,
      gloss && html("em", { class: "muted" }, gloss),
    ),
    html("span", {}, `×${times}`),
    strip(scores, references),
    html("b", {}, fixed(utility, 1)),
  );
}

/**
 * @param {HTMLElement} root
 * @param {{settings: Settings, words: Words, rows: Row[], references: Reference[], csv: string}} data
 * @param {(event: string, value: object) => void} send
 */
export function render(root, { settings, words, rows, references, csv }, send) {
  const titles = ["", `Candidate, of ${references.length}`, "Drawn", "chrF against each draw", "Mean"];
  const heading = html(
    "div",
    { class: "candidate muted" },
    titles.map((title) => html("span", {}, title)),
  );
  const table = html(
    "div",
    { class: "risk" },
    heading,
    rows.map((row) => line(row, references)),
  );
  const drawn = JSON.stringify(settings);
  const controls = sliders(NAMES, settings, words, {
    moved: () => table.classList.toggle("stale", JSON.stringify(settings) !== drawn),
    settled: () => send("change", settings),
  });
  controls.append(downloadBar("minimum-risk", () => pictureOf(table), { csv: () => csv }));
  root.append(
    controls,
    table,
    html("div", { class: "muted" }, rows.some(({ gloss }) => gloss) && words.glossed),
  );
}
