// A network of either family, unrolled over a sentence and played moment by moment, without a server.
import { Transport } from "../beam/beam_transport.js";
import { placeInAddress } from "../common/address.js";
import { html, prefersReducedMotion, svg } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { rememberFocus } from "../common/focus.js";
import { changesPanel } from "../heads/head_changes.js";
import { attentionParts } from "./network_attention.js";
import { backwardCaption, backwardParts } from "./network_backward.js";
import { inspection, RECURRENT_KINDS } from "./network_inspector.js";
import { around, FONT, layoutOf } from "./network_layout.js";
import { contextParts, decoderParts, encoderParts, rowNames } from "./network_parts.js";
import { switchBoard } from "./network_switches.js";
import { transformerKinds } from "./transformer_inspector.js";
import { transformerLayout } from "./transformer_layout.js";
import { transformerCaption, transformerParts } from "./transformer_parts.js";

const MOMENT_MILLISECONDS = 1700;
const PADDING = 34;
const INSPECTOR = 364; // its width, with the gap before it
const OF_A_STEP = /^(target|decoder|score|weight|sum|readout|softmax|self|cross):(\d+)/;

const FAMILIES = {
  recurrent: {
    layout: layoutOf,
    kinds: () => RECURRENT_KINDS,
    parts: (data, layout, { at, t, isBackward }) => [
      rowNames(data, layout, isBackward),
      encoderParts(data, layout, at),
      contextParts(data, layout, at),
      decoderParts(data, layout, at),
      isBackward
        ? backwardParts(data, layout, t)
        : data.attention !== "none" && attentionParts(data, layout, at, t),
    ],
    caption: (data, { t, frame, isBackward }) =>
      isBackward ? backwardCaption(data, t) : data.moments[frame][2],
  },
  transformer: {
    layout: transformerLayout,
    kinds: transformerKinds,
    parts: transformerParts,
    caption: transformerCaption,
  },
};

function hintOf(data) {
  const labels = [...data.source, ...data.steps.map((step) => step.wanted)];
  return [
    "Click any part",
    data.canSwitchOff && !data.isStatic && ", or a head's number to switch it off",
    ". ",
    data.embeddings[0].length > 0 &&
      "Strips are a vector's first numbers, blue above zero and orange below. ",
    labels.some((label) => /^·./.test(label)) && "· marks a word's later piece. ",
    labels.includes("␣") && "␣ is a lone space. ",
    labels.includes("⋯") && "⋯ is a part of a character. ",
    "Keys: ← → ↑ ↓",
  ];
}

class NetworkPlayer {
  constructor(root, data, send) {
    Object.assign(this, {
      root,
      data,
      send,
      selected: null,
      detail: null,
      isBackward: false,
      onChange: () => {},
    });
    this.family = FAMILIES[data.family];
    this.numbers = new Map(data.moments.map(([phase, index], number) => [`${phase}:${index}`, number]));
    this.transport = new Transport(root, data.moments.length, MOMENT_MILLISECONDS, () => this.draw());
    this.transport.slider.setAttribute("aria-label", "Moment");
    this.backward = html(
      "button",
      { class: "pass", "aria-pressed": "false", onclick: () => this.turn(!this.isBackward) },
      "Backward pass",
    );
    if (data.hasGradients) this.transport.element.append(this.backward);
    this.caption = html("p", { class: "caption", "aria-live": "polite" });
    this.drawing = svg("svg", { class: "network", "font-size": FONT });
    const onclick = ({ target }) => this.open(target.closest("[data-id]")?.dataset.id);
    this.stage = html(
      "div",
      { class: "stage", tabindex: 0, role: "group", "aria-label": "The network", onclick },
      this.drawing,
    );
    this.inspector = html("aside", { class: "details", "aria-label": "Selected part" });
    this.scene = html("div", { class: "scene" }, this.stage, this.inspector);
    const saving = downloadBar("network", () => pictureOf(this.drawing));
    this.element = html(
      "div",
      { class: `player network-player ${data.family}` },
      this.transport.element,
      this.caption,
      data.changes && changesPanel(data, send),
      this.scene,
      html("div", { class: "footer" }, html("span", { class: "muted" }, hintOf(data)), saving),
    );
  }

  at = (phase, index) => this.numbers.get(`${phase}:${index}`);

  // The server runs the model over many sentences for this, so it is asked only when a state is opened.
  askForMeanings = () => {
    if (!this.hasAsked) this.send("meanings", true);
    this.hasAsked = true;
  };

  // The decoder's step at this moment; the first while the encoder is at work.
  get step() {
    const [phase, index] = this.data.moments[this.transport.frame];
    return phase === "read" || phase === "context" ? 0 : index;
  }

  // The drawing makes room for the inspector beside it. Where it cannot, the inspector goes beneath.
  layoutNow() {
    const { data, root } = this;
    const width = (root.clientWidth || 1280) - PADDING;
    const beside = this.selected && this.family.layout(data, root, { width: width - INSPECTOR, fewest: 2 });
    const fits = beside && (data.presented || beside.width <= width - INSPECTOR + 8);
    this.scene.classList.toggle("stacked", !fits);
    const layout = fits ? beside : this.family.layout(data, root, { width, fewest: 3 });
    return around(layout, this.step, data.steps.length, Number(OF_A_STEP.exec(this.selected)?.[2]));
  }

  drawParts() {
    const { data, at, isBackward, selected, send } = this;
    const layout = this.layoutNow();
    const now = { at, t: this.step, frame: this.transport.frame, isBackward, selected, send };
    this.drawing.replaceChildren(...this.family.parts(data, layout, now).flat(Infinity).filter(Boolean));
    this.drawing.setAttribute("width", layout.width);
    this.drawing.setAttribute("height", layout.height);
    this.drawing.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    this.caption.textContent = this.family.caption(data, now);
  }

  draw() {
    this.drawParts();
    // A selected part that has left the picture gives way to the same part of this step, or to none.
    for (const next of [this.selected?.replace(OF_A_STEP, `$1:${this.step}`), null]) {
      if (!this.selected || this.partOf(this.selected)) break;
      this.selected = next;
      this.drawParts();
    }
    this.transport.slider.setAttribute("aria-valuetext", this.caption.textContent);
    this.markTime(this.isBackward ? this.at("predict", this.step) : this.transport.frame);
    this.partOf(this.selected)?.classList.add("selected");
    this.showDetail(this.detail);
    this.follow();
  }

  markTime(now) {
    for (const part of this.drawing.querySelectorAll(".part")) {
      const moment = Number(part.dataset.moment);
      part.classList.add(moment > now ? "future" : moment < now || this.isBackward ? "past" : "now");
    }
  }

  follow() {
    const [active, view] = [this.drawing.querySelector(".now[data-id]"), this.stage];
    if (!active || view.scrollWidth <= view.clientWidth) return;
    const { x, width } = active.querySelector(".box").getBBox();
    if (x >= view.scrollLeft && x + width <= view.scrollLeft + view.clientWidth) return;
    view.scrollTo({
      left: x + width / 2 - view.clientWidth / 2,
      behavior: prefersReducedMotion() ? "instant" : "smooth",
    });
  }

  partOf(id) {
    return [...this.drawing.querySelectorAll("[data-id]")].find((part) => part.dataset.id === id);
  }

  select(id) {
    const moment = this.partOf(id)?.dataset.moment;
    this.selected = id ?? null;
    this.draw();
    // The narrower drawing may not hold both this step and the part's own.
    if (moment && this.selected !== id) {
      this.selected = id;
      this.transport.jump(Number(moment));
    }
  }

  showDetail(name) {
    this.detail = name;
    const restoreFocus = rememberFocus(this.inspector);
    const kinds = this.family.kinds(this.send);
    this.inspector.replaceChildren(...(this.selected ? inspection(this.data, kinds, this) : []));
    restoreFocus(this.inspector);
    this.onChange();
  }

  close() {
    this.select(null);
    this.stage.focus({ preventScroll: true });
  }

  // In the backward pass, a click on an output chooses it. A part still to come is played up to,
  // and so is an attention, whose lines are drawn only at its own step.
  open(id) {
    const part = this.partOf(id);
    const isChoice = this.isBackward && id?.startsWith("softmax");
    if (isChoice || part?.matches(".future, .attention")) this.transport.jump(Number(part.dataset.moment));
    this.select(isChoice ? null : id);
    if (this.selected && this.scene.matches(".stacked")) this.inspector.scrollIntoView({ block: "nearest" });
  }

  selectNext(move) {
    const ids = [...this.drawing.querySelectorAll("[data-id]:not(.future)")].map((part) => part.dataset.id);
    const start = this.drawing.querySelector(".now[data-id]")?.dataset.id;
    this.select(this.selected ? ids.at((ids.indexOf(this.selected) + move) % ids.length) : (start ?? ids[0]));
  }

  turn(isBackward) {
    this.isBackward = isBackward;
    this.backward.setAttribute("aria-pressed", isBackward);
    // Backwards, only the outputs are moments.
    this.transport.stops = isBackward ? this.data.steps.map((_, t) => this.at("predict", t)) : null;
    this.transport.pause();
    this.draw();
  }
}

// After a switch the view goes on from the same moment, and marks the wiring that is new.
function resume(player, before, linked) {
  const { data } = player;
  const kept =
    before?.sentence === data.sentence && before.visit === data.visit && before.presented === data.presented
      ? before
      : null;
  const [phase, index] = kept?.moment ?? [];
  const same = kept && (player.at(phase, index) ?? (phase === "read" ? 0 : player.at("predict", index)));
  const frame = Number.parseInt(linked.get("frame"), 10);
  player.selected = linked.get("node") ?? kept?.selected ?? null;
  player.detail = linked.get("detail") ?? kept?.detail ?? null;
  player.transport.show(frame ? frame - 1 : (same ?? 0));
  if (data.hasGradients && (linked.get("pass") ?? kept?.pass) === "backward") player.turn(true);
  for (const name of ["attention", "cell"].filter(
    (field) => kept?.[field] && data[field] && kept[field] !== data[field],
  )) {
    const changed = name === "cell" ? ".part.encoder, .part.decoder" : ".wiring";
    for (const part of player.drawing.querySelectorAll(changed)) part.classList.add("changed");
  }
}

export function render(root, data, send) {
  const player = new NetworkPlayer(root, data, send);
  const host = root.parentNode;
  const address = placeInAddress("network", data.visit);
  root.append(data.switches ? switchBoard(data.switches, send) : "", player.element);
  resume(player, host.networkPlace, address.linked);
  player.onChange = () => {
    const { selected, detail, transport } = player;
    const pass = player.isBackward ? "backward" : null;
    const { sentence, visit, presented, attention, cell } = data;
    const moment = data.moments[transport.frame];
    host.networkPlace = { sentence, visit, presented, attention, cell, selected, detail, pass, moment };
    address.keep({
      frame: transport.frame ? transport.frame + 1 : null,
      node: selected,
      detail: selected && detail,
      pass,
    });
  };
  player.onChange();
  const keys = {
    ArrowUp: () => player.selectNext(-1),
    ArrowDown: () => player.selectNext(1),
    Escape: () => player.select(null),
  };
  const stopTransport = player.transport.listen(keys, data.alone);
  let width = root.clientWidth;
  const resizing = new ResizeObserver(() => {
    if (root.clientWidth === width) return;
    width = root.clientWidth;
    requestAnimationFrame(() => player.draw());
  });
  resizing.observe(root);
  return () => {
    stopTransport();
    resizing.disconnect();
    address.stop();
  };
}
