// @ts-check
// The numbers of each part of a Transformer, for the inspector.
import { html } from "../common/base.js";
import { headSwitches } from "../heads/head_changes.js";
import { SHARED_KINDS, vectorRows } from "./network_inspector.js";
import { percentsOf, upTo } from "./transformer_layout.js";

/** @import {Data, Kind} from "./transformer_layout.js" */

const MOST_KEYS = 9;

/**
 * Each head's weights for one query. Of a long sentence, the keys that some head looks at most.
 * @param {Data} data
 * @param {Function} send
 * @param {Kind} kind
 * @param {number} row
 * @param {number} layer
 */
function headTable(data, send, kind, row, layer) {
  const [stack, switches] = [data.stacks[kind], headSwitches(data, send)];
  const heads = upTo(stack.shape[1]).map((head) => percentsOf(stack, layer, row, head));
  const labels = kind === "decoder" ? data.steps.slice(0, row + 1).map(({ fed }) => fed) : data.source;
  const most = labels.map((_, key) => Math.max(...heads.map((percents) => percents[key])));
  const keys = upTo(labels.length)
    .sort((a, b) => most[b] - most[a])
    .slice(0, MOST_KEYS)
    .sort((a, b) => a - b);
  const titles = heads.map((_, head) =>
    html("th", {}, data.canSwitchOff ? html("button", switches(kind, layer, head), head + 1) : head + 1),
  );
  /** @type {(key: number) => unknown[]} */
  const cells = (key) =>
    heads.map((percents, head) => {
      const isOff = switches(kind, layer, head)["aria-pressed"] === "false";
      return html("td", { class: isOff && "off", style: `--share: ${0.7 * percents[key]}%` }, percents[key]);
    });
  const fewer = keys.length < labels.length ? `, for ${keys.length} of ${labels.length} tokens` : "";
  const hint = data.canSwitchOff
    ? !data.isStatic && " Click a head's number to switch it off."
    : " Only in a Transformer that seqlens trained can a head be switched off.";
  return [
    html(
      "table",
      { class: "heads" },
      html("tr", {}, html("th", { class: "muted" }, "Head"), titles),
      keys.map((key) => html("tr", {}, html("th", {}, labels[key]), cells(key))),
    ),
    html("div", { class: "muted" }, `Weights in per cent${fewer}.`, hint),
  ];
}

/**
 * For each kind of part: the entry of `data.parts` that describes it, its numbers, and its state's name.
 * @param {Function} send
 * @returns {Record<string, (data: Data, place: number, layer: number) => object>}
 */
export function transformerKinds(send) {
  /** @type {(data: Data, kind: Kind, place: number) => string} */
  const token = (data, kind, place) => (kind === "encoder" ? data.source[place] : data.steps[place].fed);
  /** @type {(kind: Kind) => (data: Data, place: number, layer: number) => object} */
  const attention = (kind) => (data, place, layer) => ({
    name: kind,
    subject: `${layer + 1}, at “${token(data, kind, place)}”`,
    rows: headTable(data, send, kind, place, layer),
  });
  /** @type {(side: Kind) => (data: Data, place: number, layer: number) => object} */
  const feed = (side) => (data, place, layer) => ({
    name: "feed",
    subject: `${layer + 1}, at “${token(data, side, place)}”`,
    rows: [
      vectorRows(
        "x before",
        data.states[side === "encoder" ? "encoder.attended" : "cross.attended"]?.[layer][place],
      ),
      vectorRows("x after: the state", data.states[`${side}.state`]?.[layer][place]),
    ],
    state: {
      name: `${side}.${layer}`,
      turn: place,
      label: token(data, side, place),
      unread: side === "decoder" && "after",
    },
  });
  return {
    ...SHARED_KINDS,
    attend: attention("encoder"),
    self: attention("decoder"),
    cross: attention("cross"),
    weight: attention("cross"),
    encoder: feed("encoder"),
    decoder: feed("decoder"),
  };
}
