// @ts-check
// What a vector means: its nearest words, or nearest words in their sentences, with a small map.
import { fixed, html, svg, textWidth } from "../common/base.js";

/**
 * @typedef {{word?: string, before?: string, after?: string, source?: string, cosine: number}} Row
 * @typedef {{rows: Row[], points: number[][]}} Neighbours the first point is the vector itself
 * @typedef {{name: string, turn: number, label: string, unread: string | false}} State
 * @typedef {{origin: string, states: Record<string, Neighbours[]>}} Meanings
 */

const FONT = 12;
const LINE = 13;
const MARGIN = 9;

/**
 * Moves each label up or down to the nearest place that is free of labels and of dots.
 * @param {{x: number, cy: number, left: number, right: number, y: number}[]} labels
 * @param {number} height
 */
function spread(labels, height) {
  for (const [i, own] of labels.entries()) {
    /** @type {(y: number) => boolean} */
    const isFree = (y) =>
      y >= LINE / 2 &&
      y <= height - LINE / 2 &&
      labels.every((o) => o.x < own.left - 3 || own.right + 3 < o.x || Math.abs(o.cy - y) >= LINE / 2 + 2) &&
      labels.slice(0, i).every((o) => o.right < own.left || own.right < o.left || Math.abs(o.y - y) >= LINE);
    const places = Array.from({ length: height }, (_, n) => own.y + (n % 2 ? -1 : 1) * n);
    own.y = places.find(isFree) ?? own.y;
  }
}

/**
 * Both axes have one scale, so that distances can be compared.
 * @param {number[][]} points
 * @param {string[]} names
 * @param {number[]} size
 * @param {HTMLElement} root
 */
function mapOf(points, names, [width, height], root) {
  const ranges = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, span: Math.max(1e-3, high - low) };
  });
  const scale = Math.min((width - 2 * MARGIN) / ranges[0].span, (height - 2 * MARGIN) / ranges[1].span);
  const marks = points.map(([across, down], i) => {
    const x = width / 2 + scale * (across - ranges[0].middle);
    const y = height / 2 + scale * (down - ranges[1].middle);
    const long = textWidth(names[i], FONT, root) + 2;
    const left = x + 6 + long > width ? Math.max(0, x - 6 - long) : x + 6;
    return { x, cy: y, y, left, right: left + long };
  });
  spread(marks, height);
  return svg(
    "svg",
    { class: "map", width, height, "font-size": FONT, role: "img", "aria-label": "A map of the neighbours" },
    marks.map(({ x, cy, y, left, right }, i) =>
      svg(
        "g",
        { class: i ? "near" : "own" },
        Math.abs(y - cy) > 4 && svg("line", { x1: x, y1: cy, x2: left > x ? left : right, y2: y }),
        svg("circle", { cx: x, cy, r: i ? 3 : 4.5 }),
        svg("text", { x: left, y }, names[i]),
      ),
    ),
  );
}

/** @param {string} text */
const note = (text) => html("p", { class: "muted" }, text);

/**
 * The words whose embeddings are nearest to that of the token `label`.
 * @param {Neighbours} neighbours
 * @param {string} label
 * @param {HTMLElement} root
 */
export function nearestWords({ rows, points }, label, root) {
  if (!rows.length) return note("This vocabulary has no other whole word to compare with.");
  const names = [label, ...rows.map(({ word }) => word ?? "")];
  const list = rows.map(({ word, cosine }) => html("li", {}, html("b", {}, word), fixed(cosine)));
  return [
    html("p", {}, `The words whose embeddings point most nearly the same way as that of “${label}”:`),
    html("div", { class: "words" }, html("ol", {}, list), mapOf(points, names, [200, 180], root)),
    note(
      "Each number is a cosine: 1 is the same direction, and 0 is no relation. The flat map is only rough.",
    ),
  ];
}

/**
 * @param {Row} row
 * @param {State["unread"]} unread
 */
function sentence({ before, word, after, source, cosine }, unread) {
  /** @type {(text: string | undefined, side: string) => Element} */
  const half = (text, side) => html("span", { class: unread === side && "unread" }, text);
  return html(
    "li",
    {},
    html(
      "div",
      {},
      html("span", {}, half(before, "before"), word && html("mark", {}, word), half(after, "after")),
      fixed(cosine, 3),
    ),
    source && html("small", { class: "muted" }, source),
  );
}

/**
 * The tokens of other sentences at which the same layer was in the nearest state.
 * @param {Meanings} meanings
 * @param {State} state
 * @param {HTMLElement} root
 */
export function nearestStates({ origin, states }, { name, turn, label, unread }, root) {
  if (!states[name]?.[turn].rows.length) return note(origin);
  const { rows, points } = states[name][turn];
  const names = [label, ...rows.map(({ word }, i) => `${i + 1} ${word ?? ""}`)];
  const faint = unread ? " Faint words had not been read yet." : "";
  return [
    html(
      "ol",
      { class: "sentences" },
      rows.map((row) => sentence(row, unread)),
    ),
    html(
      "div",
      { class: "words" },
      note(`The nearest states in other sentences, with their cosines.${faint} ${origin}`),
      mapOf(points, names, [150, 112], root),
    ),
  ];
}
