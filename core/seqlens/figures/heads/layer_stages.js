// One decoding step of a Transformer: where each layer looked, and the mean that the heatmap shows.
import { candidateStage, numberBar, stageTitle, tokenChip, vectorStrip } from "../attention/step_stages.js";
import { fixed, html } from "../common/base.js";

function sourceRows(data, step, t, send) {
  const strongest = Math.max(...step.weights);
  return data.source.map((token, i) =>
    html(
      "button",
      {
        class: `row by-layer source ${step.weights[i] === strongest ? "strongest" : ""}`,
        "data-focus": `source-${i}`,
        title: `What if every head looked only at “${token.word}”?`,
        onclick: () => send("look", { step: t, positions: token.positions }),
      },
      html("span", { class: "label" }, token.label),
      vectorStrip(step.layers[i]),
      numberBar(0, step.weights[i], fixed(step.weights[i]), "weight"),
    ),
  );
}

function leadRow({ lead }) {
  return html(
    "div",
    { class: "row by-layer sum" },
    html("span", { class: "label muted" }, "before the sentence"),
    vectorStrip(lead),
    html("span", { class: "muted" }, "left out of the mean"),
  );
}

export function layerStages(data, t, send) {
  const step = data.steps[t];
  const earlier = t ? `, and looks back at the ${t > 1 ? `${t} tokens` : "token"} in its cache` : "";
  const reading = stageTitle(1, ["The decoder reads ", tokenChip(step.input), earlier]);
  const titles = html(
    "div",
    { class: "row by-layer" },
    html("span"),
    stageTitle(2, "Each layer looks", `layers 1 to ${step.layers[0].length}, heads averaged`),
    stageTitle(3, "Their mean", data.moved.includes(t) ? "confined by you" : "the heatmap's row"),
  );
  const sources = html("div", { class: "sources" }, sourceRows(data, step, t, send));
  const attention = html("div", { class: "attention" }, titles, sources, step.lead && leadRow(step));
  return [
    html("div", { class: "query" }, reading),
    html("div", { class: "stages" }, attention, candidateStage(data, step, t, send)),
  ];
}
