// One head's computation for one query: keys, scores, weights and the sum of the values.
import { numberBar, stageTitle, tokenChip, vectorStrip } from "../attention/step_stages.js";
import { fixed, html } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const largest = (vectors) => Math.max(1e-9, ...vectors.flat().map(Math.abs));

function keyRows({ rows, context }) {
  const scores = rows.map(({ score }) => score ?? 0);
  const [low, high] = [Math.min(0, ...scores), Math.max(0, ...scores)];
  const along = (score) => (score - low) / (high - low || 1);
  const keyScale = largest(rows.map(({ key }) => key));
  const strongest = Math.max(...rows.map(({ weight }) => weight));
  return rows.map(({ label, key, score, weight, value }) =>
    html(
      "div",
      { class: `row source ${weight === strongest ? "strongest" : ""}`, "data-part": "" },
      html("span", { class: "label" }, label),
      vectorStrip(key, keyScale),
      score === null
        ? html("span", { class: "muted" }, "masked")
        : numberBar(along(0), along(score), fixed(score, 1), "score"),
      numberBar(0, weight, fixed(weight), "weight"),
      vectorStrip(value, largest([context])),
    ),
  );
}

export function render(root, data) {
  const asking = stageTitle(1, [`${data.verb} `, tokenChip(data.token), " the head's query is q"]);
  const titles = [
    stageTitle(null, "Key", "kᵢ"),
    stageTitle(2, "Score", data.formula),
    stageTitle(3, "Weight", "α = softmax"),
    stageTitle(null, "× value", "αᵢ vᵢ"),
  ];
  const sum = data.isOff
    ? stageTitle(4, "This head is off: zeros replace its sum Σ αᵢ vᵢ")
    : [stageTitle(4, "Add them up: Σ αᵢ vᵢ"), vectorStrip(data.context, largest([data.context]))];
  const body = html(
    "div",
    { class: "head-query" },
    html("div", { class: "query" }, asking, vectorStrip(data.query, largest([data.query]))),
    html("div", { class: "row" }, html("span"), titles),
    html("div", { class: "sources" }, keyRows(data)),
    html("div", { class: "row sum" }, sum),
  );
  root.append(
    body,
    downloadBar("query", () => pictureOf(body), { json: () => JSON.stringify(data) }),
  );
}
