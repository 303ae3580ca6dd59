// @ts-check
// The lecture's drawings of a network and of a search.
import { svg } from "../common/base.js";
import {
  arrow,
  CELL,
  CHIP_HEIGHT,
  chip,
  chipWidth,
  label,
  lineUp,
  measure,
  SMALL,
  swatch,
} from "./deck_shapes.js";

/** @import {Chip, Drawing} from "./deck_shapes.js" */
/** @typedef {{token: Chip, values: number[], fed?: Chip, hidden?: string}} Unit A cell and its token. */
/** @typedef {{label: string, units: Unit[], chain?: "one way" | "both ways"}} Tier */
/** @typedef {{from: number, to: number, weight: number, text?: string, tone?: string}} Link */
/** @typedef {Chip & {parent: number}} Node */

const [UPPER, LOWER, HALF] = [96, 290, CELL / 2];

/**
 * @param {Tier} tier
 * @param {number} left
 * @param {number} gap
 */
function columnsOf({ units }, left, gap) {
  const widths = units.map(({ token, fed }) => Math.max(CELL + 8, chipWidth(token), chipWidth(fed)));
  return { widths, ...lineUp(widths, left, gap) };
}

/**
 * The cells that have been computed, and the states that they pass along.
 * @param {Tier} tier
 * @param {number[]} centres
 * @param {number} y
 */
function cells({ units, chain }, centres, y) {
  return units.map(({ values, hidden }, i) => {
    const [from, to] = [centres[i - 1] + HALF + 3, centres[i] - HALF - 3];
    /** @type {(a: number, b: number, shift: number) => unknown} */
    const across = (a, b, shift) => arrow([a, b].map((x) => [x, y + shift]));
    const passed = () =>
      chain === "both ways" ? [across(from, to, -8), across(to, from, 8)] : across(from, to, 0);
    const outline = { x: centres[i] - HALF, y: y - HALF, width: CELL, height: CELL, class: "outline" };
    return [i > 0 && chain && passed(), hidden ? svg("rect", outline) : swatch(values, outline.x, outline.y)];
  });
}

/**
 * What a cell of the lower tier is fed and what it writes. The loop joins one's output to the next's input.
 * @param {Unit} unit
 * @param {number} x
 * @param {number[] | null} loop Where the last output's right edge is, and the lane beside it.
 * @param {boolean} writes If not, the token is what the cell's vector is made from.
 */
function inputAndOutput({ token, fed, hidden }, x, loop, writes) {
  const [above, below] = [LOWER - 72, LOWER + 72];
  const [cell, chipTop] = [LOWER + HALF, below - CHIP_HEIGHT / 2];
  const input = fed && hidden !== "all" ? fed : null;
  /** @type {(from: number, to: number) => unknown} */
  const down = (from, to) => arrow([from, to].map((y) => [x, y]));
  const route = loop &&
    input &&
    input.tone !== "asked" && [loop[0], loop[1], loop[1], x - chipWidth(input) / 2];
  return [
    input && [chip(input, x, above), down(above + CHIP_HEIGHT / 2, LOWER - HALF - 2)],
    route &&
      arrow(
        route.map((at, i) => [at, i < 2 ? below : above]),
        "loop",
      ),
    !hidden && [writes ? down(cell, chipTop - 2) : down(chipTop, cell + 2), chip(token, x, below)],
  ];
}

/**
 * Two tiers of cells. A context vector joins them, or else links whose width is a weight of attention.
 * @param {{upper: Tier, lower: Tier, links: Link[], context?: {label: string, values: number[]}}} panel
 * @returns {Drawing}
 */
export function network({ upper, lower, links, context }) {
  const left = Math.max(measure(upper.label, SMALL), measure(lower.label, SMALL)) + 24;
  const top = columnsOf(upper, left, 14);
  const bottom = columnsOf(lower, left + (context ? 100 : 0), context ? 40 : 14);
  const lines = links.map(({ from, to, weight, text, tone }) => {
    const [start, end, middle] = [bottom.centres[from], top.centres[to], (UPPER + LOWER) / 2];
    const d = `M${start} ${LOWER - HALF}C${start} ${middle} ${end} ${middle} ${end} ${UPPER + HALF}`;
    const line = svg("path", { d, class: `link ${tone}`, "stroke-width": 24 * weight });
    return [line, label(text, end, UPPER + HALF + 20, { size: SMALL, tone: "haloed" })];
  });
  const read = upper.units.map(({ token }, i) => [
    chip(token, top.centres[i], CHIP_HEIGHT / 2),
    arrow([CHIP_HEIGHT, UPPER - HALF - 2].map((y) => [top.centres[i], y])),
  ]);
  const written = lower.units.map((unit, t) => {
    const [last, before] = [bottom.centres[t - 1], lower.units[t - 1]?.token];
    const loop = before && [
      last + chipWidth({ text: before.text }) / 2,
      last + bottom.widths[t - 1] / 2 + 14,
    ];
    return inputAndOutput(unit, bottom.centres[t], loop, Boolean(lower.chain));
  });
  const aside = { size: SMALL, anchor: "end", tone: "aside" };
  const nodes = [
    [label(upper.label, left - 24, UPPER, aside), label(lower.label, left - 24, LOWER, aside)],
    [cells(upper, top.centres, UPPER), cells(lower, bottom.centres, LOWER), lines, read, written],
    context && handOver(context, top.centres[top.centres.length - 1], left + HALF, bottom.centres[0]),
  ];
  return { width: Math.max(top.right, bottom.right), height: LOWER + 126, nodes };
}

/**
 * The context vector, on its way from the encoder's last cell to the decoder's first.
 * @param {{label: string, values: number[]}} context
 * @param {number} from
 * @param {number} x
 * @param {number} to
 */
function handOver(context, from, x, to) {
  const heights = [UPPER + HALF, 160, 160, LOWER - HALF - 2];
  const route = heights.map((y, i) => [i < 2 ? from : x, y]);
  return [
    arrow(route, "strong"),
    swatch(context.values, x - HALF, LOWER - HALF),
    label(context.label, x, LOWER + HALF + 18, { size: SMALL }),
    arrow([x + HALF + 3, to - HALF - 3].map((at) => [at, LOWER])),
  ];
}

/**
 * A search: a column for each step, with the best candidate on top. Only `shown` steps are drawn.
 * @param {{steps: Node[][], shown: number}} panel
 * @returns {Drawing}
 */
export function tree({ steps, shown }) {
  const widths = steps.map((step) => Math.max(...step.map(chipWidth)));
  const { centres, right } = lineUp(widths, 2, 34);
  /** @param {number} rank */
  const height = (rank) => CHIP_HEIGHT / 2 + 2 + rank * 72;
  const nodes = steps.slice(0, shown).map((step, t) =>
    step.map((node, rank) => {
      const [from, to] = [centres[t - 1] + widths[t - 1] / 2, centres[t] - widths[t] / 2];
      const [start, end, middle] = [height(node.parent), height(rank), (from + to) / 2];
      const d = `M${from} ${start}C${middle} ${start} ${middle} ${end} ${to} ${end}`;
      const edge = t > 0 && svg("path", { d, class: `edge ${node.tone === "good" ? "good" : ""}` });
      return [edge, chip(node, centres[t], end, widths[t])];
    }),
  );
  return { width: right + 2, height: 72 * Math.max(...steps.map((step) => step.length)), nodes };
}
