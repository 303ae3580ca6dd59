// @ts-check
// What the lecture's drawings are made of. Their unit is a 1600th of the stage's width.
import { svg, textWidth } from "../common/base.js";

export const [LARGE, SMALL, CHIP_HEIGHT, CELL] = [27, 22, 44, 52];

/** @typedef {{width: number, height: number, nodes: unknown[]}} Drawing */
/** @typedef {{text: string, note?: string, tone?: string}} Chip A token in a box, with a note under it. */

/** @type {Element} */
let fontHolder;

/** @param {Element} element The element whose font the drawings will have. */
export function measureIn(element) {
  fontHolder = element;
}

/**
 * @param {string | undefined} text
 * @param {number} size
 * @returns {number}
 */
export function measure(text, size = LARGE) {
  return text ? textWidth(text, size, fontHolder) : 0;
}

/**
 * Text whose middle is at the height `y`.
 * @param {string | undefined} text
 * @param {number} x
 * @param {number} y
 * @param {{size?: number, anchor?: string, tone?: string, turn?: number}} options
 */
export function label(text, x, y, { size = LARGE, anchor = "middle", tone = "", turn = 0 } = {}) {
  const transform = `translate(${x} ${y}) rotate(${turn})`;
  const placing = { transform, "font-size": size, "text-anchor": anchor, dy: "0.34em" };
  return text && svg("text", { ...placing, class: tone }, text);
}

/**
 * @param {string} text
 * @param {number} width
 * @param {number} size
 */
export function wrap(text, width, size = LARGE) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const last = lines[lines.length - 1];
    if (last && measure(`${last} ${word}`, size) > width) lines.push(word);
    else lines[lines.length - 1] = last ? `${last} ${word}` : word;
  }
  return lines;
}

/** @param {Chip | null | undefined} token */
export function chipWidth(token) {
  return Math.max(CHIP_HEIGHT, measure(token?.text) + 22, measure(token?.note, SMALL));
}

/**
 * @param {Chip} token
 * @param {number} x Its centre.
 * @param {number} y
 * @param {number} width
 */
export function chip({ text, note, tone = "" }, x, y, width = chipWidth({ text })) {
  const box = { x: x - width / 2, y: y - CHIP_HEIGHT / 2, width, height: CHIP_HEIGHT, rx: 8 };
  const under = label(note, x, y + CHIP_HEIGHT - 10, { size: SMALL, tone: "aside" });
  return svg("g", { class: `chip ${tone}` }, svg("rect", box), label(text, x, y), under);
}

/**
 * A vector as a grid of colours. Their strength is the square root of a number's share of the largest.
 * @param {number[]} values
 * @param {number} x Its top left corner.
 * @param {number} y
 * @param {number} columns
 * @param {number} side
 */
export function swatch(values, x, y, columns = 4, side = CELL / 4) {
  const largest = Math.max(1e-9, ...values.map(Math.abs));
  const squares = values.map((value, i) =>
    svg("rect", {
      x: x + (i % columns) * side,
      y: y + Math.floor(i / columns) * side,
      width: side,
      height: side,
      class: value < 0 ? "negative" : "positive",
      opacity: Math.sqrt(Math.abs(value) / largest),
    }),
  );
  const height = Math.ceil(values.length / columns) * side;
  return svg("g", {}, squares, svg("rect", { x, y, width: columns * side, height, class: "outline" }));
}

/**
 * A line through the points, with a head at the last.
 * @param {number[][]} points
 * @param {string} tone
 */
export function arrow(points, tone = "") {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  const head = svg("path", { d: "M-9 -6L0 0L-9 6", transform: `translate(${x} ${y}) rotate(${angle})` });
  return svg("g", { class: `arrow ${tone}` }, svg("polyline", { points: points.join(" ") }), head);
}

/**
 * The centres of columns that stand side by side, and the right edge of the last.
 * @param {number[]} widths
 * @param {number} left
 * @param {number} gap
 */
export function lineUp(widths, left, gap) {
  let right = left - gap;
  const centres = widths.map((width) => {
    right += gap + width;
    return right - width / 2;
  });
  return { centres, right };
}
