// One part up close: its equation, shapes, parameters, this step's numbers, and the code that made them.
import { fixed, html } from "../common/base.js";
import { depth, typeset } from "./network_shapes.js";

const MEANINGS = {
  forget: "forget gate: what the memory keeps",
  input: "input gate: what the memory takes in",
  output: "output gate: what the memory shows",
  reset: "reset gate: what the candidate may see",
  update: "update gate: what the state keeps",
};

function formula(text) {
  return html(
    "span",
    { class: "formula" },
    typeset(text, (run) => html("sub", {}, run)),
  );
}

function numbers(values) {
  const cell = (number) => {
    const colour = `var(${number < 0 ? "--orange" : "--blue"}) ${Math.round(100 * depth(number))}%`;
    return html("i", {
      title: fixed(number, 3),
      style: `background: color-mix(in srgb, ${colour}, transparent)`,
    });
  };
  return html("span", { class: "numbers" }, values.map(cell));
}

function row(name, value) {
  return html(
    "div",
    { class: "fact" },
    html("span", {}, name),
    Array.isArray(value) ? numbers(value) : value,
  );
}

function vectorRows(name, values) {
  const first = `${values
    .slice(0, 4)
    .map((number) => fixed(number))
    .join(", ")}, …`;
  return [row(name, values), html("div", { class: "muted" }, first)];
}

function gateRows(cell, equations) {
  return Object.entries(equations).map(([name, equation]) => {
    const meaning = name in MEANINGS ? `${MEANINGS[name]}; mean ${fixed(cell.means[name])}` : name;
    return row([formula(equation), html("small", { class: "muted" }, meaning)], cell.vectors[name]);
  });
}

function scoreRows(data, t, i) {
  const before = t ? data.steps[t - 1].cells.at(-1).vectors.state : data.contexts.at(-1).slice(0, 16);
  const query = data.attention === "additive" ? before : data.steps[t].cells.at(-1).vectors.state;
  return [
    row("query", query),
    row(`key of “${data.source[i]}”`, data.keys[i]),
    row("score", fixed(data.steps[t].scores[i], 3)),
  ];
}

// For each kind of part: the entry of `data.parts` that describes it, and its numbers.
const KINDS = {
  source: (data, i) => ["source", vectorRows(`“${data.source[i]}”`, data.embeddings[i])],
  target: (data, t) => ["target", vectorRows(`“${data.steps[t].fed}”`, data.steps[t].embedding)],
  encoder: (data, i, layer, direction) => [
    `encoder${layer}`,
    gateRows(data.encoder[layer][direction][i], data.parts[`encoder${layer}`].gates),
  ],
  decoder: (data, t, layer) => [
    `decoder${layer}`,
    gateRows(data.steps[t].cells[layer], data.parts[`decoder${layer}`].gates),
  ],
  context: (data, _, layer) => ["context", html("div", { class: "whole" }, numbers(data.contexts[layer]))],
  score: (data, t, i) => ["score", scoreRows(data, t, i)],
  weight: (data, t, i) => [
    "weight",
    [
      row(`score of “${data.source[i]}”`, fixed(data.steps[t].scores[i], 3)),
      row("weight", fixed(data.steps[t].weights[i], 3)),
    ],
  ],
  sum: (data, t) => ["sum", vectorRows(`step ${t + 1}`, data.steps[t].sum)],
  readout: (data, t) => ["readout", vectorRows(`step ${t + 1}`, data.steps[t].readout)],
  softmax: (data, t) => [
    "softmax",
    data.steps[t].candidates.map(([token, p]) => row(`“${token}”`, fixed(p, 3))),
  ],
};

export function inspection(data, id, onClose) {
  const [kind, ...place] = id.split(":");
  const [name, rows] = KINDS[kind](data, ...place.map(Number));
  const { title, equation, shapes, parameters, code } = data.parts[name];
  const count = parameters
    ? `${parameters.toLocaleString("en")} parameters, the same at every step`
    : "no parameters";
  return [
    html(
      "header",
      {},
      html("b", {}, title),
      html("button", { "aria-label": "Close", onclick: onClose }, "×"),
    ),
    html("div", { class: "muted" }, `${shapes}; ${count}`),
    equation && html("p", {}, formula(equation)),
    rows,
    html("div", { class: "muted code" }, "The code that computed it:", html("pre", {}, code)),
  ]
    .flat(Infinity)
    .filter(Boolean);
}
