// One part up close: its neighbours, its equation and this step's numbers, and the code that made them.
import { fixed, html } from "../common/base.js";
import { nearestStates, nearestWords } from "./network_neighbours.js";
import { depths, typeset } from "./network_shapes.js";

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
  const strengths = depths(values);
  const cell = (number, i) => {
    const colour = `var(${number < 0 ? "--orange" : "--blue"}) ${Math.round(100 * strengths[i])}%`;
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

export function vectorRows(name, values) {
  if (!values?.length) return [];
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

// For each kind of part: the `name` of the entry of `data.parts` that describes it, and its numbers.
// An embedding also has its nearest `words`, and a `state` says where to find its neighbours.
export const SHARED_KINDS = {
  source: (data, i) => ({
    name: "source",
    rows: vectorRows(`“${data.source[i]}”`, data.embeddings[i]),
    words: data.words.encoder && [data.words.encoder[i], data.source[i]],
  }),
  target: (data, t) => ({
    name: "target",
    rows: vectorRows(`“${data.steps[t].fed}”`, data.steps[t].embedding),
    words: data.words.decoder && [data.words.decoder[t], data.steps[t].fed],
  }),
  readout: (data, t) => ({ name: "readout", rows: vectorRows(`step ${t + 1}`, data.steps[t].readout) }),
  softmax: (data, t) => ({
    name: "softmax",
    rows: data.steps[t].candidates.map(([token, p]) => row(`“${token}”`, fixed(p, 3))),
  }),
};

function encoderState(data, i, layer, direction) {
  const hasReadAll = layer > 0 && data.encoder[0].length > 1;
  return {
    name: `encoder.${layer}.${direction ? "left" : "right"}ward`,
    turn: direction ? data.source.length - 1 - i : i,
    label: data.source[i],
    // A reversed source still ends in </s>, by when all of it has been read.
    unread:
      !(hasReadAll || (data.isReversed && data.source[i] === "</s>")) &&
      (Boolean(direction) === data.isReversed ? "after" : "before"),
  };
}

export const RECURRENT_KINDS = {
  ...SHARED_KINDS,
  encoder: (data, i, layer, direction) => ({
    name: `encoder${layer}`,
    subject: `at “${data.source[i]}”`,
    rows: gateRows(data.encoder[layer][direction][i], data.parts[`encoder${layer}`].gates),
    state: encoderState(data, i, layer, direction),
  }),
  decoder: (data, t, layer) => ({
    name: `decoder${layer}`,
    subject: `at “${data.steps[t].fed}”`,
    rows: gateRows(data.steps[t].cells[layer], data.parts[`decoder${layer}`].gates),
    state: { name: `decoder.${layer}`, turn: t, label: data.steps[t].fed, unread: "after" },
  }),
  context: (data, _, layer) => ({
    name: "context",
    rows: html("div", { class: "whole" }, numbers(data.contexts[layer])),
    state: { name: `context.${layer}`, turn: 0, label: "yours", unread: false },
  }),
  score: (data, t, i) => ({ name: "score", rows: scoreRows(data, t, i) }),
  weight: (data, t, i) => ({
    name: "weight",
    rows: [
      row(`score of “${data.source[i]}”`, fixed(data.steps[t].scores[i], 3)),
      row("weight", fixed(data.steps[t].weights[i], 3)),
    ],
  }),
  sum: (data, t) => ({ name: "sum", rows: vectorRows(`step ${t + 1}`, data.steps[t].sum) }),
};

function facts({ equation, shapes, parameters, note }, rows) {
  const count = parameters
    ? `; ${parameters.toLocaleString("en")} parameters, the same at every step`
    : parameters === 0 && "; no parameters";
  return [
    html("div", { class: "muted" }, shapes, count),
    equation && html("p", {}, formula(equation)),
    rows,
    note && html("p", { class: "muted" }, note),
  ];
}

// A line that is too long for the panel wraps beneath its own indentation.
function listing(source) {
  const line = (text) =>
    html("span", { style: `--indent: ${text.search(/\S|$/) / 2}ch` }, text.trim() || " ");
  return html("pre", {}, source.trimEnd().split("\n").map(line));
}

function stateNeighbours(data, state, { root, askForMeanings }) {
  if (data.meanings) return nearestStates(data.meanings, state, root);
  if (data.isStatic) return html("p", { class: "muted" }, "The seqlens app finds a state's neighbours.");
  askForMeanings();
  return html("p", { class: "muted" }, "The model is reading sentences to compare with…");
}

// The panel's tabs by name, each with the function that fills it. A function's source has a tab of its own.
function tabsOf(data, { name, rows, words, state }, player) {
  const part = data.parts[name];
  const code = Object.entries(part.code).map(([own, source]) => [`${own}()`, () => listing(source)]);
  return new Map(
    [
      words && ["Neighbours", () => nearestWords(...words, player.root)],
      state && !part.note && ["Neighbours", () => stateNeighbours(data, state, player)],
      ["Numbers", () => facts(part, rows)],
      ...code,
    ].filter(Boolean),
  );
}

// `player.detail` names the tab that was chosen last. A part that lacks it opens on the most similar one.
export function inspection(data, kinds, player) {
  const [kind, ...place] = player.selected.split(":");
  const found = kinds[kind](data, ...place.map(Number));
  const tabs = tabsOf(data, found, player);
  const names = [...tabs.keys()];
  const code = player.detail?.endsWith("()") && names.find((name) => name.endsWith("()"));
  const open = tabs.has(player.detail) ? player.detail : code || names[0];
  const tab = (name) =>
    html(
      "button",
      {
        role: "tab",
        "aria-selected": String(name === open),
        "data-focus": name,
        onclick: () => player.showDetail(name),
      },
      name.endsWith("()") ? html("code", {}, name) : name,
    );
  return [
    html(
      "header",
      {},
      html("b", {}, data.parts[found.name].title, found.subject && ` ${found.subject}`),
      html("button", { "aria-label": "Close", onclick: () => player.close() }, "×"),
    ),
    names.length > 1 && html("div", { class: "tabs", role: "tablist" }, names.map(tab)),
    tabs.get(open)(),
  ]
    .flat(Infinity)
    .filter(Boolean);
}
