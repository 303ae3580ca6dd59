// @ts-check
// The lecture's charts: curves, a heatmap and a map of words.
import { svg } from "../common/base.js";
import { label, measure, SMALL } from "./deck_shapes.js";

/** @import {Drawing} from "./deck_shapes.js" */
/** @typedef {{name: string, tone: string, heights: (number | null)[]}} Curve Heights run from 0 to 1. */
/** @typedef {{text: string, height: number}} Tick */
/** @typedef {{text: string, x: number, y: number, tone: string, heading: boolean}} Place */

const ASIDE = { size: SMALL, tone: "aside" };

/** @param {string[]} texts */
function widest(texts) {
  return Math.max(...texts.map((text) => measure(text, SMALL)));
}

/**
 * @param {{across: string, up: string, labels: string[], ticks: Tick[], curves: Curve[]}} panel
 * @returns {Drawing}
 */
export function curves({ across, up, labels, ticks, curves }) {
  const [left, top, height, width] = [widest(ticks.map((tick) => tick.text)) + 16, 52, 270, 1250];
  const step = width / labels.length;
  const isTurned = widest(labels) > step - 8;
  /** @type {(i: number, share: number) => number[]} */
  const at = (i, share) => [left + (i + 0.5) * step, top + (1 - share) * height];
  const grid = ticks.map(({ text, height: share }) => [
    svg("path", { d: `M${left} ${at(0, share)[1]}h${width}`, class: "outline" }),
    label(text, left - 10, at(0, share)[1], { ...ASIDE, anchor: "end" }),
  ]);
  const turned = isTurned ? { turn: -40, anchor: "end" } : {};
  const names = labels.map((text, i) =>
    label(text, at(i, 0)[0], top + height + 22, { size: SMALL, ...turned }),
  );
  let edge = left + width;
  const lines = curves.map(({ name, tone, heights }) => {
    const points = heights.flatMap((share, i) => (share === null ? [] : [at(i, share)]));
    const key = label(`● ${name}`, edge, 16, { anchor: "end", tone: `inked ${tone}` });
    edge -= measure(`● ${name}`) + 40;
    const dots = points.map(([cx, cy]) => svg("circle", { cx, cy, r: 8, class: `bar ${tone}` }));
    return [svg("polyline", { points: points.join(" "), class: `curve ${tone}` }), dots, key];
  });
  const bottom = top + height + (isTurned ? 0.66 * widest(labels) + 46 : 58);
  const titles = [
    label(up, 0, 16, { ...ASIDE, anchor: "start" }),
    label(across, left + width / 2, bottom, ASIDE),
  ];
  return { width: left + width, height: bottom + 14, nodes: [grid, names, lines, titles] };
}

/**
 * Weights from 0 to 1. Rows beyond those of `weights` are still empty.
 * @param {{title?: string, note?: string, columns: string[], rows: string[], weights: number[][]}} panel
 * @returns {Drawing}
 */
export function heatmap({ title, note, columns, rows, weights }) {
  const [side, left] = [27, widest(rows) + 10];
  const top = (title ? 36 : 0) + 0.8 * widest(columns) + 18;
  const [wide, tall] = [columns.length * side, rows.length * side];
  const squares = weights.map((row, t) => [
    label(rows[t], left - 10, top + (t + 0.5) * side, { size: SMALL, anchor: "end" }),
    row.map((opacity, i) =>
      svg("rect", {
        x: left + i * side,
        y: top + t * side,
        width: side,
        height: side,
        opacity,
        class: "positive",
      }),
    ),
  ]);
  const names = columns.map((text, i) =>
    label(text, left + (i + 0.4) * side, top - 10, { size: SMALL, anchor: "start", turn: -52 }),
  );
  const width = Math.max(left + wide + 36, measure(title) * 1.1);
  const nodes = [
    [label(title, width / 2, 16, { tone: "heading" }), names, squares],
    svg("rect", { x: left, y: top, width: wide, height: tall, class: "outline" }),
    label(note, left + wide / 2, top + tall + 24, { tone: "heading" }),
  ];
  return { width, height: top + tall + (note ? 42 : 2), nodes };
}

/**
 * Words as dots, at coordinates from 0 to 1. A name that would cover another moves, and keeps a line to its dot.
 * @param {{places: Place[]}} panel
 * @returns {Drawing}
 */
export function map({ places }) {
  const [width, height, line] = [720, 400, 25];
  const dots = places.map(({ x, y }) => [16 + x * (width - 190), 50 + y * (height - 100)]);
  const taken = dots.map(([x, y]) => ({ x: x - 8, y, wide: 8 }));
  const nodes = places.map(({ text, tone, heading }, i) => {
    const [[cx, cy], wide] = [dots[i], measure(text, SMALL)];
    const x = cx + 30;
    /** @param {number} y */
    const isFree = (y) =>
      Math.abs(y - height / 2) < height / 2 - 12 &&
      taken.every(
        (other) => Math.abs(other.y - y) >= line || other.x > x + wide + 8 || x > other.x + other.wide + 8,
      );
    const tries = Array.from({ length: 60 }, (_, n) => cy + (-1) ** n * Math.ceil(n / 2) * 9);
    const y = tries.find(isFree) ?? cy;
    taken.push({ x, y, wide });
    return [
      svg("path", { d: `M${cx} ${cy}L${x - 3} ${y}`, class: "outline" }),
      svg("circle", { cx, cy, r: heading ? 9 : 6, class: `bar ${tone}` }),
      label(text, x, y, { size: SMALL, anchor: "start", tone: heading ? "heading haloed" : "haloed" }),
    ];
  });
  return { width, height, nodes: [svg("rect", { width, height, rx: 10, class: "outline" }), nodes] };
}
