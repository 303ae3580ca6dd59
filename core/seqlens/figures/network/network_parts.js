// The encoder, the context vector and the decoder. An id is "kind:place:layer:direction".
import { fixed, svg } from "../common/base.js";
import { CELL_HEIGHT } from "./network_layout.js";
import { arrow, box, label, part, sideways, strip, symbol, upward } from "./network_shapes.js";

const HALF = CELL_HEIGHT / 2;
const CONTEXT_WIDTH = 44;
const CORNERS = { rnn: 16, gru: 10, lstm: 4 }; // each kind of cell has a shape of its own

export function cellWidth(column) {
  return Math.max(18, Math.min(48, column - 16));
}

function cell(data, x, y, width, [letter, index], numbers) {
  return [
    box(x, y, width, CELL_HEIGHT, CORNERS[data.cell]),
    width < 30 ? label(x, y - 6, String(index), { class: "index" }) : symbol(x, y - 7, letter, index),
    strip(x, y + 8, Math.max(12, width - 10), 8, numbers),
  ];
}

function embedding(x, y, width, numbers) {
  return [box(x, y, width, 12, 2), strip(x, y, width, 12, numbers)];
}

function encoderCell(data, layout, at, [layer, direction, i]) {
  const count = data.source.length;
  const [x, y, width] = [layout.encoderX(i), layout.encoderY(layer, direction), cellWidth(layout.encoder)];
  const back = direction ? 1 : -1;
  const hasBefore = i + back >= 0 && i + back < count;
  const below = layer
    ? layout.encoderY(layer - 1, data.encoder[0].length - 1) - HALF
    : layout.y.embedding - 6;
  const side = x + width / 2 + 3;
  // The leftward row is fed from below too, past the rightward one.
  const bypass = `M${x} ${below - 5}H${side}V${y + HALF + 10}H${x}V${y + HALF + 5}`;
  const moment = at("read", layer * count + (direction ? count - 1 - i : i));
  return part(
    { moment, id: `encoder:${i}:${layer}:${direction}`, kind: "encoder" },
    direction ? arrow(bypass, [x, y + HALF], "up") : upward(x, below, y + HALF),
    hasBefore &&
      sideways(y, layout.encoderX(i + back) - (back * width) / 2, x + (back * width) / 2, "onward"),
    cell(data, x, y, width, ["h", i + 1], data.encoder[layer][direction][i].vectors.state),
  );
}

export function sourceToken(data, layout, moment, i) {
  const [x, { embedding: y, token }] = [layout.encoderX(i), layout.y];
  const slant = { transform: `rotate(-45 ${x} ${token - 6})`, class: "token slanted" };
  return part(
    { moment, id: `source:${i}` },
    label(x, layout.slanted ? token - 6 : token, data.source[i], layout.slanted ? slant : { class: "token" }),
    upward(x, token - 12, y + 6),
    embedding(x, y, cellWidth(layout.encoder), data.embeddings[i]),
  );
}

export function encoderParts(data, layout, at) {
  const places = data.source.map((_, i) => i);
  const cells = data.encoder.map((rows, layer) =>
    rows.map((_, direction) => places.map((i) => encoderCell(data, layout, at, [layer, direction, i]))),
  );
  const first = (i) => (data.encoder[0].length > 1 ? Math.min(i, data.source.length - 1 - i) : i);
  return [places.map((i) => sourceToken(data, layout, at("read", first(i)), i)), cells];
}

export function contextParts(data, layout, at) {
  const [x, half] = [layout.contextX, cellWidth(layout.encoder) / 2];
  return data.contexts.map((numbers, layer) => {
    const [y, above] = [layout.decoderY(layer), layout.encoderY(layer, 1)];
    const start = layout.encoderX(0) - half;
    const round = `M${start} ${above}h-5V${above - HALF - 5}H${x}V${y - 25}`;
    const rows = [0, 1, 2, 3].map((row) => strip(x, y - 12 + 8 * row, 36, 8, numbers.slice(8 * row)));
    return part(
      { moment: at("context", 0), id: `context:0:${layer}`, kind: "context" },
      sideways(y, layout.encoderX(data.source.length - 1) + half, x - CONTEXT_WIDTH / 2),
      data.encoder[0].length > 1 && arrow(round, [x, y - 20], "down"),
      box(x, y, CONTEXT_WIDTH, 40),
      rows,
      !layer && ["context", "vector"].map((word, i) => label(x, y + 32 + 14 * i, word, { class: "muted" })),
    );
  });
}

function decoderCell(data, layout, at, t, layer) {
  const [x, y, width] = [layout.decoderX(t), layout.decoderY(layer), cellWidth(layout.decoder)];
  const from = t > layout.first ? layout.decoderX(t - 1) + width / 2 : layout.contextX + CONTEXT_WIDTH / 2;
  return part(
    { moment: at("cell", t), id: `decoder:${t}:${layer}`, kind: "decoder" },
    upward(x, layer ? layout.decoderY(layer - 1) - HALF : layout.y.embedding - 6, y + HALF),
    sideways(y, from, x - width / 2, t && t === layout.first ? "onward skipping" : "onward"),
    cell(data, x, y, width, ["s", t + 1], data.steps[t].cells[layer].vectors.state),
  );
}

// From the token that is passed on, down the gutter, to this step's input.
function loopBack(data, layout, t) {
  const [x, to] = [layout.decoderX(t) - layout.decoder / 2, layout.y.token];
  const from = data.hasReference ? layout.y.reference : layout.y.output;
  const path = `M${x - 5} ${from}q5 0 5 6V${to + 10}q0 6 6 6H${layout.decoderX(t)}`;
  return arrow(path, [layout.decoderX(t), to + 9], "up", `loop ${data.hasReference ? "reference" : "own"}`);
}

export function targetToken(data, layout, at, t) {
  const [x, { embedding: y, token }] = [layout.decoderX(t), layout.y];
  const whose = data.hasReference ? "reference" : "own";
  return part(
    { moment: at("cell", t), id: `target:${t}` },
    t > layout.first && loopBack(data, layout, t),
    label(x, token, data.steps[t].fed, { class: `token ${t ? whose : ""}` }),
    upward(x, token - 12, y + 6),
    embedding(x, y, cellWidth(layout.decoder), data.steps[t].embedding),
  );
}

// It is fed from the edge at `below`.
export function prediction(data, layout, at, t, below) {
  const [x, { readout, softmax, output, reference }] = [layout.decoderX(t), layout.y];
  const { candidates, wanted, loss } = data.steps[t];
  const [moment, width] = [at("predict", t), cellWidth(layout.decoder)];
  const bar = ([, probability], i) => {
    const [each, height] = [(width - 6) / candidates.length, Math.max(1, 24 * probability)];
    const left = x - width / 2 + 3 + i * each;
    return svg("rect", { class: "bar", x: left, y: softmax + 13 - height, width: each - 1, height });
  };
  if (!candidates.length) {
    return part(
      { moment, kind: "output" },
      label(x, output, wanted, { class: "token own written" }),
      label(x, softmax, "given", { class: "muted" }),
    );
  }
  const written = data.hasReference ? candidates[0][0] : wanted;
  return [
    part(
      { moment, id: `readout:${t}` },
      upward(x, below, readout + 6),
      embedding(x, readout, width, data.steps[t].readout),
    ),
    part(
      { moment, id: `softmax:${t}`, kind: "output" },
      upward(x, readout - 6, softmax + 15),
      box(x, softmax, width, 30, 3),
      svg("g", { class: "values" }, candidates.map(bar)),
      data.hasReference
        ? label(x, softmax - 27, fixed(loss, 1), { class: "muted loss" })
        : upward(x, softmax - 15, output + 12),
      label(x, output, written, { class: "token own written" }),
      data.hasReference && label(x, reference, wanted, { class: "token reference" }),
    ),
  ];
}

export function decoderParts(data, layout, at) {
  return layout.steps.map((t) => [
    targetToken(data, layout, at, t),
    data.contexts.map((_, layer) => decoderCell(data, layout, at, t, layer)),
    prediction(data, layout, at, t, layout.decoderY(data.contexts.length - 1) - HALF),
  ]);
}

// The names of the two sides and of the output's rows.
export function sideTitles(data, layout) {
  const { y, height, contextX, decoderStart, width } = layout;
  const right = (row, name) => label(decoderStart + 2, row, name, { class: "muted name end" });
  const window = `, steps ${layout.first + 1} to ${layout.steps.at(-1) + 1} of ${data.steps.length}`;
  const decoder = `Decoder${layout.shown < data.steps.length ? window : ""}`;
  const middle = Math.min((decoderStart + width) / 2, width - 3.6 * decoder.length);
  return [
    right(y.softmax, "softmax"),
    data.hasReference && [right(y.reference, "reference"), right(y.softmax - 27, "loss")],
    label(contextX / 2 + 20, height - 9, "Encoder", { class: "title encoder" }),
    label(middle, height - 9, decoder, { class: "title decoder" }),
  ];
}

export function rowNames(data, layout, isBackward) {
  const { y } = layout;
  const left = (row, name) => label(0, row, name, { class: "muted name" });
  return [
    [left(y.token, "token"), left(y.embedding, "embedding"), left(layout.encoderY(0, 0), data.cellName)],
    data.attention !== "none" && !isBackward && [left(y.score, "score"), left(y.weight, "weight")],
    sideTitles(data, layout),
  ];
}
