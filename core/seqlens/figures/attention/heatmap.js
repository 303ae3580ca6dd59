// A matrix as coloured cells: attention from 0 to 1, or signed numbers up to a limit.
import { fixed, html, svg, textWidth } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { announceStep, covers, currentStep, onStep } from "./current_step.js";
import { annotations } from "./heatmap_annotations.js";

const FAINTEST = 0.004; // a cell under this looks like the empty grid, and is not drawn
const LABEL_LENGTH = 24;
const SMALLEST_CELL = 13;
const SCALE_WIDTH = 50;

function shortened(label) {
  const characters = [...label];
  return characters.length > LABEL_LENGTH ? `${characters.slice(0, LABEL_LENGTH - 1).join("")}…` : label;
}

function layoutOf({ columns, rows, compact, height: wanted, width: given, vector }, root) {
  const room = given || root.clientWidth || 520;
  const crowd = Math.max(columns.length, rows.length);
  const font = compact || crowd > 16 ? 12 : 14;
  const widths = (labels) => labels.map((label) => textWidth(shortened(label), font, root));
  const left = Math.max(...widths(rows)) + 10;
  const across = (right) => Math.min(70, (room - left - right) / columns.length);
  const scale = compact ? 4 : SCALE_WIDTH;
  const angle = vector ? 0 : across(scale) < 1.6 * font ? 90 : 45;
  const [sin, cos] = [Math.sin, Math.cos].map((f) => f((angle * Math.PI) / 180));
  const overhangs = widths(columns).map(
    (w, i) => (w + font) * cos - (columns.length - i - 0.5) * across(scale),
  );
  const right = Math.max(scale, ...(vector ? [] : overhangs));
  const cellWidth = Math.max(SMALLEST_CELL, across(right));
  const tall = (wanted ?? (compact ? 240 : 340)) / rows.length;
  const cellHeight = Math.max(vector ? 8 : SMALLEST_CELL, Math.min(compact ? 24 : 44, tall));
  const top = Math.max(...widths(columns)) * sin + font + 4;
  const [width, height] = [left + cellWidth * columns.length + right, top + cellHeight * rows.length + 2];
  return { font, angle, left, top, cellWidth, cellHeight, width, height };
}

function labels({ columns, rows }, { angle, left, top, cellWidth, cellHeight, font }) {
  const anchor = angle ? "start" : "middle";
  const shift = angle === 90 ? font / 3 : 0;
  const column = (label, i) => {
    const transform = `translate(${left + (i + 0.5) * cellWidth + shift} ${top - 5}) rotate(${-angle})`;
    return svg("text", { transform, "text-anchor": anchor }, shortened(label));
  };
  const row = (label, t) =>
    svg(
      "text",
      { x: left - 6, y: top + (t + 0.5) * cellHeight + font / 3, "text-anchor": "end" },
      shortened(label),
    );
  return [svg("g", { class: "columns" }, columns.map(column)), svg("g", { class: "rows" }, rows.map(row))];
}

function cells({ columns, rows, values, limit = 1 }, { left, top, cellWidth, cellHeight }) {
  const [width, height] = [cellWidth * columns.length, cellHeight * rows.length];
  const cell = (value, t, i) =>
    Math.abs(value) >= FAINTEST * limit &&
    svg("rect", {
      x: i * cellWidth,
      y: t * cellHeight,
      width: cellWidth,
      height: cellHeight,
      class: value < 0 && "negative",
      "fill-opacity": Math.min(1, Math.abs(value) / limit).toFixed(3),
    });
  const lines = [
    ...columns.map((_, i) => `M${i * cellWidth} 0v${height}`),
    ...rows.map((_, t) => `M0 ${t * cellHeight}h${width}`),
  ];
  return svg(
    "g",
    { class: "cells", transform: `translate(${left} ${top})` },
    svg("rect", { class: "ground", width, height }),
    values.map((row, t) => row.map((value, i) => cell(value, t, i))),
    svg("path", { d: lines.join("") }),
  );
}

function colourScale({ signed, columns, rows, values, limit = 1 }, { left, top, cellWidth, cellHeight }) {
  const beyond = (sign) => values.some((row) => row.some((value) => sign * value > 1.01 * limit));
  const marks = [beyond(1) ? "≥" : "", "", beyond(-1) ? "≤" : ""];
  const [steps, low] = [20, signed ? -1 : 0];
  const length = Math.min(200, Math.max(cellHeight * rows.length - 12, 24));
  const bands = Array.from({ length: steps }, (_, i) => {
    const value = 1 - ((1 - low) * (i + 0.5)) / steps;
    const band = { y: (i * length) / steps, width: 8, height: length / steps };
    return svg("rect", { ...band, class: value < 0 && "negative", "fill-opacity": Math.abs(value) });
  });
  const ticks = [1, (1 + low) / 2, low].map((value, i) =>
    svg("text", { x: 12, y: (i * length) / 2 + 4 }, `${marks[i]}${value * limit}`.replace("-", "−")),
  );
  const transform = `translate(${left + cellWidth * columns.length + 10} ${top + 6})`;
  return svg("g", { class: "scale", transform }, svg("g", { class: "cells" }, bands), ticks);
}

function cellAt(event, picture, { columns, rows }) {
  const box = picture.querySelector(".ground").getBoundingClientRect();
  const i = Math.floor(((event.clientX - box.left) / box.width) * columns.length);
  const t = Math.floor(((event.clientY - box.top) / box.height) * rows.length);
  return i in columns && t in rows ? { t, i } : null;
}

export function explainOnHover(picture, data, frame) {
  const tip = frame.querySelector(".tip");
  picture.addEventListener("pointerleave", () => (tip.hidden = true));
  picture.addEventListener("pointermove", (event) => {
    const at = cellAt(event, picture, data);
    tip.hidden = !at;
    if (!at) return;
    const value = fixed(data.values[at.t][at.i], 3);
    const verb = ` ${data.verb ?? "looks at"} `;
    const pair = [html("b", {}, data.rows[at.t]), verb, html("b", {}, data.columns[at.i])];
    tip.replaceChildren(...(data.vector ? [value] : [...pair, `: ${value}`]));
    const around = frame.getBoundingClientRect();
    const zoom = around.width / frame.offsetWidth;
    const x = Math.min((event.clientX - around.left) / zoom + 12, frame.offsetWidth - tip.offsetWidth);
    tip.style.translate = `${Math.max(0, x)}px ${(event.clientY - around.top) / zoom + 18}px`;
  });
}

// The row of the step in view is outlined, and a click on a row goes to its step.
function followSteps(picture, data, { left, top, cellWidth, cellHeight }) {
  const size = { width: cellWidth * data.columns.length, height: cellHeight };
  const outline = picture.appendChild(svg("rect", { class: "current", x: left, ...size }));
  const mark = (step) => {
    const row = data.spans.findIndex((span) => covers(span, step));
    outline.setAttribute("y", top + cellHeight * Math.max(0, row));
  };
  picture.addEventListener("click", (event) => {
    const at = cellAt(event, picture, data);
    if (at) announceStep(data.spans[at.t].start);
  });
  mark(currentStep());
  return onStep(mark);
}

function chooseRow(picture, data, { left, top, cellWidth, cellHeight }, send) {
  const size = { width: cellWidth * data.columns.length, height: cellHeight };
  picture.append(svg("rect", { class: "current", x: left, y: top + cellHeight * data.chosenRow, ...size }));
  picture.addEventListener("click", (event) => {
    const at = cellAt(event, picture, data);
    if (at) send("row", at.t);
  });
}

export function heatmapPicture(data, root) {
  const layout = layoutOf(data, root);
  const { width, height } = layout;
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const picture = svg(
    "svg",
    { class: "matrix", ...size, "font-size": layout.font, role: "img", "aria-label": data.alt },
    labels(data, layout),
    cells(data, layout),
    annotations(data, layout),
    !data.compact && colourScale(data, layout),
  );
  return { picture, layout };
}

export function render(root, data, send) {
  const scroller = html("div", { class: "matrix-scroller" });
  const tip = html("div", { class: "tip", role: "tooltip", hidden: "" });
  const frame = html("div", { class: "matrix-frame" }, scroller, tip);
  let [drawnWidth, stopFollowing] = [null, null];
  const draw = () => {
    if (root.clientWidth === drawnWidth) return;
    drawnWidth = root.clientWidth;
    const { picture, layout } = heatmapPicture(data, root);
    scroller.replaceChildren(picture);
    explainOnHover(picture, data, frame);
    if ("chosenRow" in data) chooseRow(picture, data, layout, send);
    stopFollowing?.();
    stopFollowing = data.spans && followSteps(picture, data, layout);
  };
  const files = { csv: () => data.csv };
  root.append(
    frame,
    downloadBar(data.name, () => pictureOf(scroller.firstChild), files),
  );
  draw();
  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(frame);
  return () => {
    resizing.disconnect();
    stopFollowing?.();
  };
}
