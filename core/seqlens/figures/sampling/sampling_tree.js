// @ts-check
// The draws as a tree of tokens. A row is one output, and a branch is as thick as its count.
import { svg, textWidth } from "../common/base.js";

/** @import { Words } from "./sampling_sliders.js" */
/** @typedef {{gloss: string?, finished: boolean, isBeam: boolean}} Output */
/** @typedef {{id: number, label: string, count: number, parent: number, rank: number, output?: Output}} Node */
/** @typedef {Node & {x: number, y: number, width: number, children: Placed[], up?: Placed}} Placed */

const [ROW, BOX, FONT, SMALL] = [29, 21, 14, 12];
const [GAP, FORK] = [3, 36]; // between two tokens: where the count stays, and where it falls

/**
 * The root and the nodes of the first `rows` outputs. A node's commonest child goes on in its row.
 * @param {Node[]} tree
 * @param {number} rows
 * @param {number} count
 * @param {(text: string, size: number) => number} measure
 */
function laidOut(tree, rows, count, measure) {
  /** @type {Placed[]} */
  const nodes = [{ id: -1, label: "<s>", count, parent: -1, rank: 0 }, ...tree]
    .filter(({ rank }) => rank < rows)
    .map((node) => ({ ...node, x: 1, y: 0, width: measure(node.label, FONT) + 8, children: [] }));
  for (const node of nodes.slice(1)) {
    node.up = nodes[node.parent + 1];
    node.up.children.push(node);
  }
  let row = 0;
  for (const waiting = [nodes[0]]; waiting.length; ) {
    const node = /** @type {Placed} */ (waiting.pop());
    const gap = node.children.length > 1 || node.children[0]?.count !== node.count ? FORK : GAP;
    node.y = (row + 0.5) * ROW + 6;
    for (const child of node.children) child.x = node.x + node.width + gap;
    waiting.push(...node.children.sort((a, b) => b.count - a.count).toReversed());
    if (!node.children.length) row += 1;
  }
  return { nodes, height: row * ROW + 8 };
}

/**
 * @param {Placed | undefined} node
 * @returns {number[]}
 */
function idsOf(node) {
  return node?.up ? [...idsOf(node.up), node.id] : [];
}

/**
 * The branch into a node, with its count where that differs from its parent's.
 * @param {Placed} node
 * @param {Placed} up
 * @param {number} total
 */
function branch({ x, y, count }, up, total) {
  const from = up.x + up.width;
  const d = y === up.y ? `M${from} ${y}H${x}` : `M${from} ${up.y}q7 0 7 8V${y - 8}q0 8 8 8H${x}`;
  const thickness = 1 + (6 * count) / total;
  const place = { class: "count", x: x - 3, y: y - 2 - thickness / 2 };
  return [svg("path", { d, "stroke-width": thickness }), x - from > GAP + 1 && svg("text", place, count)];
}

/**
 * The classes and texts of what follows an output: its count, its tags and its English.
 * @param {number} count
 * @param {Output} output
 * @param {Words} words
 */
function remarks(count, { gloss, finished, isBeam }, words) {
  return [
    ["times", count ? `×${count}` : ""],
    ["tag", isBeam ? words[count ? "beam" : "undrawn"] : ""],
    ["muted", finished ? "" : words.unfinished],
    ["gloss", gloss ?? ""],
  ].filter(([, text]) => text);
}

/**
 * The tokens that follow `prefix` are marked. `choose` is given the prefix of a clicked token.
 * @param {HTMLElement} root
 * @param {{tree: Node[], rows: number, count: number, prefix: number[], words: Words}} data
 * @param {((prefix: number[]) => void)?} choose
 */
export function drawTree(root, { tree, rows, count, prefix, words }, choose) {
  /** @type {(text: string, size: number) => number} */
  const measure = (text, size) => textWidth(text, size, root);
  const { nodes, height } = laidOut(tree, rows, count, measure);
  const hasBeam = tree.some(({ output }) => output?.isBeam);
  const chosen = prefix.reduce(
    (/** @type {Placed | undefined} */ node, id) => node?.children.find((child) => child.id === id),
    nodes[0],
  );
  let width = 0;

  /** @param {Placed} node */
  function ending({ x, y, width: own, count: times, output, children }) {
    const hidden = children.reduce((left, child) => left - child.count, times);
    if (!output)
      return hidden > 0 && svg("text", { class: "count hidden", x: x + own + 33, y: y + 15 }, `+${hidden}`);
    const parts = remarks(times, output, words);
    const room = parts.reduce((total, [, text]) => total + 1.06 * measure(text, SMALL + 1) + 8, 0);
    width = Math.max(width, x + own + room);
    const spans = parts.map(([kind, text]) => svg("tspan", { class: kind, dx: 7 }, text));
    return svg("text", { class: "remarks", x: x + own, y: y + 4.5 }, spans);
  }

  /** @param {Placed} node */
  function token(node) {
    const { x, y, up, label } = node;
    const pick = choose && up && (() => choose(idsOf(up)));
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => event.key === "Enter" && pick?.();
    return svg(
      "g",
      {
        class: up && up === chosen ? "token chosen" : "token",
        ...(pick && { role: "button", tabindex: 0, "aria-label": label, onclick: pick, onkeydown }),
      },
      svg("rect", { x, y: y - BOX / 2, width: node.width, height: BOX, rx: 4 }),
      svg("text", { x: x + node.width / 2, y: y + 4.5 }, label),
    );
  }

  /** @param {Placed} node */
  const kind = (node) => `${hasBeam && node.rank === 0 ? "beam" : ""} ${node.count ? "" : "undrawn"}`;
  const layers = [
    // Beam search's branches come last, so that they lie on top.
    nodes
      .toReversed()
      .map((node) => svg("g", { class: kind(node) }, node.up && branch(node, node.up, count))),
    nodes.map((node) => svg("g", { class: kind(node) }, token(node), ending(node))),
  ];
  const style = `max-width: ${1.15 * width}px; --natural: ${width}px`;
  return svg("svg", { class: "tree", viewBox: `0 0 ${width} ${height}`, style }, layers);
}
