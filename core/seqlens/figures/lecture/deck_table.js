// @ts-check
// The lecture's drawings that are lists: a table of tokens, bars, whole vectors and lines of text.
import { svg } from "../common/base.js";
import {
  CELL,
  CHIP_HEIGHT,
  chip,
  chipWidth,
  label,
  lineUp,
  measure,
  SMALL,
  swatch,
  wrap,
} from "./deck_shapes.js";

/** @import {Chip, Drawing} from "./deck_shapes.js" */
/** @typedef {Chip & {span?: number, values?: number[], bar?: number, ghost?: number}} Cell */
/** @typedef {{label: string, cells: (Cell | null)[]}} Row */
/** @typedef {{label: string, note?: string, tone?: string}} Entry */

const [GAP, BAR, LINE] = [14, 96, 33];

/** @param {Row} row */
function rowHeight({ cells }) {
  if (cells.some((cell) => cell?.bar !== undefined)) return BAR + 30;
  if (cells.some((cell) => cell?.values)) return CELL;
  return CHIP_HEIGHT + (cells.some((cell) => cell?.note) ? 28 : 0);
}

/**
 * Each cell with the first column that it covers, and the one after its last.
 * @param {Row} row
 */
function placed({ cells }) {
  let stop = 0;
  return cells.map((cell) => {
    const start = stop;
    stop += cell?.span ?? 1;
    return { cell, start, stop };
  });
}

/**
 * @param {Cell} cell
 * @param {number} x
 * @param {number} top
 * @param {number} width
 */
function drawCell(cell, x, top, width) {
  if (cell.values) return swatch(cell.values, x - CELL / 2, top);
  if (cell.bar === undefined) return chip(cell, x, top + CHIP_HEIGHT / 2, width);
  const base = top + BAR + 30;
  /** @type {(share: number, kind: string) => unknown} */
  const column = (share, kind) =>
    svg("rect", { x: x - 20, y: base - share * BAR - 1, width: 40, height: share * BAR + 1, class: kind });
  const highest = base - Math.max(cell.bar, cell.ghost ?? 0) * BAR;
  return [
    column(cell.bar, `bar ${cell.tone}`),
    cell.ghost !== undefined && column(cell.ghost, "ghost"),
    label(cell.text, x, highest - 16, { size: SMALL }),
  ];
}

/**
 * @param {{rows: Row[]}} panel
 * @returns {Drawing}
 */
export function table({ rows }) {
  /** @type {number[]} */
  const widths = [];
  for (const { cell, start, stop } of rows.flatMap(placed)) {
    const share = Math.max(CELL, chipWidth(cell) / (stop - start));
    for (let i = start; i < stop; i++) widths[i] = Math.max(widths[i] ?? 0, share);
  }
  const left = Math.max(...rows.map((row) => measure(row.label, SMALL))) + 20;
  const { centres, right } = lineUp(widths, left, GAP);
  let bottom = -GAP;
  const nodes = rows.map((row) => {
    const [top, height] = [bottom + GAP, rowHeight(row)];
    bottom = top + height;
    const cells = placed(row).map(({ cell, start, stop }) => {
      const [from, to] = [centres[start] - widths[start] / 2, centres[stop - 1] + widths[stop - 1] / 2];
      return cell && drawCell(cell, (from + to) / 2, top, to - from);
    });
    const middle = height > BAR ? bottom - 20 : top + CHIP_HEIGHT / 2;
    return [label(row.label, left - 20, middle, { size: SMALL, anchor: "end", tone: "aside" }), cells];
  });
  return { width: right, height: bottom, nodes };
}

/**
 * Entries one under another, each with its words on the left and a picture on the right.
 * @template {Entry} E
 * @param {{title?: string, rows: E[]}} panel
 * @param {{width: number, height: number, room: number}} size The pictures', and the room for words.
 * @param {(entry: E, x: number, y: number) => unknown} picture
 * @returns {Drawing}
 */
function listing({ title, rows }, size, picture) {
  const texts = rows.map((row) => [
    ...wrap(row.label, size.room).map((text) => ({ text, size: undefined, tone: "" })),
    ...(row.note ? wrap(row.note, size.room, SMALL) : []).map((text) => ({
      text,
      size: SMALL,
      tone: "aside",
    })),
  ]);
  const left = Math.max(...texts.flat().map((line) => measure(line.text, line.size))) + 20;
  let bottom = title ? LINE : -GAP;
  const nodes = rows.map((row, i) => {
    const height = Math.max(size.height, texts[i].length * (LINE - 4));
    const middle = bottom + GAP + height / 2;
    bottom += GAP + height;
    const words = texts[i].map((line, n) => {
      const y = middle + (n - (texts[i].length - 1) / 2) * (LINE - 4);
      return label(line.text, left - 20, y, { ...line, anchor: "end" });
    });
    return [words, picture(row, left, middle)];
  });
  const width = Math.max(left + size.width, measure(title) * 1.1);
  return { width, height: bottom, nodes: [label(title, width / 2, 16, { tone: "heading" }), nodes] };
}

/**
 * @param {{title?: string, length: number, room: number, rows: (Entry & {bar: number, text: string})[]}} panel
 * @returns {Drawing}
 */
export function bars(panel) {
  const width = panel.length + 12 + Math.max(...panel.rows.map((row) => measure(row.text)));
  return listing(panel, { width, height: 32, room: panel.room }, ({ bar, text, tone }, x, y) => [
    svg("rect", { x, y: y - 16, width: bar * panel.length + 1, height: 32, class: `bar ${tone}` }),
    label(text, x + bar * panel.length + 12, y, { anchor: "start" }),
  ]);
}

/**
 * Every number of some vectors. One without values is still to be guessed.
 * @param {{columns: number, side: number, rows: (Entry & {values: number[] | null})[]}} panel
 * @returns {Drawing}
 */
export function vectors(panel) {
  const { columns, side, rows } = panel;
  const height = Math.ceil((rows[0].values?.length ?? 0) / columns) * side;
  return listing(panel, { width: columns * side, height, room: 780 }, ({ values }, x, y) =>
    values
      ? swatch(values, x, y - height / 2, columns, side)
      : chip({ text: "?", tone: "asked" }, x + CHIP_HEIGHT / 2, y),
  );
}

/**
 * @param {{text: string, tone?: string}} panel
 * @returns {Drawing}
 */
export function text({ text, tone }) {
  const lines = wrap(text, 1450);
  const width = Math.max(...lines.map((line) => measure(line)));
  const nodes = lines.map((line, i) => label(line, width / 2, (i + 0.5) * LINE, { tone }));
  return { width, height: lines.length * LINE, nodes };
}
