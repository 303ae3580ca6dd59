// What is drawn over a heatmap's cells: the causal mask, a task prefix's edge, and gold links.
import { svg } from "../common/base.js";

function causalMask({ columns, rows }, { cellWidth, cellHeight }) {
  const stairs = rows.map((_, t) => `H${(t + 1) * cellWidth}V${(t + 1) * cellHeight}`).join("");
  const [right, bottom] = [columns.length * cellWidth, rows.length * cellHeight];
  return [
    svg("path", { class: "mask", d: `M${cellWidth} 0${stairs}H${right}V0Z` }),
    rows.length > 3 && svg("text", { x: 0.72 * right, y: 0.25 * bottom, "text-anchor": "middle" }, "masked"),
  ];
}

// Filled for a sure link, hollow for a possible one.
function link([t, i, isSure], { cellWidth, cellHeight }) {
  const r = Math.min(5, cellWidth / 4, cellHeight / 4);
  return svg("circle", { class: isSure && "sure", cx: (i + 0.5) * cellWidth, cy: (t + 0.5) * cellHeight, r });
}

export function annotations(data, layout) {
  const edge = `M${data.lead * layout.cellWidth} -4V${data.rows.length * layout.cellHeight}`;
  return svg(
    "g",
    { class: "annotations", transform: `translate(${layout.left} ${layout.top})` },
    data.causal && causalMask(data, layout),
    data.lead > 0 && svg("path", { class: "edge", d: edge }),
    data.links?.map((each) => link(each, layout)),
  );
}
