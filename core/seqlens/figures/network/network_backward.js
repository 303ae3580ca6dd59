// The backward pass: how much of one output's gradient reaches each cell.
import { svg } from "../common/base.js";
import { CELL_HEIGHT } from "./network_layout.js";
import { cellWidth } from "./network_parts.js";
import { label } from "./network_shapes.js";

const DECADES = 4;
const BAR = 104;
const HOP_MILLISECONDS = 170;

// A share of the gradient at the output's own cell, from 0 to 1 on a log scale.
function strength(share) {
  return Math.max(0, Math.min(1, 1 + Math.log10(share) / DECADES));
}

export function percent(share) {
  if (share >= 0.01) return `${Math.round(100 * share)}%`;
  return share >= 0.00005 ? `${(100 * share).toPrecision(1)}%` : "≈0";
}

export function shareOf(data, t, cell) {
  return cell.gradients[t] / data.steps[t].cells.at(-1).gradients[t] || 0;
}

// Together, the cells of the top layer at source position i.
function shareAt(data, t, i) {
  return Math.hypot(...data.encoder.at(-1).map((row) => shareOf(data, t, row[i])));
}

function arriving(hops, ...children) {
  return svg("g", { class: "arriving", style: `animation-delay: ${hops * HOP_MILLISECONDS}ms` }, children);
}

// The cell's glow, and the band by which the gradient goes on to the cell before it.
function glow(x, y, width, share, onward) {
  const area = { x: x - width / 2, y: y - CELL_HEIGHT / 2, width, height: CELL_HEIGHT, rx: 5 };
  return [
    svg("rect", { ...area, class: "glow", "fill-opacity": 0.75 * strength(share) ** 2 }),
    onward &&
      svg("path", {
        class: "flow",
        d: `M${x + (Math.sign(onward - x) * width) / 2} ${y}H${onward}`,
        "stroke-width": 14 * strength(share) ** 2,
      }),
  ];
}

function bars(data, layout, t, hops) {
  const foot = layout.y.top - CELL_HEIGHT / 2 - 6;
  return data.source.map((_, i) => {
    const [x, share] = [layout.encoderX(i), shareAt(data, t, i)];
    const height = Math.max(1, BAR * strength(share));
    const isLabelled = layout.encoder >= 40 || i % 2 === 0;
    return arriving(
      hops(i),
      svg("rect", { class: "reach", x: x - 7, y: foot - height, width: 14, height }),
      isLabelled && label(x, foot - height - 9, percent(share), { class: "index halo" }),
    );
  });
}

function jumps(data, layout, t) {
  const [from, own] = [layout.decoderX(t), data.steps[t].cells.at(-1).gradients[t]];
  return data.attendedGradients.map((norms, i) => {
    const [x, top] = [layout.encoderX(i), layout.y.top - CELL_HEIGHT / 2];
    const d = `M${from - 14} ${layout.y.readout}C${layout.contextX} -10 ${x} -30 ${x} ${top}`;
    const width = 10 * Math.min(1, norms[t] / own);
    return width > 0.1 && svg("path", { class: "flow jump", d, "stroke-width": Math.max(0.7, width) });
  });
}

export function backwardParts(data, layout, t) {
  const count = data.source.length;
  const hasAttention = data.attention !== "none";
  const hops = (i) => (hasAttention ? 2 : Math.min(t + 1 + count - i, 24));
  const [wide, narrow] = [cellWidth(layout.decoder), cellWidth(layout.encoder)];
  const decoder = layout.steps
    .filter((step) => step <= t)
    .map((step) => {
      const onward = step > layout.first ? layout.decoderX(step - 1) + wide / 2 : layout.contextX + 22;
      const glows = data.steps[step].cells.map((cell, layer) =>
        glow(layout.decoderX(step), layout.decoderY(layer), wide, shareOf(data, t, cell), onward),
      );
      return arriving(t - step, glows);
    });
  const encoder = data.encoder.map((rows, layer) =>
    rows.map((row, direction) =>
      row.map((cell, i) => {
        const next = i + (direction ? 1 : -1);
        const onward = next in row && layout.encoderX(next) + ((i - next) * narrow) / 2;
        const y = layout.encoderY(layer, direction);
        return arriving(hops(i), glow(layout.encoderX(i), y, narrow, shareOf(data, t, cell), onward));
      }),
    ),
  );
  const start = svg("path", {
    class: "flow",
    d: `M${layout.decoderX(t)} ${layout.y.output + 12}V${layout.y.top - 16}`,
    "stroke-width": 10,
  });
  const name = label(0, layout.y.score, "gradient", { class: "muted name" });
  const parts = [start, decoder, hasAttention && arriving(1, jumps(data, layout, t)), encoder];
  return svg("g", { class: "backward" }, name, parts, bars(data, layout, t, hops));
}

export function backwardCaption(data, t) {
  const [first, last] = [0, data.source.length - 1].map(
    (i) => `${percent(shareAt(data, t, i))} at “${data.source[i]}”`,
  );
  const way = data.attention === "none" ? "cell by cell" : "cell by cell and, in one jump, along attention";
  return `The gradient of −log p(“${data.steps[t].wanted}”) flows back ${way}. Against its size at s${t + 1}, it is ${last} and ${first}. Bars are on a log scale.`;
}
