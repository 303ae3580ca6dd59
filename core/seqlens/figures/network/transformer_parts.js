// @ts-check
// A Transformer's encoder and decoder, column by column. An id is "kind:place:layer".
import { svg } from "../common/base.js";
import { headSwitches } from "../heads/head_changes.js";
import { cellWidth, prediction, sideTitles, sourceToken, targetToken } from "./network_parts.js";
import { box, label, part, strip, upward } from "./network_shapes.js";
import { crossAttention, earlierKeys, fan } from "./transformer_attention.js";
import { BAND, BOX_HEIGHT, layersAround, percentsOf, upTo } from "./transformer_layout.js";

/**
 * @import {Data, Kind, Layout} from "./transformer_layout.js"
 * @typedef {(phase: string, index: number) => number} At
 * @typedef {{at: At, t: number, frame: number, selected: string | null, send: Function}} Now
 */

const HALF = BOX_HEIGHT / 2;
const MOST_SWITCHES = 6; // beside a row; the inspector has one for every head
const SWITCH = 16;

/**
 * One sublayer at one position, fed from the edge at `below`. Its strip is the state that it hands on.
 * @param {{moment: number, id: string, kind: string}} about
 * @param {{x: number, y: number, width: number, below: number}} place
 * @param {number[] | undefined} state
 * @param {unknown[]} lines
 */
function sublayer(about, { x, y, width, below }, state, lines = []) {
  const isAttention = about.kind.includes("attention");
  return part(
    about,
    upward(x, below, y + HALF),
    lines,
    box(x, y, width, BOX_HEIGHT, isAttention ? HALF : 3),
    strip(x, y, Math.max(10, width - 12), 8, state ?? []),
  );
}

/**
 * The edge that feeds the lowest layer in view: the embeddings', or that of the band above them.
 * @param {Layout} layout
 * @param {number} layer
 */
function floorOf(layout, layer) {
  return layout.y.embedding - 6 - (layer ? BAND : 0);
}

/**
 * The source token whose self-attention stands out.
 * @param {Data} data
 * @param {string | null} selected
 */
function focusOf(data, selected) {
  const [kind, place] = selected?.split(":") ?? [];
  const isOwn = ["source", "attend", "encoder"].includes(kind) && place in data.source;
  return isOwn ? Number(place) : data.focus;
}

/**
 * @param {Data} data
 * @param {Layout} layout
 * @param {Now} now
 * @param {number[]} layers
 */
function encoderRows(data, layout, { at, selected }, layers) {
  const [width, focus] = [cellWidth(layout.encoder), focusOf(data, selected)];
  return layers.map((layer, level) => {
    const [attention, feed] = layout.encoderRows(level);
    const below = level ? layout.encoderRows(level - 1)[1] - HALF : floorOf(layout, layer);
    return data.source.map((_, i) => {
      const x = layout.encoderX(i);
      /** @type {[number, number][]} */
      const keys = percentsOf(data.stacks.encoder, layer, i).map((p, j) => [layout.encoderX(j), p]);
      return [
        sublayer(
          { moment: at("read", 2 * layer + 1), id: `attend:${i}:${layer}`, kind: "attention self" },
          { x, y: attention, width, below },
          data.states["encoder.attended"]?.[layer][i],
          fan(keys, below, [x, attention], i === focus ? "focus" : "other"),
        ),
        sublayer(
          { moment: at("read", 2 * layer + 2), id: `encoder:${i}:${layer}`, kind: "encoder" },
          { x, y: feed, width, below: attention - HALF },
          data.states["encoder.state"]?.[layer][i],
        ),
      ];
    });
  });
}

/**
 * @param {Data} data
 * @param {Layout} layout
 * @param {Now} now
 * @param {number[]} layers
 * @param {number} t
 */
function decoderColumn(data, layout, { at, t: current }, layers, t) {
  const [x, width] = [layout.decoderX(t), cellWidth(layout.decoder)];
  const rows = layers.map((layer, level) => {
    const [self, cross, feed] = layout.decoderRows(level);
    const below = level ? layout.decoderRows(level - 1)[2] - HALF : floorOf(layout, layer);
    return [
      sublayer(
        { moment: at(`self${layer}`, t), id: `self:${t}:${layer}`, kind: "attention self" },
        { x, y: self, width, below },
        data.states["decoder.attended"]?.[layer][t],
        t === current ? fan(earlierKeys(data, layout, layer, t), below, [x, self]) : [],
      ),
      sublayer(
        { moment: at(`cross${layer}`, t), id: `cross:${t}:${layer}`, kind: "attention cross" },
        { x, y: cross, width, below: self - HALF },
        data.states["cross.attended"]?.[layer][t],
      ),
      sublayer(
        { moment: at(`feed${layer}`, t), id: `decoder:${t}:${layer}`, kind: "decoder" },
        { x, y: feed, width, below: cross - HALF },
        data.states["decoder.state"]?.[layer][t],
      ),
    ];
  });
  const isTopHidden = layers.at(-1) !== data.stacks.decoder.shape[0] - 1;
  const top = layout.decoderRows(layers.length - 1)[2] - HALF - (isTopHidden ? BAND : 0);
  return [targetToken(data, layout, at, t), rows, prediction(data, layout, at, t, top)];
}

/**
 * A band across one side for the layers beneath the window, and one for those above it.
 * @param {Layout} layout
 * @param {number[]} layers
 * @param {{count: number, left: number, right: number, top: number}} side
 */
function hiddenLayers(layout, layers, { count, left, right, top }) {
  /** @type {(y: number, first: number, last: number) => unknown} */
  const band = (y, first, last) =>
    first <= last && [
      svg("rect", { class: "band", x: left, y, width: right - left, height: BAND - 4, rx: 4 }),
      label(
        (left + right) / 2,
        y + BAND / 2 - 2,
        first < last ? `layers ${first} to ${last}` : `layer ${first}`,
        { class: "muted" },
      ),
    ];
  return [
    band(floorOf(layout, layers[0]), 1, layers[0]),
    band(top - HALF - BAND, layers[0] + layers.length + 1, count),
  ];
}

/**
 * The rows' names. Beneath an attention's name is a switch for each of its heads.
 * @param {Data} data
 * @param {Layout} layout
 * @param {Now} now
 * @param {Record<"encoder" | "decoder", number[]>} layers
 */
function rowNames(data, layout, { send }, layers) {
  const heads = data.stacks.cross.shape[1];
  const switches = data.canSwitchOff && heads <= MOST_SWITCHES ? headSwitches(data, send) : null;
  const gutter = layout.decoderStart - 102;
  /** @type {(x: number, y: number, text: string) => Element} */
  const name = (x, y, text) => label(x, y, text, { class: "muted name" });
  /** @type {(x: number, y: number, kind: Kind, layer: number) => unknown[]} */
  const attention = (x, y, kind, layer) => [
    name(x, switches ? y - 8 : y, `${kind === "cross" ? "cross" : "self"}-attention ${layer + 1}`),
    switches &&
      upTo(heads).map((head) =>
        svg(
          "g",
          { class: "head-switch", role: "button", ...switches(kind, layer, head) },
          svg("title", {}, switches(kind, layer, head).title),
          svg("rect", { x: x + SWITCH * head, y: y + 1, width: SWITCH - 2, height: SWITCH - 2, rx: 3 }),
          label(x + SWITCH * head + SWITCH / 2 - 1, y + SWITCH / 2, String(head + 1), { class: "index" }),
        ),
      ),
  ];
  const encoder = layers.encoder.map((layer, level) => {
    const [self, feed] = layout.encoderRows(level);
    return [attention(0, self, "encoder", layer), name(0, feed, `feed-forward ${layer + 1}`)];
  });
  const decoder = layers.decoder.map((layer, level) => {
    const [self, cross, feed] = layout.decoderRows(level);
    return [
      attention(gutter, self, "decoder", layer),
      attention(gutter, cross, "cross", layer),
      name(gutter, feed, `feed-forward ${layer + 1}`),
    ];
  });
  const { token, embedding } = layout.y;
  return [name(0, token, "token"), name(0, embedding, "embedding"), encoder, decoder];
}

/**
 * The layer at work on each side, and the latest layer to have looked at the source.
 * @param {Data} data
 * @param {number} frame
 */
function atWork(data, frame) {
  const [phase, index] = data.moments[frame];
  const [encoderTop, decoderTop] = [data.stacks.encoder, data.stacks.decoder].map((s) => s.shape[0] - 1);
  const decoder = phase === "predict" ? decoderTop : Number(/\d+/.exec(phase)?.[0] ?? 0);
  const encoder = phase === "read" ? Math.max(0, Math.floor((index - 1) / 2)) : encoderTop;
  return { encoder, decoder };
}

/**
 * @param {Data} data
 * @param {Layout} layout
 * @param {Now} now
 */
export function transformerParts(data, layout, now) {
  const { at, t, frame, selected } = now;
  const working = atWork(data, frame);
  const [encoderLayers, decoderLayers] = [data.stacks.encoder.shape[0], data.stacks.decoder.shape[0]];
  const layers = {
    encoder: layersAround(working.encoder, encoderLayers),
    decoder: layersAround(working.decoder, decoderLayers),
  };
  // The look at the source is that of the layer at work, unless another one of this step is selected.
  const layer =
    layers.decoder.find((l) => [`cross:${t}:${l}`, `weight:${t}:${l}`].includes(selected ?? "")) ??
    working.decoder;
  const look = {
    moment: at(`cross${layer}`, t),
    t,
    layer,
    top: layout.encoderRows(layers.encoder.length - 1)[1],
    y: layout.decoderRows(layers.decoder.indexOf(layer))[1],
  };
  const decoderTop = layout.decoderRows(layers.decoder.length - 1)[2];
  const encoder = {
    count: encoderLayers,
    left: layout.encoderX(-0.5),
    right: layout.encoderEnd,
    top: look.top,
  };
  const decoder = {
    count: decoderLayers,
    left: layout.decoderStart,
    right: layout.width - 4,
    top: decoderTop,
  };
  return [
    rowNames(data, layout, now, layers),
    sideTitles(data, layout),
    data.source.map((_, i) => sourceToken(data, layout, at("read", 0), i)),
    encoderRows(data, layout, now, layers.encoder),
    layout.steps.map((step) => decoderColumn(data, layout, now, layers.decoder, step)),
    crossAttention(data, layout, look),
    hiddenLayers(layout, layers.encoder, encoder),
    hiddenLayers(layout, layers.decoder, decoder),
  ];
}

/**
 * A moment's caption. That of the encoder's self-attention goes on to the token whose lines stand out.
 * @param {Data} data
 * @param {Now} now
 */
export function transformerCaption(data, { frame, selected }) {
  const [phase, index, caption] = data.moments[frame];
  if (phase !== "read" || index % 2 === 0) return caption;
  const focus = focusOf(data, selected);
  const percents = percentsOf(data.stacks.encoder, (index - 1) / 2, focus);
  const most = Math.max(...percents);
  if (!most) return `${caption} All its heads are switched off.`;
  const key = percents.indexOf(most);
  const to = key === focus ? "itself" : `“${data.source[key]}”`;
  return `${caption} “${data.source[focus]}” gives ${to} ${most}%, in the mean of the heads.`;
}
