// A heatmap that keeps its size while its rows change: source along the top, output down the side.
import { fixed, svg, textWidth } from "../common/base.js";

const GRID_HEIGHT = 250;
const LONGEST_LABEL = 14;
const SMALLEST_ROW = 11;

function shortened(label) {
  const characters = [...label];
  return characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…` : label;
}

// One frame for all pictures of a sentence, so that nothing jumps as the slider moves.
export function heatmapFrame(pictures, room, root) {
  const widest = (labels) => Math.max(...labels.map((label) => textWidth(shortened(label), 13, root)));
  const columns = pictures[0].source.length;
  const left = 10 + widest(pictures.flatMap((picture) => picture.target));
  const slant = 0.72 * widest(pictures[0].source);
  const cell = Math.max(SMALLEST_ROW, Math.min(44, (room - left - slant / 2) / columns));
  const rows = Math.max(...pictures.map((picture) => picture.target.length));
  const height = Math.max(GRID_HEIGHT, rows * SMALLEST_ROW);
  const upright = cell < 17;
  const top = 40 + (upright ? slant / 0.72 : slant);
  return { left, top, cell, upright, height, width: left + cell * columns + slant / 2 };
}

export function heatmapGroup({ source, target, weights }, frame, title, kind) {
  const { left, top, cell, upright } = frame;
  const row = Math.min(44, frame.height / target.length);
  const cells = weights.map((line, t) => line.map((weight, i) => svg("rect", {
    x: left + i * cell, y: top + t * row, width: cell - 1, height: row - 1,
    "fill-opacity": 0.05 + 0.95 * weight,
  }, svg("title", {}, `${target[t]} and ${source[i]}: ${fixed(weight, 3)}`))));
  const columnLabels = source.map((label, i) => svg("text", {
    transform: `translate(${left + (i + 0.5) * cell},${top - 7}) rotate(${upright ? -90 : -45})`,
    "font-size": Math.min(13, cell),
  }, shortened(label)));
  const rowLabels = target.map((label, t) => svg("text", {
    x: left - 7, y: top + (t + 0.5) * row, "text-anchor": "end", "font-size": Math.min(13, row),
  }, shortened(label)));
  const heading = svg("text", { x: left, y: 12, class: "heading" }, title);
  return svg("g", { class: kind }, heading, cells, columnLabels, rowLabels);
}
