// Where everything stands. Rows are the same with attention and without, so that a switch moves
// only what differs.
import { textWidth } from "../common/base.js";

export const FONT = 14;
export const CELL_HEIGHT = 32;
const ROW = 50;
const LABELS = 78;
const CONTEXT = 76;
const COLUMN = { least: 23, decoder: 62, most: 96 };
const FEWEST_STEPS = 3;

function columnsOf({ source, steps }, room, root) {
  const widest = (labels) => Math.max(...labels.map((label) => textWidth(label, FONT, root)));
  const labels = steps.flatMap((step) => [step.fed, step.wanted, step.candidates[0][0]]);
  const even = Math.min(COLUMN.most, room / (source.length + steps.length));
  const decoder = Math.max(even, Math.min(COLUMN.most, Math.max(COLUMN.decoder, widest(labels) + 16)));
  // A long translation is seen through a window, so that every source token stays in sight.
  const left = (count) => (room - count * decoder) / source.length;
  let shown = steps.length;
  while (shown > FEWEST_STEPS && left(shown) < 44) shown -= 1;
  const encoder = Math.max(COLUMN.least, Math.min(COLUMN.most, left(shown)));
  const neighbours = source.slice(1).map((label, i) => (widest([label]) + widest([source[i]])) / 2);
  return { encoder, decoder, shown, slanted: Math.max(...neighbours) + 6 > encoder, longest: widest(source) };
}

export function layoutOf(data, root) {
  const room = (root.clientWidth || 1280) - LABELS - CONTEXT - 26;
  const columns = columnsOf(data, room, root);
  const directions = data.encoder[0].length;
  const top = 212; // the middle of the highest row of cells
  const bottom = top + ROW * (data.encoder.length * directions - 1);
  const encoderEnd = LABELS + columns.encoder * data.source.length;
  const rows = { reference: 13, output: 42, softmax: 94, sum: 44, weight: 122, readout: 130, score: 166 };
  return {
    ...columns,
    y: { ...rows, top, embedding: bottom + 44, token: bottom + 76 },
    encoderX: (i) => LABELS + (i + 0.5) * columns.encoder,
    encoderY: (layer, direction) => bottom - ROW * (layer * directions + direction),
    decoderY: (layer) => bottom - ROW * layer * directions,
    contextX: encoderEnd + CONTEXT / 2,
    decoderStart: encoderEnd + CONTEXT,
    width: encoderEnd + CONTEXT + columns.shown * columns.decoder + 4,
    height: bottom + 116 + (columns.slanted ? Math.max(0, 0.71 * columns.longest - 8) : 0),
  };
}

// The layout with the decoder's window around `step`.
export function around(layout, step, count) {
  const first = Math.max(0, Math.min(count - layout.shown, step - layout.shown + 2));
  const steps = Array.from({ length: layout.shown }, (_, i) => first + i);
  return {
    ...layout,
    first,
    steps,
    decoderX: (t) => layout.decoderStart + (t - first + 0.5) * layout.decoder,
  };
}
