// The translation, each word shaded by its probability. A click on a word goes to its step.
import { fixed, html } from "../common/base.js";
import { announceStep, covers, currentStep, onStep } from "./current_step.js";

function wordButton(word, choose) {
  const doubt = Math.round(62 * (1 - word.probability));
  return html("button", {
    class: `word ${word.forced ? "forced" : ""} ${word.text === "</s>" ? "end" : ""}`,
    style: `background: color-mix(in srgb, var(--orange) ${doubt}%, transparent)`,
    title: `Probability ${word.probability.toPrecision(3)}${word.forced ? "; you chose it" : ""}`,
    onclick: () => choose(word.start),
  }, html("span", {}, word.text), html("small", {}, fixed(word.probability)));
}

// With `chosen`, the server holds the step, and is told of a click.
export function render(root, { text, words, finished, chosen }, send) {
  const choose = chosen === undefined ? announceStep : (step) => send("choose", step);
  const buttons = words.map((word) => wordButton(word, choose));
  const cutOff = !finished && html("span", { class: "muted" }, "… cut off");
  root.append(html("div", { class: "translation", role: "group", "aria-label": text }, buttons, cutOff));
  const mark = (step) => buttons.forEach((button, i) => button.setAttribute("aria-current", covers(words[i], step)));
  mark(chosen ?? currentStep());
  return onStep(mark);
}
