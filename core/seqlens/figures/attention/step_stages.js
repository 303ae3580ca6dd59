// The computation of one decoding step, drawn from its numbers.
import { fixed, html } from "../common/base.js";

// A vector's first numbers: blue above zero, orange below, and solid at `scale`.
export function vectorStrip(numbers, scale = 1) {
  const cells = numbers.map((number) => {
    const strength = Math.round(100 * Math.min(1, Math.abs(number) / scale));
    const colour = number < 0 ? "--orange" : "--blue";
    return html("i", { title: fixed(number, 3), style: `background: color-mix(in srgb, var(${colour}) ${strength}%, transparent)` });
  });
  return html("span", { class: "strip" }, cells);
}

// A bar from `from` to `to`, both between 0 and 1, with its number beside it.
export function numberBar(from, to, label, kind) {
  const style = `left: ${100 * Math.min(from, to)}%; width: ${100 * Math.abs(to - from)}%`;
  return html("span", { class: `bar ${kind}` }, html("b", {}, label), html("span", {}, html("i", { style })));
}

// Fonts draw Unicode's subscript letters tiny or not at all, so they become real subscripts.
function typeset(content) {
  return [content].flat().flatMap((part) => typeof part !== "string" ? part
    : part.split(/([ₜᵢ₋₀₁]+|ᵀ)/).map((run, i) =>
      i % 2 ? html(run === "ᵀ" ? "sup" : "sub", {}, run.normalize("NFKC")) : run));
}

export function stageTitle(number, title, formula) {
  return html("span", { class: "stage" },
    html("span", {}, number && html("em", {}, number), typeset(title)),
    formula && html("small", {}, typeset(formula)));
}

export function tokenChip(label) {
  return html("b", { class: "chip" }, label);
}

function queryStage(data, step) {
  const input = tokenChip(step.input);
  const sentence = {
    none: ["The decoder reads ", input, " and updates its state sₜ"],
    additive: ["Before it reads ", input, " the decoder's state sₜ₋₁ is the query"],
  }[data.attention] ?? ["The decoder reads ", input, " and its new state sₜ is the query"];
  return html("div", { class: "query" }, stageTitle(1, sentence), vectorStrip(step.query));
}

function sourceRows(data, step, t, send) {
  const [low, high] = [Math.min(0, ...step.scores), Math.max(0, ...step.scores)];
  const along = (score) => (score - low) / (high - low || 1);
  const keyScale = Math.max(...data.source.map(({ key }) => Math.max(...key.map(Math.abs))));
  const strongest = Math.max(...step.weights);
  return data.source.map((token, i) =>
    html("button", {
      class: `row source ${step.weights[i] === strongest ? "strongest" : ""}`,
      "data-focus": `source-${i}`,
      title: `What if it looked only at “${token.word}”?`,
      onclick: () => send("look", { step: t, positions: token.positions }),
    },
    html("span", { class: "label" }, token.label),
    vectorStrip(token.key, keyScale),
    numberBar(along(0), along(step.scores[i]), fixed(step.scores[i], 1), "score"),
    numberBar(0, step.weights[i], fixed(step.weights[i]), "weight"),
    vectorStrip(token.value.map((number) => number * step.weights[i]))));
}

function attentionStages(data, step, t, send) {
  const weights = data.moved.includes(t) ? stageTitle(3, "Weight", "set by you") : stageTitle(3, "Weight", "α = softmax(e)");
  return html("div", { class: "attention" },
    html("div", { class: "row" }, html("span"), stageTitle(null, "Key", data.formulas.key),
      stageTitle(2, "Score", data.formulas.score), weights, stageTitle(null, "× value", "αᵢ hᵢ")),
    html("div", { class: "sources" }, sourceRows(data, step, t, send)),
    html("div", { class: "row sum" }, stageTitle(4, "Add them up: the context aₜ = Σ αᵢ hᵢ"), vectorStrip(step.context)));
}

function noAttention(data) {
  return html("div", { class: "attention" },
    html("p", {}, "There is no looking back. All that this step knows of the source has been handed down, state by state, from the context vector:"),
    html("div", { class: "query" }, "s₀", vectorStrip(data.initial)));
}

function whyTaken(data, step, t) {
  if (t < data.forced) return "You fixed this token.";
  if (step.taken === step.candidates[0].id) return "";
  return `Beam search (k = ${data.beam}) passed over the likeliest token, for a better whole sentence.`;
}

export function candidateStage(data, step, t, send) {
  const from = { none: "from sₜ", heads: "from the top layer", additive: "the cell reads aₜ too; from [aₜ; sₜ]" }[data.attention] ?? "from [aₜ; sₜ]";
  const rows = step.candidates.map(({ id, label, probability }, i) =>
    html("button", {
      class: `candidate ${id === step.taken ? "taken" : ""}`,
      "data-focus": `candidate-${i}`,
      title: `What if it wrote “${label}”?`,
      onclick: () => send("choose", { step: t, token: id }),
    }, html("span", { class: "label" }, label), numberBar(0, probability, fixed(probability, 3), "probability")));
  return html("div", { class: "candidates" },
    stageTitle({ none: 2, heads: 4 }[data.attention] ?? 5, "Next token", from), rows,
    html("p", { class: "muted" }, whyTaken(data, step, t)));
}

export function stepStages(data, t, send) {
  const step = data.steps[t];
  const middle = data.attention === "none" ? noAttention(data) : attentionStages(data, step, t, send);
  return [queryStage(data, step), html("div", { class: "stages" }, middle, candidateStage(data, step, t, send))];
}
