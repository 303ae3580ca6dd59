// Stages 1 and 2: two measures that seem fair, and the sentence that fools each.
import { fixed, html, prefersReducedMotion } from "../common/base.js";
import {
  chip, chips, experiment, labelled, measure, panel, percent, ratio, referenceName, slider,
} from "./bleu_parts.js";

function byPosition(names, top, bottom, inserted = -1) {
  const same = (i) => top[i] === bottom[i];
  const cell = (tokens, i, fate) => (i < tokens.length ? chip(tokens[i], fate) : chip("\u00a0", "gap"));
  const columns = Array.from({ length: Math.max(top.length, bottom.length) }, (_, i) => {
    const fate = same(i) ? "matched" : "missed";
    return html("div", { class: "place" },
      cell(top, i, i === inserted ? "inserted" : fate),
      html("span", { class: "verdict" }, same(i) ? "=" : "≠"),
      cell(bottom, i, fate));
  });
  const labels = html("div", { class: "place names" }, names.map((name) => html("span", { class: "name" }, name)));
  const matches = top.filter((_, i) => same(i)).length;
  return panel(
    html("div", { class: "places" }, labels, html("div", { class: "chips" }, columns)),
    measure("In the right place", ratio(matches, top.length)));
}

export function positionStage(data) {
  const reference = data.references[data.nearest];
  const name = referenceName(data, data.nearest);
  const withFiller = (at) => {
    const longer = [...reference.slice(0, at), data.filler, ...reference.slice(at)];
    return byPosition(["A copy", name], longer, reference, at);
  };
  return [
    byPosition(["Candidate", name], data.candidate, reference),
    experiment(`Take a perfect translation and insert one ${data.unit}: all that follows is out of place.`,
      ...slider("Where", 0, reference.length, 0, withFiller)),
  ];
}

function overlapMeasures({ shared, f_measure: f }, written, wanted) {
  return [
    measure("Precision", ratio(shared, written), "of the candidate"),
    measure("Recall", ratio(shared, wanted), "of the reference"),
    measure("F-measure", html("b", { class: "large" }, percent(f)), "2PR / (P + R)"),
  ];
}

// Each token glides from where it was to where it now is.
function rearrange(row, elements) {
  const before = elements.map((element) => element.getBoundingClientRect());
  row.replaceChildren(...elements);
  if (prefersReducedMotion()) return;
  elements.forEach((element, i) => {
    const { x, y } = element.getBoundingClientRect();
    const zoom = row.getBoundingClientRect().width / row.offsetWidth;
    const from = `translate(${(before[i].x - x) / zoom}px, ${(before[i].y - y) / zoom}px)`;
    element.animate({ transform: [from, "none"] }, { duration: 600, easing: "ease-in-out" });
  });
}

function shuffleExperiment({ shuffles, unit }, reference) {
  const tokens = reference.map((token) => chip(token, "matched"));
  const inOrder = (shuffle) => shuffle.order.map((i) => tokens[i]);
  const verdict = ({ bleu }) => `BLEU, which also counts runs of ${unit}s, gives it ${fixed(bleu, 1)}.`;
  const row = html("div", { class: "chips shuffled" }, inOrder(shuffles[0]));
  const remark = html("span", { role: "status" }, verdict(shuffles[0]));
  let turn = 0;
  const onclick = () => {
    const shuffle = shuffles[++turn % shuffles.length];
    rearrange(row, inOrder(shuffle));
    remark.textContent = verdict(shuffle);
  };
  return experiment("Shuffle the reference into nonsense: all three are perfect.",
    html("button", { onclick, disabled: shuffles.length < 2 }, "Shuffle again"),
    panel([labelled("Shuffled", row), labelled("", remark)],
      overlapMeasures(shuffles[0], reference.length, reference.length)));
}

export function wordsStage(data) {
  const { candidate, words } = data;
  const reference = data.references[data.nearest];
  return [
    panel([
      labelled("Candidate", chips(candidate, words.candidate)),
      labelled(referenceName(data, data.nearest), chips(reference, words.reference)),
    ], overlapMeasures(words, candidate.length, reference.length)),
    shuffleExperiment(data, reference),
  ];
}
