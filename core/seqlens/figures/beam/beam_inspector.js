// One node up close: its numbers under the pointer, and its path and heatmap when selected.
import { fixed, html } from "../common/base.js";
import { smallHeatmap } from "./beam_heatmap.js";
import { GHOST, nodeAt } from "./beam_tree.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

function probability(logprob) {
  const value = Math.exp(logprob);
  return value < 0.001 ? value.toExponential(1).replace("-", "−") : value.toFixed(3);
}

function standing(search, { step, rank, fate }) {
  if (rank === GHOST) return `Step ${step + 1}: your translation, which the search never proposed`;
  return `Step ${step + 1}: rank ${rank + 1} of ${search.columns[step].nodes.length}, ${fate}`;
}

function nodeFacts(search, node) {
  return [
    html("div", {}, `“${node.label}” has probability ${probability(node.own)}, log ${fixed(node.own, 3)}`),
    html("div", {}, `Running sum ${fixed(node.sum, 3)}, probability ${probability(node.sum)}`),
    html("div", { class: "muted" }, standing(search, node)),
  ];
}

// `frame` is a positioned element around the tree. Returns the function that hides the tip.
export function explainOnHover(tree, frame) {
  const { search, element: drawing } = tree;
  const tip = frame.appendChild(html("div", { class: "tip", role: "tooltip", hidden: "" }));
  const hide = () => {
    tip.hidden = true;
    tree.mark("hovered", []);
  };
  drawing.addEventListener("pointerout", hide);
  drawing.addEventListener("pointerover", (event) => {
    const at = nodeAt(event);
    if (!at) return;
    tip.replaceChildren(html("b", {}, search.text(at.step, at.rank)), ...nodeFacts(search, search.node(at.step, at.rank)));
    tip.hidden = false;
    tree.mark("hovered", search.path(at.step, at.rank));
    const [box, around] = [event.target.closest(".node"), frame].map((element) => element.getBoundingClientRect());
    const zoom = around.width / frame.offsetWidth;
    tip.style.left = `${Math.max(0, Math.min((box.left - around.left) / zoom, frame.offsetWidth - tip.offsetWidth))}px`;
    tip.style.top = `${(box.bottom - around.top) / zoom + 6}px`;
  });
  return hide;
}

export function inspection(search, path, themed, onClose) {
  const node = path.at(-1);
  const weights = path.map((each) => search.attention(each));
  const target = path.map(({ label, own }) => `${label} ${fixed(own)}`);
  const cell = Math.max(13, Math.min(19, Math.floor(230 / Math.max(search.source.length, path.length))));
  const data = { source: search.source, target: path.map(({ label }) => label), weights };
  const heatmap = weights[0] && smallHeatmap(data, themed, cell);
  const numbers = () => JSON.stringify({ ...data, weights: weights.map((row) => row.map((weight) => weight / 1000)) });
  return [
    html("header", {},
      html("b", {}, search.text(node.step, node.rank)),
      html("button", { "aria-label": "Close", onclick: onClose }, "×")),
    ...nodeFacts(search, node),
    heatmap || html("p", { class: "muted" }, "This model has no attention, so there is no heatmap."),
    html("div", { class: "muted addends" }, target.join("  |  ")),
    heatmap ? downloadBar("hypothesis", () => pictureOf(heatmap), { json: numbers }) : "",
  ];
}
