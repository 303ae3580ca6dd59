// @ts-check
// Where a Transformer's parts stand. A deep one is seen through a window of layers.
import { columnsOf } from "./network_layout.js";

export const BOX_HEIGHT = 18;
const LABELS = 102;
const GUTTER = 120;
const LAYERS_SHOWN = 2;
export const BAND = 20; // stands for the layers that are out of view
const RISE = { attention: 44, cross: 42, feed: 28 }; // from the row beneath

/**
 * @typedef {"encoder" | "decoder" | "cross"} Kind
 * @typedef {{shape: number[], percents: string, bytes?: string}} Stack
 * @typedef {{fed: string, embedding: number[], readout: number[], candidates: [string, number][]}} Step
 * @typedef {{
 *   source: string[], steps: Step[], embeddings: number[][], focus: number,
 *   stacks: Record<Kind, Stack>, states: Record<string, number[][][]>,
 *   moments: [string, number, string][], hasReference: boolean,
 *   canSwitchOff: boolean, isStatic?: boolean, changes: {off: string[]} | null,
 * }} Data
 * @typedef {ReturnType<typeof transformerLayout> & {
 *   first: number, steps: number[], decoderX: (t: number) => number,
 * }} Layout
 */

/** @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/**
 * One row of one head's weights, in whole per cents. The mean of the heads that are on stands after the last.
 * @param {Stack} stack
 * @param {number} layer
 * @param {number} row
 */
export function percentsOf(stack, layer, row, head = stack.shape[1]) {
  const [, heads, rows, columns] = stack.shape;
  stack.bytes ??= atob(stack.percents);
  const [bytes, start] = [stack.bytes, ((layer * (heads + 1) + head) * rows + row) * columns];
  return upTo(columns).map((column) => bytes.charCodeAt(start + column));
}

/**
 * The layers in view while `layer` is at work.
 * @param {number} layer
 * @param {number} count
 */
export function layersAround(layer, count) {
  const first = Math.max(0, Math.min(count - LAYERS_SHOWN, layer - (layer % LAYERS_SHOWN)));
  return upTo(Math.min(count, LAYERS_SHOWN)).map((i) => first + i);
}

/**
 * A row's `level` is its layer's place in the window.
 * @param {Data} data
 * @param {HTMLElement} root
 * @param {{width: number, fewest: number}} room
 */
export function transformerLayout(data, root, { width, fewest }) {
  const columns = columnsOf(data, width - LABELS - GUTTER, root, fewest);
  const encoderRise = RISE.attention + RISE.feed;
  const decoderRise = encoderRise + RISE.cross;
  const output = data.hasReference ? 38 : 12;
  const softmax = output + (data.hasReference ? 50 : 44);
  const depth = Math.max(data.stacks.encoder.shape[0], data.stacks.decoder.shape[0]);
  const [shown, band] = depth > LAYERS_SHOWN ? [LAYERS_SHOWN, BAND] : [depth, 0];
  const foot = softmax + 62 + band + decoderRise * shown; // the first layer's rows rise from here
  const embedding = foot + band;
  const weight = foot - encoderRise * shown - 36;
  const encoderEnd = LABELS + columns.encoder * data.source.length;
  const rows = { reference: 12, output, softmax, readout: softmax + 33, sum: weight - 76, weight };
  return {
    ...columns,
    y: { ...rows, embedding, token: embedding + 30 },
    /** @type {(i: number) => number} */
    encoderX: (i) => LABELS + (i + 0.5) * columns.encoder,
    /** @type {(level: number) => number[]} of the self-attention and the feed-forward layer */
    encoderRows: (level) => [RISE.attention, encoderRise].map((up) => foot - encoderRise * level - up),
    /** @type {(level: number) => number[]} with the cross-attention between those two */
    decoderRows: (level) =>
      [RISE.attention, RISE.attention + RISE.cross, decoderRise].map((up) => foot - decoderRise * level - up),
    encoderEnd,
    contextX: encoderEnd + GUTTER / 2,
    decoderStart: encoderEnd + GUTTER,
    width: encoderEnd + GUTTER + columns.shown * columns.decoder + 4,
    height: embedding + 68 + (columns.slanted ? Math.max(0, 0.71 * columns.longest - 8) : 0),
  };
}
