// Attention at one step: the query, the scores, the weights and the weighted sum.
import { fixed, svg } from "../common/base.js";
import { CELL_HEIGHT } from "./network_layout.js";
import { cellWidth } from "./network_parts.js";
import { arrow, box, label, part, strip, symbol } from "./network_shapes.js";

const THICKEST = 14;
const SUM_WIDTH = 52;

export function sumPlace(layout) {
  return [Math.max(layout.encoderX(0), layout.contextX - 130), layout.y.sum];
}

// From above source position i to the weighted sum.
function ribbon(layout, i, from) {
  const [x, [sumX, sumY]] = [layout.encoderX(i), sumPlace(layout)];
  const end = sumY + 16;
  return `M${x} ${from}C${x} ${end + 14} ${sumX} ${end + 40} ${sumX} ${end}`;
}

export function ribbons(layout, weights) {
  return weights.map((weight, i) =>
    svg("path", {
      class: "ribbon",
      d: ribbon(layout, i, layout.y.weight - 10),
      "stroke-width": Math.max(0.4, THICKEST * weight),
      "stroke-opacity": 0.3 + 0.6 * weight,
    }),
  );
}

export function weightBox(layout, i, weight) {
  const [x, y, width] = [layout.encoderX(i), layout.y.weight, Math.min(42, layout.encoder - 2)];
  const area = { x: x - width / 2, y: y - 10, width, height: 20, rx: 3 };
  return [
    box(x, y, width, 20, 3),
    svg("rect", { class: "share", ...area, "fill-opacity": 0.7 * weight }),
    label(x, y, layout.encoder < 40 ? fixed(weight).replace(/^0/, "") : fixed(weight), { class: "index" }),
  ];
}

// Luong asks with the state that this step has made; Bahdanau with the one before.
function query(data, layout, at, t) {
  const from = data.attention === "additive" ? t - 1 : t;
  const x = from < 0 ? layout.contextX + 14 : layout.decoderX(from) - cellWidth(layout.decoder) / 2 + 8;
  const [y, top] = [layout.y.score, layout.decoderY(data.contexts.length - 1) - CELL_HEIGHT / 2];
  const end = layout.encoderX(data.source.length - 1) + layout.encoder / 2;
  return part(
    { moment: at("score", t), kind: "wiring query" },
    arrow(`M${x} ${top}V${y + 6}q0 -6 -6 -6H${end + 5}`, [end, y], "left", "flowing"),
    svg("path", { class: "bus", d: `M${end} ${y}H${layout.encoderX(0)}` }),
    label(layout.contextX + 4, y + 11, "query", { class: "remark" }),
  );
}

function result(data, layout, at, t) {
  const [[sumX, sumY], x, half] = [sumPlace(layout), layout.decoderX(t), cellWidth(layout.decoder) / 2];
  const [turn, lane] = [layout.contextX - 32, layout.y.readout + 17];
  const trunk = `M${sumX + SUM_WIDTH / 2} ${sumY}H${turn - 8}q8 0 8 8V${lane - 8}q0 8 8 8H`;
  const [cellY, side] = [layout.decoderY(0), x + half + 5];
  const intoCell = `M${x - half / 2} ${lane}H${side}V${cellY + 8}h-2`;
  return part(
    { moment: at("sum", t), kind: "wiring result" },
    arrow(`${trunk}${x - half / 2}v-6`, [x - half / 2, layout.y.readout + 6], "up", "flowing"),
    data.attention === "additive" && arrow(intoCell, [x + half - 3, cellY + 8], "left", "flowing"),
  );
}

function sourceColumn(data, layout, at, t, i) {
  const [x, { score, weight: y, top }] = [layout.encoderX(i), layout.y];
  const [width, weight] = [Math.min(42, layout.encoder - 2), data.steps[t].weights[i]];
  const isTight = layout.encoder < 40;
  const size = { class: "index" };
  return [
    part(
      { moment: at("score", t), id: `score:${t}:${i}`, kind: "score" },
      svg("path", { class: "stem", d: `M${x} ${top - CELL_HEIGHT / 2}V${score + 10}` }),
      box(x, score, width, 20, 10),
      label(x, score, fixed(data.steps[t].scores[i], isTight ? 0 : 1), size),
    ),
    part(
      { moment: at("weigh", t), id: `weight:${t}:${i}`, kind: "weight" },
      svg("path", { class: "stem", d: `M${x} ${score - 10}V${y + 10}` }),
      weightBox(layout, i, weight),
    ),
  ];
}

export function attentionParts(data, layout, at, t) {
  const [x, y] = sumPlace(layout);
  return [
    query(data, layout, at, t),
    result(data, layout, at, t),
    data.source.map((_, i) => sourceColumn(data, layout, at, t, i)),
    part(
      { moment: at("sum", t), id: `sum:${t}`, kind: "sum" },
      ribbons(layout, data.steps[t].weights),
      box(x, y, SUM_WIDTH, CELL_HEIGHT),
      symbol(x, y - 7, "a", t + 1),
      strip(x, y + 8, SUM_WIDTH - 10, 8, data.steps[t].sum),
      label(x, y - 27, "weighted sum", { class: "remark" }),
    ),
  ];
}
