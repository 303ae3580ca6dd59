// One network of the comparison. Tokens run down, and each is worked on from left to right.
import { fixed, svg, textWidth } from "../common/base.js";

const ROW = 19;
const TITLE = 36;
const FAINTEST = 0.03;

const clipped = (label) => ([...label].length > 12 ? `${[...label].slice(0, 11).join("")}…` : label);

function layoutOf(net, root) {
  const widest = (labels) => Math.max(...labels.map((label) => textWidth(clipped(label), 13, root)));
  const depth = { encoder: net.encoder?.length ?? 1, decoder: net.cross.length };
  const pitch =
    Math.max(depth.encoder, depth.decoder) > 3 ? { encoder: 27, decoder: 40 } : { encoder: 78, decoder: 90 };
  const embedding = widest([...net.source, ...net.fed]) + 20;
  const input = embedding + (net.addsPositions ? 48 : 0);
  const encoder = (layer) => input + (layer + 1) * pitch.encoder;
  const states = encoder(depth.encoder - 1);
  // A recurrent decoder goes on from the encoder's last state, so it stands right under it.
  const start = net.cell ? states : states + 18;
  const decoder = (layer) => start + layer * pitch.decoder;
  const cross = (layer) => decoder(layer) + (net.cell ? 64 : 0.45 * pitch.decoder);
  const output = cross(depth.decoder - 1) + (net.cell || depth.decoder < 4 ? 56 : 26);
  const source = (i) => TITLE + (i + 0.5) * ROW;
  const target = (t) => source(net.source.length + t) + TITLE + 6;
  const width = output + widest(net.written.map(({ label }) => label)) + 56;
  return { depth, embedding, input, encoder, states, decoder, cross, output, source, target, width };
}

const line = (kind, x1, y1, x2, y2, more = {}) => svg("line", { class: kind, x1, y1, x2, y2, ...more });
const box = (kind, x, y, title) =>
  svg("rect", { class: kind, x: x - 6, y: y - 6, width: 12, height: 12, rx: 3 }, svg("title", {}, title));
const dot = (kind, cx, cy, r, title) => svg("circle", { class: kind, cx, cy, r }, svg("title", {}, title));
const arrow = (x, from, to) => {
  const sign = Math.sign(to - from);
  const d = `M${x} ${from + 6 * sign}V${to - 7 * sign}m-3 ${-4 * sign}l3 ${4 * sign}l3 ${-4 * sign}`;
  return svg("path", { class: "hand-on", d });
};

function fanIn(weights, fromX, rowY, x, y) {
  return weights.map(
    (weight, j) =>
      weight >= FAINTEST && line("look", fromX, rowY(j), x, y, { "stroke-width": 0.4 + 5 * weight }),
  );
}

function rowStart(net, at, label, y, end, isLead) {
  return [
    line("wire", at.embedding, y, end, y),
    svg(
      "text",
      { x: at.embedding - 12, y: y + 4, "text-anchor": "end", class: isLead && "muted" },
      clipped(label),
    ),
    box("kept", at.embedding, y, "Embedding"),
    net.addsPositions && dot("replaced", at.input, y, 5, "Its position is added"),
  ];
}

function encoderRow(net, at, i, now) {
  const y = at.source(i);
  const layers = Array.from({ length: at.depth.encoder }, (_, layer) => layer);
  const title = net.cell ?? "Self-attention, then a feed-forward layer";
  const isLater = net.cell && !net.bothWays && now.reading && i > now.index;
  return svg(
    "g",
    { class: isLater ? "later" : now.reading && i === now.index && "now" },
    rowStart(net, at, net.source[i], y, at.states, i < net.lead),
    net.cell && i > 0 && arrow(at.states - 3 * net.bothWays, at.source(i - 1), y),
    net.bothWays && i > 0 && arrow(at.states + 3, y, at.source(i - 1)),
    layers.map((layer) => box("replaced", at.encoder(layer), y, title)),
  );
}

function decoderRow(net, at, t, now) {
  const y = at.target(t);
  const { label, probability } = net.written[t];
  const title = net.cell ?? "Masked self-attention";
  const above = t ? at.target(t - 1) : at.source(net.source.length - 1);
  const isLater = now.reading || t > now.index;
  const chance = probability === undefined ? " given" : ` ${fixed(probability)}`;
  return svg(
    "g",
    { class: isLater ? "later" : t === now.index && "now" },
    rowStart(net, at, net.fed[t], y, at.output),
    net.cell && arrow(at.states, above, y),
    net.cross.map((_, layer) => [
      box("replaced", at.decoder(layer), y, title),
      dot(
        "kept",
        at.cross(layer),
        y,
        5,
        net.cell ? "Attention" : "Cross-attention, then a feed-forward layer",
      ),
    ]),
    box("kept", at.output, y, "Softmax over the vocabulary"),
    svg("text", { x: at.output + 12, y: y + 4 }, clipped(label), svg("tspan", { class: "muted" }, chance)),
  );
}

function selfAttention(net, at, { reading, index }) {
  if (net.cell) return null;
  if (reading) {
    const before = (layer) => (layer ? at.encoder(layer - 1) : at.input);
    return net.encoder.map((rows, l) =>
      fanIn(rows[index], before(l), at.source, at.encoder(l), at.source(index)),
    );
  }
  const before = (layer) => (layer ? at.cross(layer - 1) : at.input);
  return net.decoder.map((rows, l) =>
    fanIn(rows[index], before(l), at.target, at.decoder(l), at.target(index)),
  );
}

// A dot's area is the weight that its column's layer gives its row's source token.
function crossAttention(net, at, t) {
  const last = at.cross(at.depth.decoder - 1);
  return [
    net.source.map((_, i) => line("wire", at.states, at.source(i), last, at.source(i))),
    net.cross.map((rows, layer) => [
      line("feed", at.cross(layer), at.source(0), at.cross(layer), at.target(t)),
      rows[t].map((weight, i) =>
        dot("weight", at.cross(layer), at.source(i), 10 * Math.sqrt(weight), fixed(weight)),
      ),
    ]),
  ];
}

function titles(net, at) {
  const count = (n) => `${n} layer${n > 1 ? "s" : ""}`;
  const title = (y, text) => svg("text", { class: "part", x: 0, y }, text);
  const top = at.target(0) - TITLE + 4;
  if (net.cell) return [title(12, `Encoder: ${net.cell}`), title(top, "Decoder")];
  return [
    title(12, `Encoder: ${count(at.depth.encoder)}`),
    title(top, `Decoder: ${count(at.depth.decoder)}`),
  ];
}

// A deep network has no room for a name over each layer.
function columnNames(net, at) {
  const isDeep = Math.max(at.depth.encoder, at.depth.decoder) > 3;
  const over = (y) => (x, text) => svg("text", { class: "name muted", x, y: y - 12 }, text);
  const [above, below] = [over(at.source(0)), over(at.target(0))];
  const start = (name) => [name(at.embedding, "embed"), net.addsPositions && name(at.input, "position")];
  const middle = (layer, depth) => (layer(0) + layer(depth - 1)) / 2;
  const layers = isDeep
    ? [
        above(middle(at.encoder, at.depth.encoder), "self-attention"),
        below(middle(at.decoder, at.depth.decoder), "■ self- and ● cross-attention"),
      ]
    : [
        (net.encoder ?? [net.cell]).map((_, l) => above(at.encoder(l), net.cell ?? "self-attention")),
        net.cross.map((_, l) => [
          below(at.decoder(l), net.cell ?? "self"),
          below(at.cross(l), net.cell ? "attention" : "cross"),
        ]),
      ];
  return [start(above), start(below), layers, below(at.output, "softmax")];
}

// `now.index` is the source token in focus while `now.reading`, and then the step.
export function familyPanel(net, now, root) {
  const at = layoutOf(net, root);
  const [width, height] = [at.width, at.target(net.fed.length) - 4];
  return svg(
    "svg",
    {
      class: "family",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": net.name,
    },
    titles(net, at),
    selfAttention(net, at, now),
    !now.reading && crossAttention(net, at, now.index),
    net.source.map((_, i) => encoderRow(net, at, i, now)),
    net.fed.map((_, t) => decoderRow(net, at, t, now)),
    columnNames(net, at),
  );
}
