// The tree of one search: a column a step, a row a rank. layout.py says where things stand.
import { fixed, svg, textWidth } from "../common/base.js";

const ROW = 24;
const NODE_HEIGHT = 20;
export const GHOST = -1; // the rank of a token of the user's translation that nobody proposed
const CUT_GAP = 8;
export const CELL_GAP = 8;
const LABEL_SIZE = 13;
const NUMBER_SIZE = 11.5;
const NODE_MARGINS = 13;
const EDGE_STUB = 12;

// Reads the compact arrays of a layout.
export class Search {
  constructor(layout) {
    Object.assign(this, layout);
  }

  node(step, rank) {
    const isGhost = rank === GHOST;
    const [word, proposer, own, sum, choice] = isGhost ? this.ghost.nodes[step] : this.columns[step].nodes[rank];
    const parent = isGhost && step ? this.ghost.path[step - 1] ?? GHOST : proposer;
    const [label, piece] = this.words[word];
    return { step, rank, parent, label, piece, own, sum, choice, fate: this.fate(step, rank) };
  }

  fate(step, rank) {
    if (rank === GHOST) return "unproposed";
    if (rank >= this.beam) return "pruned";
    return this.columns[step].ended.includes(rank) ? "finished" : "kept";
  }

  path(step, rank) {
    const path = [this.node(step, rank)];
    while (path[0].step) path.unshift(this.node(path[0].step - 1, path[0].parent));
    return path;
  }

  text(step, rank) {
    const pieces = this.path(step, rank).map(({ piece }) => (piece === "</s>" ? "" : piece));
    return pieces.join("").replace(/▁+/g, " ").trim();
  }

  survivors(step) {
    return this.columns[step].nodes.slice(0, this.beam).map((_, rank) => this.node(step, rank));
  }

  attention({ step, rank, parent }) {
    return rank === GHOST ? this.ghost.attention?.[step] : this.columns[step].attention?.[parent];
  }
}

export function curve(x1, y1, x2, y2) {
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

export function nodeAt(event) {
  const data = event.target.closest?.("[data-rank]")?.dataset;
  return data && { step: Number(data.step), rank: Number(data.rank) };
}

// Draws a Search up to a step and phase. Only the front column holds all its candidates, and it
// keeps its elements from phase to phase, so that they glide to their new places.
export class Tree {
  constructor(search, themed) {
    Object.assign(this, { search, themed, folded: true, drawn: [], widths: new Map() });
    const { root, start } = search;
    this.element = svg("g", { class: "tree" },
      svg("g", { class: "node root" },
        svg("rect", { width: root, height: NODE_HEIGHT, rx: 5 }),
        svg("text", { x: 6, y: 14.5 }, start),
        svg("text", { class: "number", x: root - 5, y: 14.5 }, "0.00")));
  }

  fold(folded) {
    this.folded = folded;
    this.drawn.splice(0).forEach((column) => column?.element.remove());
  }

  // `phase` "settled" draws `step` like those before it. Gives the size of the drawing.
  show(step, phase) {
    const { columns, ghost } = this.search;
    const isOver = phase === "stop" || phase === "final";
    const last = isOver ? Math.max(columns.length, ghost?.nodes.length ?? 0) - 1 : step;
    const front = isOver || phase === "settled" ? null : step;
    for (let t = 0; t <= Math.max(last, this.drawn.length - 1); t++) {
      const state = t > last ? undefined : t === front ? "front" : "past";
      if (this.drawn[t]?.state === state) continue;
      this.drawn[t]?.element.remove();
      this.drawn[t] = state && this.column(t, state);
      if (state) this.element.append(this.drawn[t].element);
    }
    this.element.dataset.phase = phase;
    const [x, width] = this.place(last);
    const right = front === null ? x + width : this.arrange(this.drawn[front], phase);
    return { width: right, height: this.height() };
  }

  // For a projector, where nothing scrolls: the step from which whole columns fit into `room`,
  // up to the edge `right`. The proposers of `step` always stay.
  firstFitting(step, right, room) {
    let first = -1;
    while (first < step - 1 && right - this.leftOf(first) > room) first++;
    return first;
  }

  leftOf(step) {
    return step < 0 ? 0 : this.place(step)[0] - EDGE_STUB;
  }

  hideBefore(first) {
    const columns = [this.element.firstChild, ...this.drawn.map((column) => column?.element)];
    columns.forEach((element, i) => element?.setAttribute("visibility", i - 1 < first ? "hidden" : "inherit"));
  }

  mark(name, path) {
    this.element.querySelectorAll(`.${name}`).forEach((element) => element.classList.remove(name));
    for (const { step, rank } of path) {
      const parts = this.drawn[step]?.element.querySelectorAll(`[data-rank="${rank}"]`);
      parts?.forEach((element) => element.classList.add(name));
    }
  }

  place(step) {
    return step < 0 ? [0, this.search.root] : this.search.places[this.folded ? "folded" : "open"][step];
  }

  visible(step) {
    const column = this.search.columns[step];
    return !column ? [] : this.folded ? column.shown : [...column.nodes.keys()];
  }

  rows() {
    const { rows, columns } = this.search;
    return this.folded ? rows : Math.max(...columns.map(({ nodes }) => nodes.length));
  }

  rowTop(row) {
    return row * ROW + (row < this.search.beam ? 0 : CUT_GAP);
  }

  // Below the rows come the count of folded candidates, then the ghost's lane.
  laneTop() {
    return this.rowTop(this.rows()) + (this.rows() > this.search.beam ? 16 : 0);
  }

  height() {
    const { ghost } = this.search;
    return this.laneTop() + (ghost && ghost.nodes.length > ghost.path.length ? ROW : 0);
  }

  top(step, rank) {
    if (step < 0) return 0;
    return rank === GHOST ? this.laneTop() : this.rowTop(this.visible(step).indexOf(rank));
  }

  column(step, state) {
    const { columns, places, ghost } = this.search;
    const isFront = state === "front";
    const [x, settledWidth] = this.place(step);
    const width = isFront ? places.open[step][1] : settledWidth;
    const ranks = isFront ? [...columns[step].nodes.keys()] : this.visible(step);
    const isHaunted = ghost && step >= ghost.path.length && step < ghost.nodes.length;
    const nodes = [...ranks, ...(isHaunted ? [GHOST] : [])].map((rank) => this.search.node(step, rank));
    const boxes = nodes.map((node) => this.box(node, width));
    const guides = svg("g", { class: "guides" });
    const element = svg("g", { class: `column ${state}` }, guides, this.cutOff(step, x, width), boxes);
    if (!isFront) {
      const tops = nodes.map((node) => this.top(step, node.rank));
      boxes.forEach((box, i) => (box.style.transform = `translate(${x}px, ${tops[i]}px)`));
      guides.append(...nodes.map((node, i) => this.edge(node, tops[i])).reverse(), this.heading(x, `step ${step + 1}`));
      const hidden = (columns[step]?.nodes.length ?? 0) - ranks.length;
      if (hidden) guides.append(this.heading(x, `+ ${hidden} more`, this.rowTop(ranks.length) + 9));
    }
    return { state, step, element, guides, nodes, boxes, x, width };
  }

  // Puts the front's candidates in a row for each proposer, or in rank order. Gives the right edge.
  arrange({ step, guides, nodes, boxes, x, width }, phase) {
    const isRanked = phase !== "propose" && phase !== "add";
    const rows = this.rows();
    const cells = nodes.map(({ rank, parent, choice }) => {
      if (rank === GHOST) return { across: 0, y: this.laneTop() };
      if (!isRanked) return { across: choice, y: this.rowTop(parent) };
      return { across: Math.floor(rank / rows), y: this.rowTop(rank % rows) };
    });
    const left = (across) => x + across * (width + CELL_GAP);
    boxes.forEach((box, i) => {
      box.style.transform = `translate(${left(cells[i].across)}px, ${cells[i].y}px)`;
      box.querySelector(".number").textContent = fixed(phase === "propose" ? nodes[i].own : nodes[i].sum);
    });
    const count = this.search.columns[step].nodes.length;
    const across = Math.max(...cells.map((cell) => cell.across)) + 1;
    const ranks = (i) => [...new Set([i * rows + 1, Math.min(count, (i + 1) * rows)])].join("–");
    const headings = Array.from({ length: across }, (_, i) =>
      this.heading(left(i), isRanked ? `rank ${ranks(i)}` : `choice ${i + 1}`));
    const firsts = nodes.map((node, i) => ({ node, ...cells[i] })).filter((cell) => !cell.across);
    const bands = firsts.filter(({ node }) => !isRanked && node.rank !== GHOST).map(({ y }) =>
      svg("rect", { class: "band", x: x - 3, y: y - 1.5, width: left(across) - x - 2, height: NODE_HEIGHT + 3, rx: 7 }));
    const edges = firsts.map(({ node, y }) => this.edge(node, y, isRanked)).reverse();
    guides.replaceChildren(...bands, ...edges, ...headings);
    return left(across);
  }

  heading(x, text, y = -7) {
    return svg("text", { class: "heading", x: x + 3, y }, text);
  }

  cutOff(step, x, width) {
    const { columns, beam } = this.search;
    const y = beam * ROW + (CUT_GAP - ROW + NODE_HEIGHT) / 2;
    return columns[step]?.nodes.length > beam && svg("path", { class: "cut-off", d: `M${x - 4} ${y}h${width + 8}` });
  }

  roles({ step, rank, fate }) {
    const { greedy, winner, ghost } = this.search;
    const isGhost = rank === GHOST || ghost?.path[step] === rank;
    return [fate, greedy[step] === rank && "greedy", winner[step] === rank && "winner", isGhost && "ghost"].filter(Boolean);
  }

  // An edge to a whole row of proposals belongs to none of them.
  edge(node, y, isOwn = true) {
    const [parentX, parentWidth] = this.place(node.step - 1);
    const parentY = this.top(node.step - 1, node.parent);
    const d = curve(parentX + parentWidth, parentY + NODE_HEIGHT / 2, this.place(node.step)[0], y + NODE_HEIGHT / 2);
    const roles = isOwn || node.rank === GHOST ? this.roles(node) : [];
    return svg("path", { class: ["edge", ...roles].join(" "), d, "data-step": node.step, "data-rank": node.rank });
  }

  measure(text, size) {
    const key = `${size} ${text}`;
    if (!this.widths.has(key)) this.widths.set(key, textWidth(text, size, this.themed));
    return this.widths.get(key);
  }

  box(node, width) {
    const roles = this.roles(node);
    const sum = fixed(node.sum, node.sum <= -100 ? 1 : 2);
    const room = width - NODE_MARGINS - this.measure(sum.replace(/\d/g, "0"), NUMBER_SIZE);
    const overruns = this.measure(node.label, LABEL_SIZE) > room;
    const squeeze = overruns ? { textLength: room, lengthAdjust: "spacingAndGlyphs" } : {};
    return svg("g", { class: ["node", ...roles].join(" "), "data-step": node.step, "data-rank": node.rank },
      svg("rect", { width, height: NODE_HEIGHT, rx: 5 }),
      roles.includes("greedy") && svg("path", { class: "flag", d: "M-5 4l8 6l-8 6z" }),
      svg("text", { class: "label", x: 6, y: 14.5, ...squeeze }, node.label),
      svg("text", { class: "number", x: width - 4, y: 14.5 }, sum));
  }
}
