// @ts-check
// A Transformer's attention: lines for self-attention, and ribbons for the look at the source.
import { svg } from "../common/base.js";
import { ribbons, sumPlace, weightBox } from "./network_attention.js";
import { cellWidth } from "./network_parts.js";
import { arrow, box, label, part } from "./network_shapes.js";
import { BOX_HEIGHT, percentsOf } from "./transformer_layout.js";

/** @import {Data, Layout} from "./transformer_layout.js" */

const HALF = BOX_HEIGHT / 2;
const BEND = 16;
const FAINTEST = { focus: 2, other: 12 }; // per cent

/**
 * The lines into the box at (`x`, `y`), one from each key's column in the row at `below`.
 * @param {[number, number][]} keys each one's x, and its weight in per cent
 * @param {number} below
 * @param {[number, number]} to
 * @param {"focus" | "other"} kind
 */
export function fan(keys, below, [x, y], kind = "focus") {
  return keys
    .filter(([, percent]) => percent >= FAINTEST[kind])
    .map(([from, percent]) =>
      svg("path", {
        class: `look ${kind}`,
        d: `M${from} ${below}C${from} ${below - BEND} ${x} ${y + HALF + BEND} ${x} ${y + HALF}`,
        "stroke-width": (kind === "focus" ? 0.09 : 0.04) * percent + 0.5,
      }),
    );
}

/**
 * The keys of step `t`. Those left of the window enter as one line at its edge.
 * @param {Data} data
 * @param {Layout} layout
 * @param {number} layer
 * @param {number} t
 * @returns {[number, number][]}
 */
export function earlierKeys(data, layout, layer, t) {
  const percents = percentsOf(data.stacks.decoder, layer, t);
  const unseen = percents.slice(0, layout.first).reduce((sum, percent) => sum + percent, 0);
  /** @type {(step: number) => [number, number]} */
  const key = (step) => [layout.decoderX(step), percents[step]];
  return [[layout.decoderStart, unseen], ...layout.steps.map(key)];
}

/**
 * One layer's look at the source at step `t`. It starts from the encoder's row at `top`.
 * @param {Data} data
 * @param {Layout} layout
 * @param {{moment: number, t: number, layer: number, top: number, y: number}} place
 */
export function crossAttention(data, layout, { moment, t, layer, top, y }) {
  const weights = percentsOf(data.stacks.cross, layer, t).map((percent) => percent / 100);
  const [sumX, sumY] = sumPlace(layout);
  const [turn, lane] = [layout.encoderEnd + 6, y + 21];
  const x = layout.decoderX(t) - cellWidth(layout.decoder) / 4;
  const path = `M${sumX + 16} ${sumY}H${turn - 6}q6 0 6 6V${lane - 6}q0 6 6 6H${x}v-5`;
  const columns = weights.map((weight, i) => [
    svg("path", { class: "stem", d: `M${layout.encoderX(i)} ${top - HALF}V${layout.y.weight + 10}` }),
    weightBox(layout, i, weight),
  ]);
  return [
    part({ moment, id: null, kind: "wiring result" }, arrow(path, [x, y + HALF], "up", "flowing")),
    part(
      { moment, id: `weight:${t}:${layer}`, kind: "weight sum" },
      ribbons(layout, weights),
      columns,
      box(sumX, sumY, 32, 32, 16),
      label(sumX, sumY, "Σ"),
      label(sumX, sumY - 27, `cross-attention ${layer + 1}`, { class: "remark" }),
    ),
    label(0, layout.y.weight, "mean weight", { class: "muted name" }),
  ];
}
