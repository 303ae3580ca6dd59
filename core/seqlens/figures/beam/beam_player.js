// The beam player: the search phase by phase, with no call to a server.
import { placeInAddress } from "../common/address.js";
import { html, prefersReducedMotion, svg } from "../common/base.js";
import { explainOnHover, inspection } from "./beam_inspector.js";
import { LIST_ROW, flyToShelf, hypothesisLists } from "./beam_lists.js";
import { Transport } from "./beam_transport.js";
import { CELL_GAP, Search, Tree, nodeAt } from "./beam_tree.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const PHASE_MILLISECONDS = 2400;
const PHASES = { propose: "Propose", add: "Add", rank: "Rank", cut: "Cut", shelve: "Shelve", stop: "Stop", final: "Result" };
const MARGIN = { left: 2, top: 21, right: 4 };
const PAST_SHARE = 0.25;
const SMALLEST_SCALE = 0.8; // a finished tree shrinks this far to fit, and scrolls beyond that

const prunes = ({ columns, beam }) => columns.some(({ nodes }) => nodes.length > beam);

function legend(search) {
  const ends = search.columns.some(({ ended }) => ended.length);
  const keys = {
    kept: "kept", pruned: prunes(search) && "pruned", finished: ends && "finished", winner: "winner",
    greedy: "greedy's path", line: prunes(search) && "cut-off", ghost: search.ghost && "yours",
  };
  const entries = Object.entries(keys).filter(([, text]) => text);
  return html("span", { class: "legend muted" }, entries.map(([name, text]) => html("span", {}, html("i", { class: `key-${name}` }), text)));
}

class BeamPlayer {
  constructor(root, data) {
    Object.assign(this, { root, data, search: new Search(data.tree) });
    this.tree = new Tree(this.search, root);
    this.transport = new Transport(root, data.frames.length, PHASE_MILLISECONDS, (...frame) => this.draw(...frame));
    this.phases = Object.entries(PHASES).map(([phase, name]) => html("li", { "data-name": phase }, name));
    this.counter = html("span", { class: "counter" });
    this.transport.element.append(this.counter, html("ol", { class: "phases", "aria-label": "Phases" }, this.phases));
    this.caption = html("p", { class: "caption", "aria-live": "polite" });
    this.drawing = svg("svg", {}, svg("g", { transform: `translate(${MARGIN.left} ${MARGIN.top})` }, this.tree.element));
    const onclick = (event) => this.select(nodeAt(event));
    this.stage = html("div", { class: "stage", tabindex: 0, role: "group", "aria-label": "Search tree", onclick }, this.drawing);
    const listed = Math.max(this.search.beam, data.ranking.length);
    this.lists = html("div", { class: "lists", style: `min-height: ${(listed + 1) * LIST_ROW + 3}px`, onclick });
    this.inspector = html("aside", { class: "inspector", "aria-label": "Selected hypothesis" });
    this.element = root.appendChild(html("div", { class: "player beam-player" },
      this.transport.element, this.caption,
      html("div", { class: "body" }, html("div", {}, this.stage, this.lists), this.inspector), this.footer()));
    this.hideTip = explainOnHover(this.tree, this.element);
  }

  footer() {
    const fold = html("input", { type: "checkbox", checked: "", onchange: () => this.fold(fold.checked) });
    this.foldBox = fold;
    return html("div", { class: "footer" }, legend(this.search),
      prunes(this.search) && html("label", { class: "muted hint" }, fold, "Fold the pruned"),
      html("span", { class: "muted hint" }, "Keys: ← → phase, with Shift a step, ↑ ↓ select"),
      downloadBar("beam-search", () => pictureOf(this.drawing), { json: () => JSON.stringify(this.data) }));
  }

  draw(frame, isNext = false) {
    const [step, phase, caption] = this.data.frames[frame];
    Object.assign(this, { step, phase });
    this.hideTip();
    this.caption.textContent = caption;
    this.counter.textContent = `Step ${step + 1} of ${this.search.columns.length}`;
    this.transport.slider.setAttribute("aria-valuetext", `Step ${step + 1}: ${PHASES[phase]}`);
    this.phases.forEach((item) => item.setAttribute("aria-current", item.dataset.name === phase));
    if (this.lists.contains(this.root.getRootNode().activeElement)) this.stage.focus({ preventScroll: true });
    this.lists.replaceChildren(...hypothesisLists(this.search, this.data, step, phase));
    this.size = this.tree.show(step, phase);
    if (this.selected && this.selected.step > step && !this.isOver()) this.select(null);
    this.markSelection();
    this.fit();
    this.follow(isNext);
    if (isNext && phase === "shelve") flyToShelf(this.element, step, this.transport.glide);
    this.onChange?.();
  }

  isOver() {
    return this.phase === "stop" || this.phase === "final";
  }

  fit() {
    const [width, height] = [this.size.width + MARGIN.left + MARGIN.right, this.size.height + MARGIN.top];
    const fitting = Math.min(1, (this.stage.clientWidth - 1) / width);
    this.scale = this.isOver() && !this.data.presented && fitting >= SMALLEST_SCALE ? fitting : 1;
    // The drawing keeps its width through a step, or the view would jump as the front is ranked.
    const room = this.isOver() ? width : Math.max(width, this.frontEnd());
    const first = this.data.presented ? this.tree.firstFitting(this.step, room, this.stage.clientWidth) : -1;
    const left = this.tree.leftOf(first);
    this.tree.hideBefore(first);
    this.drawing.setAttribute("viewBox", `${left} 0 ${room - left} ${height / this.scale}`);
    this.drawing.setAttribute("width", (room - left) * this.scale);
    this.drawing.setAttribute("height", height);
  }

  // Where the rows of proposals end.
  frontEnd() {
    const { places, columns } = this.search;
    const proposals = Math.max(...columns[this.step].nodes.map((node) => node.at(-1))) + 1;
    return this.tree.place(this.step)[0] + proposals * (places.open[this.step][1] + CELL_GAP) + MARGIN.left + MARGIN.right;
  }

  // Shows as much of the front as fits beside its proposers and a little of their past.
  follow(isSmooth) {
    const { clientWidth, scrollWidth } = this.stage;
    const past = this.tree.place(this.step - 1)[0] - PAST_SHARE * clientWidth;
    const left = this.isOver() ? scrollWidth : Math.min(past, this.frontEnd() - clientWidth);
    this.stage.scrollTo({ left, behavior: isSmooth && !prefersReducedMotion() ? "smooth" : "instant" });
  }

  // The ghost's fall if there is one; else the start of the tree.
  showOpening() {
    const { ghost } = this.search;
    const fall = ghost ? this.tree.place(Math.min(ghost.path.length, ghost.nodes.length - 1))[0] : 0;
    if (this.isOver()) this.stage.scrollLeft = fall - this.stage.clientWidth / 2;
  }

  fold(folded) {
    this.tree.fold(folded);
    this.draw(this.transport.frame);
  }

  select(at) {
    this.selected = at;
    const path = at ? this.search.path(at.step, at.rank) : [];
    const close = () => {
      this.select(null);
      this.stage.focus({ preventScroll: true });
    };
    this.inspector.replaceChildren(...(at ? inspection(this.search, path, this.root, close) : []));
    this.markSelection();
    this.fit();
    this.tree.element.querySelector(`.node[data-step="${at?.step}"].selected`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.onChange?.();
  }

  markSelection() {
    this.tree.mark("selected", this.selected ? this.search.path(this.selected.step, this.selected.rank) : []);
  }

  // Up and down the candidates of the step in view.
  selectNext(move) {
    const ranks = this.tree.drawn[this.step].nodes.map(({ rank }) => rank);
    const place = this.selected?.step === this.step ? ranks.indexOf(this.selected.rank) + move : 0;
    this.select({ step: this.step, rank: ranks.at(place % ranks.length) });
  }

  // From cut to cut, so that each press shows one more column decided.
  skip(move) {
    const cuts = this.data.frames.flatMap(([, phase], frame) => (phase === "cut" ? [frame] : []));
    const { frame, last } = this.transport;
    this.transport.jump(move > 0 ? cuts.find((cut) => cut > frame) ?? last : cuts.findLast((cut) => cut < frame) ?? 0);
  }
}

// The frame, the selection and the folding are in the address, and in a saved file.
function linkPlayer(player, visit) {
  const address = placeInAddress("beam", visit);
  const [step, rank] = (address.linked.get("node") ?? "").split(".").map((part) => parseInt(part) - 1);
  const opening = player.data.presented ? 0 : player.transport.last;
  player.transport.show((parseInt(address.linked.get("frame")) || opening + 1) - 1);
  if (address.linked.has("unfolded")) player.fold((player.foldBox.checked = false));
  const isDrawn = player.tree.element.querySelector(`.node[data-step="${step}"][data-rank="${rank}"]`);
  if (isDrawn) player.select({ step, rank });
  player.onChange = () => address.keep({
    frame: player.transport.frame === player.transport.last && !player.data.presented ? null : player.transport.frame + 1,
    node: player.selected ? `${player.selected.step + 1}.${player.selected.rank + 1}` : null,
    unfolded: player.foldBox.checked ? null : "true",
  });
  player.onChange();
  return address;
}

export function render(root, data) {
  const player = new BeamPlayer(root, data);
  const link = linkPlayer(player, data.visit);
  player.showOpening();
  const stopTransport = player.transport.listen({
    "Shift+ArrowLeft": () => player.skip(-1),
    "Shift+ArrowRight": () => player.skip(1),
    ArrowUp: () => player.selectNext(-1),
    ArrowDown: () => player.selectNext(1),
    Escape: () => player.select(null),
  }, data.alone);
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => player.fit()));
  resizing.observe(player.stage);
  return () => {
    stopTransport();
    resizing.disconnect();
    link.stop();
  };
}
