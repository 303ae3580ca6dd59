// Where everything stands. Rows are the same with attention and without, so that a switch moves
// only what differs.
import { textWidth } from "../common/base.js";

export const FONT = 14;
export const CELL_HEIGHT = 32;
const ROW = 50;
const LABELS = 78;
const CONTEXT = 76;
const COLUMN = { least: 23, encoder: 44, decoder: 62, most: 96 };

const clamp = (least, value, most) => Math.max(least, Math.min(most, value));

export function columnsOf({ source, steps }, room, root, fewest) {
  const widest = (labels) => Math.max(...labels.map((label) => textWidth(label, FONT, root)));
  const labels = steps.flatMap((step) => [step.fed, step.wanted, step.candidates[0]?.[0] ?? ""]);
  // The encoder's columns depend on the source alone, so they stay put when the translation changes.
  const crowded = clamp(COLUMN.least, (room - fewest * COLUMN.most) / source.length, COLUMN.encoder);
  const encoder = clamp(crowded, room / (2 * source.length + 3), COLUMN.most);
  // A long translation is seen through a window, so that every source token stays in sight.
  const rest = room - encoder * source.length;
  const needed = clamp(COLUMN.decoder, widest(labels) + 12, COLUMN.most);
  const shown = Math.min(steps.length, Math.max(fewest, Math.floor(rest / needed)));
  const decoder = clamp(COLUMN.decoder, rest / shown, COLUMN.most);
  const neighbours = source.slice(1).map((label, i) => (widest([label]) + widest([source[i]])) / 2);
  return { encoder, decoder, shown, slanted: Math.max(...neighbours) + 6 > encoder, longest: widest(source) };
}

// In `width`, with at least `fewest` steps of the decoder in view.
export function layoutOf(data, root, { width, fewest }) {
  const columns = columnsOf(data, width - LABELS - CONTEXT, root, fewest);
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

// The layout with the decoder's window around `step`. It takes in the step `kept` too, if both fit.
export function around(layout, step, count, kept) {
  const usual = step - Math.max(1, layout.shown - 2);
  const first = Math.max(
    0,
    Math.min(count - layout.shown, step - kept < layout.shown ? Math.min(usual, kept) : usual),
  );
  const steps = Array.from({ length: layout.shown }, (_, i) => first + i);
  return {
    ...layout,
    first,
    steps,
    decoderX: (t) => layout.decoderStart + (t - first + 0.5) * layout.decoder,
  };
}
