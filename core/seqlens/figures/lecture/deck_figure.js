// @ts-check
// A slide's figure. Each frame is rows of panels, in one picture that shrinks to fit the stage.
import { svg } from "../common/base.js";
import { curves, heatmap, map } from "./deck_charts.js";
import { network, tree } from "./deck_network.js";
import { bars, table, text, vectors } from "./deck_table.js";

/** @import {Drawing} from "./deck_shapes.js" */
/** @typedef {{caption: string, rows: {kind: string}[][]}} Frame */

/** @type {Record<string, (panel: any) => Drawing>} */
const KINDS = { bars, curves, heatmap, map, network, table, text, tree, vectors };
const [BETWEEN_PANELS, BETWEEN_ROWS, LEAST_WIDTH] = [56, 12, 1200];

/**
 * Drawings side by side from the top, or one under another around the middle.
 * @param {Drawing[]} parts
 * @param {boolean} isAcross
 * @returns {Drawing}
 */
function join(parts, isAcross) {
  const gap = isAcross ? BETWEEN_PANELS : BETWEEN_ROWS;
  const breadth = Math.max(0, ...parts.map((part) => (isAcross ? part.height : part.width)));
  let end = -gap;
  const nodes = parts.map(({ width, height, nodes }) => {
    const start = end + gap;
    end = start + (isAcross ? width : height);
    const corner = isAcross ? [start, 0] : [(breadth - width) / 2, start];
    return svg("g", { transform: `translate(${corner})` }, nodes);
  });
  return isAcross ? { width: end, height: breadth, nodes } : { width: breadth, height: end, nodes };
}

/**
 * A picture of each frame, all at one scale, so that nothing jumps from one to the next.
 * @param {Frame[]} frames
 * @returns {SVGElement[]}
 */
export function drawFrames(frames) {
  /** @param {{kind: string}} panel */
  const draw = (panel) => KINDS[panel.kind](panel);
  const rowsOf = frames.map(({ rows }) => rows.map((row) => join(row.map(draw), true)));
  const drawings = rowsOf.map((rows) => join(rows, false));
  const width = Math.max(LEAST_WIDTH, ...drawings.map((drawing) => drawing.width)) + 8;
  const height = Math.max(...drawings.map((drawing) => drawing.height)) + 8;
  return drawings.map((drawing, i) => {
    const viewBox = `${(drawing.width - width) / 2} -4 ${width} ${height}`;
    return svg("svg", { viewBox, role: "img", "aria-label": frames[i].caption }, drawing.nodes);
  });
}
