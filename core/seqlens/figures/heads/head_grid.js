// A thumbnail of every head, layers down and heads across. A click chooses one, or switches it off.
import { html } from "../common/base.js";
import { onStepOn } from "../common/presenter.js";
import { headSwitches } from "./head_changes.js";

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

// A clicker goes through every head of each kind of attention in turn.
function stepThrough(root, { kinds, kind, chosen }, send) {
  const all = Object.entries(kinds).flatMap(([attention, [, layers, heads]]) =>
    Array.from({ length: layers * heads }, (_, i) => ({
      attention,
      layer: Math.floor(i / heads) + 1,
      head: (i % heads) + 1,
    })),
  );
  let place = all.findIndex(
    (h) => h.attention === kind && h.layer === chosen[0] + 1 && h.head === chosen[1] + 1,
  );
  return onStepOn(root, (move) => {
    if (!all[place + move]) return false;
    place += move;
    send("switch", all[place]);
    return true;
  });
}

export function render(root, data, send) {
  const { shape, bytes, causal, chosen, kind, kinds } = data;
  const switches = headSwitches(data, send);
  const [layers, heads, ...size] = shape;
  const weights = atob(bytes);
  const numbers = (count) => Array.from({ length: count }, (_, i) => i);
  const picture = (layer, head) =>
    html(
      "button",
      {
        "aria-label": `Layer ${layer + 1}, head ${head + 1}`,
        "aria-pressed": String(layer === chosen[0] && head === chosen[1]),
        "data-focus": `head-${layer}-${head}`,
        onclick: () => send("switch", { layer: layer + 1, head: head + 1 }),
      },
      thumbnail(weights, (layer * heads + head) * size[0] * size[1], size, causal),
    );
  const cell = (layer, head) => {
    const toggle = switches(kind, layer, head);
    const isOn = toggle["aria-pressed"] === "true";
    const button = data.canSwitchOff && html("button", { class: "toggle", ...toggle }, isOn ? "on" : "off");
    return html("div", { class: isOn ? "cell" : "cell off" }, picture(layer, head), button);
  };
  const label = (text) => html("span", { class: "muted" }, text);
  root.append(
    data.presented ? html("b", {}, kinds[kind][0]) : "",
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
  return stepThrough(root, data, send);
}
