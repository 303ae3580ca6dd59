// The small shapes that the network is drawn from.
import { svg } from "../common/base.js";

const HEADS = { up: "l-4 7h8z", down: "l-4 -7h8z", left: "l7 -4v8z", right: "l-7 -4v8z" };

// "h_{t−1}" as text and subscripts, made by `subscript(text)`.
export function typeset(formula, subscript) {
  const runs = formula.split(/_(?:\{([^}]*)\}|(\w))/);
  return runs.map((run, i) => (run && i % 3 ? subscript(run) : run));
}

export function label(x, y, text, attributes = {}) {
  return svg("text", { x, y, ...attributes }, text);
}

export function symbol(x, y, letter, index) {
  return svg("text", { x, y }, letter, svg("tspan", { dy: 3, class: "index" }, String(index)));
}

// How strongly each number is coloured. The root keeps a gated cell's small numbers visible,
// and a vector with numbers beyond ±1 is measured against its largest.
export function depths(numbers) {
  const largest = Math.max(1, ...numbers.map(Math.abs));
  return numbers.map((number) => Math.sqrt(Math.abs(number) / largest));
}

// A vector's first numbers: blue above zero, orange below.
export function strip(x, y, width, height, numbers) {
  const [count, strengths] = [width < 36 ? 6 : 8, depths(numbers)];
  const cell = (number, i) =>
    svg("rect", {
      x: x - width / 2 + (i * width) / count,
      y: y - height / 2,
      width: width / count,
      height,
      class: number < 0 ? "negative" : "positive",
      "fill-opacity": strengths[i].toFixed(3),
    });
  return svg("g", { class: "values" }, numbers.slice(0, count).map(cell));
}

export function box(x, y, width, height, rx = 6) {
  return svg("rect", { class: "box", x: x - width / 2, y: y - height / 2, width, height, rx });
}

export function arrow(path, [x, y], direction, kind = "") {
  return svg(
    "g",
    { class: `arrow ${kind}` },
    svg("path", { d: path, class: "shaft" }),
    svg("path", { d: `M${x} ${y}${HEADS[direction]}`, class: "head" }),
  );
}

export function upward(x, from, to) {
  return arrow(`M${x} ${from}V${to + 5}`, [x, to], "up");
}

export function sideways(y, from, to, kind) {
  const sign = Math.sign(to - from);
  return arrow(`M${from} ${y}H${to - 5 * sign}`, [to, y], sign > 0 ? "right" : "left", kind);
}

// A piece of the drawing that is computed at `moment`. With an `id`, it can be opened.
export function part({ moment, id, kind = "" }, ...children) {
  return svg("g", { class: `part ${kind}`, "data-moment": moment, "data-id": id }, children);
}
