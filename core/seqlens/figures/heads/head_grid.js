// A thumbnail of every head, layers down and heads across. A click chooses one.
import { html } from "../common/base.js";

const BLUE = [42, 127, 222];
const MASKED = [138, 143, 152, 110];

function thumbnail(bytes, start, [rows, columns], causal) {
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < rows * columns; cell++) {
    const isMasked = causal && cell % columns > Math.floor(cell / columns);
    image.data.set(isMasked ? MASKED : [...BLUE, bytes.charCodeAt(start + cell)], 4 * cell);
  }
  const canvas = html("canvas", { width: columns, height: rows });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function render(root, { shape, bytes, causal, chosen }, send) {
  const [layers, heads, ...size] = shape;
  const weights = atob(bytes);
  const numbers = (count) => Array.from({ length: count }, (_, i) => i);
  const cell = (layer, head) =>
    html(
      "button",
      {
        "aria-label": `Layer ${layer + 1}, head ${head + 1}`,
        "aria-pressed": String(layer === chosen[0] && head === chosen[1]),
        "data-focus": `head-${layer}-${head}`,
        onclick: () => send("choose", { layer: layer + 1, head: head + 1 }),
      },
      thumbnail(weights, (layer * heads + head) * size[0] * size[1], size, causal),
    );
  const label = (text) => html("span", { class: "muted" }, text);
  root.append(
    html(
      "div",
      { class: "head-grid", style: `--heads: ${heads}` },
      label("Head"),
      numbers(heads).map((head) => label(head + 1)),
      numbers(layers).map((layer) => [
        label(`Layer ${layer + 1}`),
        numbers(heads).map((head) => cell(layer, head)),
      ]),
    ),
  );
}
