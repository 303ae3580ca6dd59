// A small attention heatmap, quick enough to redraw on a click. Weights are in thousandths.
import { svg, textWidth } from "../common/base.js";

const HEATMAP_LABEL_LENGTH = 14;

export function smallHeatmap({ source, target, weights }, themed, cell = 20) {
  const size = Math.min(13, Math.max(12, cell - 1));
  const short = (label) => (label.length > HEATMAP_LABEL_LENGTH ? `${label.slice(0, HEATMAP_LABEL_LENGTH - 1)}…` : label);
  const longest = (labels) => Math.max(...labels.map((label) => textWidth(short(label), size, themed)));
  const [left, top] = [longest(target) + 8, 0.87 * longest(source) + 12];
  const width = Math.ceil(left + cell * source.length + textWidth(short(source.at(-1)), size, themed) / 2 + 2);
  const height = Math.ceil(top + cell * target.length);
  const columnLabel = (label, i) =>
    svg("text", { transform: `translate(${left + (i + 0.6) * cell} ${top - 4}) rotate(-60)` }, short(label));
  const rowLabel = (label, t) =>
    svg("text", { x: left - 5, y: top + (t + 0.5) * cell + size / 3, "text-anchor": "end" }, short(label));
  const square = (weight, t, i) =>
    svg("rect", {
      x: left + i * cell, y: top + t * cell, width: cell - 1, height: cell - 1,
      "fill-opacity": (0.05 + 0.00095 * weight).toFixed(3),
    }, svg("title", {}, `${target[t]} looks at ${source[i]}: ${(weight / 1000).toFixed(3)}`));
  return svg("svg", {
    class: "heatmap", width, height, viewBox: `0 0 ${width} ${height}`, "font-size": size,
    role: "img", "aria-label": "Attention: the source along the top, the translation down the side",
  },
    svg("g", { class: "source" }, source.map(columnLabel)),
    svg("g", { class: "target" }, target.map(rowLabel)),
    svg("g", { style: "fill: var(--blue)" }, weights.map((row, t) => row.map((weight, i) => square(weight, t, i)))));
}
