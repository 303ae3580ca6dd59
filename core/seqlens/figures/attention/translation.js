// The translation, each word shaded by its probability. A click on a word goes to its step.
import { fixed, html } from "../common/base.js";
import { announceStep, covers, currentStep, onStep } from "./current_step.js";

function wordButton(word) {
  const doubt = Math.round(62 * (1 - word.probability));
  return html("button", {
    class: `word ${word.forced ? "forced" : ""} ${word.text === "</s>" ? "end" : ""}`,
    style: `background: color-mix(in srgb, var(--orange) ${doubt}%, transparent)`,
    title: `Probability ${word.probability.toPrecision(3)}${word.forced ? "; you chose it" : ""}`,
    onclick: () => announceStep(word.start),
  }, html("span", {}, word.text), html("small", {}, fixed(word.probability)));
}

// Streamlit passes on no clicks on a heatmap, but Plotly knows which cell is under the pointer.
function followHeatmap(words) {
  const listener = (event) => {
    const chart = event.target.closest?.(".st-key-chart-attention .js-plotly-plot");
    const word = words[chart?._hoverdata?.[0]?.y];
    if (word) announceStep(word.start);
  };
  document.addEventListener("mousedown", listener, true);
  return () => document.removeEventListener("mousedown", listener, true);
}

export function render(root, { text, words, finished }) {
  const buttons = words.map(wordButton);
  const cutOff = !finished && html("span", { class: "muted" }, "… cut off");
  root.append(html("div", { class: "translation", role: "group", "aria-label": text }, buttons, cutOff));
  const mark = (step) => buttons.forEach((button, i) => button.setAttribute("aria-current", covers(words[i], step)));
  mark(currentStep());
  const stops = [onStep(mark), followHeatmap(words)];
  return () => stops.forEach((stop) => stop());
}
