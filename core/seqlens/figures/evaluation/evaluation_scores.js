// Each system's scores with their intervals on a common scale, and the gap between two systems.
import { fixed, html } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const signed = (number) => (number >= 0.05 ? "+" : "") + fixed(number, 1);

function intervalBar({ value, low, high }, [least, most], colour, zero = false) {
  const at = (x) => `${5 + (90 * (x - least)) / (most - least || 1)}%`;
  return html("span", { class: "interval", style: `color: ${colour}` },
    zero && html("i", { class: "zero", style: `left: ${at(0)}` }),
    html("i", { class: "span", style: `left: ${at(low)}; right: calc(100% - ${at(high)})` }),
    html("i", { class: "point", style: `left: ${at(value)}` }));
}

function scoreCell(name, value, range, picture) {
  return html("div", { class: "score" }, html("span", { class: "metric" }, name),
    html("b", {}, value), picture, html("span", { class: "range" }, range));
}

function systemLine({ label, colour, scores, length_ratio: ratio, exact }, { metrics, systems }) {
  const cells = scores.map((score, i) => {
    const ends = systems.flatMap((system) => Object.values(system.scores[i]));
    const bar = intervalBar(score, [Math.min(...ends), Math.max(...ends)], colour);
    return scoreCell(metrics[i], fixed(score.value, 1), `${fixed(score.low, 1)} to ${fixed(score.high, 1)}`, bar);
  });
  return html("div", { class: "system" },
    html("b", { class: "label" }, html("i", { style: `background: ${colour}` }), label), cells,
    html("span", { class: "aside" }, `Length ratio ${fixed(ratio)}; ${fixed(exact, 0)}% equal a reference`));
}

function gapLine({ other, gaps }, { metrics, comparisons }) {
  const title = comparisons.length > 1 ? `The first minus ${other}` : "Difference, paired bootstrap";
  const cells = gaps.map(({ difference: value, interval: [low, high], pText }, i) => {
    const reach = Math.max(Math.abs(low), Math.abs(high), Math.abs(value), 0.1);
    const bar = intervalBar({ value, low, high }, [-reach, reach], "var(--text)", true);
    return scoreCell(metrics[i], signed(value), `${signed(low)} to ${signed(high)}, ${pText}`, bar);
  });
  const clear = metrics.filter((_, i) => gaps[i].significant);
  const verdict = clear.length ? `More than chance in ${clear.join(" and ")}` : "No clear difference";
  return html("div", { class: "system gap" },
    html("span", { class: "label" }, title), cells, html("b", { class: "verdict" }, verdict));
}

export function render(root, data) {
  const board = html("div", { class: "scoreboard" },
    data.systems.map((system) => systemLine(system, data)), data.comparisons.map((each) => gapLine(each, data)));
  const json = () => JSON.stringify(data.report, null, 1);
  root.append(board, downloadBar("evaluation", () => pictureOf(board), { json }));
}
