// Attention as lines between the two sentences: the stronger the weight, the heavier the line.
import { fixed, svg, textWidth } from "../common/base.js";
import { announceStep, covers, currentStep, onStep } from "./current_step.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const FAINTEST = 0.02;

function lineLayout(root, { source, target }) {
  const rows = Math.max(source.length, target.length);
  const font = rows > 20 ? 13 : 16;
  const height = rows * Math.max(18, Math.min(44, 370 / rows));
  const width = Math.max(320, root.clientWidth);
  const room = (labels) => Math.min(width / 3, 14 + Math.max(...labels.map((l) => textWidth(l, font, root))));
  const y = (count) => (i) => ((i + 0.5) * height) / count;
  const right = width - 8 - room(target.map((word) => word.text));
  return { font, width, height, left: room(source), right, sourceY: y(source.length), targetY: y(target.length) };
}

function wordLines({ source, weights }, layout, word, t) {
  const { left, right, sourceY, targetY } = layout;
  const middle = (left + right) / 2;
  const curves = weights[t].map((weight, i) => weight >= FAINTEST && svg("path", {
    d: `M${left},${sourceY(i)} C${middle},${sourceY(i)} ${middle},${targetY(t)} ${right},${targetY(t)}`,
    "stroke-width": 1 + 6 * weight,
    "stroke-opacity": 0.1 + 0.8 * weight,
  }, svg("title", {}, `${word.text} looks at ${source[i]}: ${fixed(weight, 3)}`)));
  const label = svg("text", { x: right + 8, y: targetY(t) }, word.text);
  return svg("g", { class: "word-lines", onclick: () => announceStep(word.start) }, curves, label);
}

export function render(root, data) {
  const layout = lineLayout(root, data);
  const groups = data.target.map((word, t) => wordLines(data, layout, word, t));
  const labels = data.source.map((label, i) =>
    svg("text", { x: layout.left - 8, y: layout.sourceY(i), "text-anchor": "end" }, label));
  const picture = svg("svg", {
    class: "lines",
    viewBox: `0 0 ${layout.width} ${layout.height}`,
    "font-size": layout.font,
    role: "img",
    "aria-label": "Lines from each translated word to the source words that it attended to",
  }, labels, groups);
  root.append(picture, downloadBar("attention-lines", () => pictureOf(picture), { csv: () => data.csv }));
  const mark = (step) => groups.forEach((group, t) => group.classList.toggle("current", covers(data.target[t], step)));
  mark(currentStep());
  return onStep(mark);
}
