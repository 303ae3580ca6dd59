// The recurrent network, unrolled over a sentence and played moment by moment, without a server.
import { Transport } from "../beam/beam_transport.js";
import { placeInAddress } from "../common/address.js";
import { html, prefersReducedMotion, svg } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { attentionParts } from "./network_attention.js";
import { backwardCaption, backwardParts } from "./network_backward.js";
import { inspection } from "./network_inspector.js";
import { around, FONT, layoutOf } from "./network_layout.js";
import { contextParts, decoderParts, encoderParts, rowNames } from "./network_parts.js";
import { switchBoard } from "./network_switches.js";

const MOMENT_MILLISECONDS = 1700;

class NetworkPlayer {
  constructor(root, data) {
    Object.assign(this, { root, data, selected: null, isBackward: false, onChange: () => {} });
    this.numbers = new Map(data.moments.map(([phase, index], number) => [`${phase}${index}`, number]));
    this.transport = new Transport(root, data.moments.length, MOMENT_MILLISECONDS, () => this.draw());
    this.transport.slider.setAttribute("aria-label", "Moment");
    this.backward = html(
      "button",
      { "aria-pressed": "false", onclick: () => this.turn(!this.isBackward) },
      "Backward pass",
    );
    this.transport.element.append(this.backward);
    this.caption = html("p", { class: "caption", "aria-live": "polite" });
    this.drawing = svg("svg", { class: "network", "font-size": FONT });
    const onclick = ({ target }) => this.open(target.closest("[data-id]")?.dataset.id);
    this.stage = html(
      "div",
      { class: "stage", tabindex: 0, role: "group", "aria-label": "The network", onclick },
      this.drawing,
    );
    this.inspector = html("aside", { class: "details", "aria-label": "Selected part" });
    const hint =
      "Click any part. Strips are a vector's first numbers, blue above zero and orange below; · marks a word's later piece. Keys: ← → ↑ ↓";
    const saving = downloadBar("network", () => pictureOf(this.drawing));
    this.element = html(
      "div",
      { class: "player network-player" },
      this.transport.element,
      this.caption,
      html("div", { class: "scene" }, this.stage, this.inspector),
      html("div", { class: "footer" }, html("span", { class: "muted" }, hint), saving),
    );
  }

  at = (phase, index) => this.numbers.get(`${phase}${index}`);

  // The decoder's step at this moment; −1 while the encoder is at work.
  get step() {
    const [phase, index] = this.data.moments[this.transport.frame];
    return phase === "read" || phase === "context" ? -1 : index;
  }

  draw() {
    const { data, at, step, isBackward } = this;
    const t = Math.max(0, step);
    this.layout ??= layoutOf(data, this.root);
    const layout = around(this.layout, t, data.steps.length);
    const parts = [
      rowNames(data, layout, isBackward),
      encoderParts(data, layout, at),
      contextParts(data, layout, at),
    ];
    parts.push(decoderParts(data, layout, at));
    if (isBackward) parts.push(backwardParts(data, layout, t));
    else if (data.attention !== "none") parts.push(attentionParts(data, layout, at, t));
    this.drawing.replaceChildren(...parts.flat(Infinity).filter(Boolean));
    this.drawing.setAttribute("width", layout.width);
    this.drawing.setAttribute("height", layout.height);
    this.caption.textContent = isBackward ? backwardCaption(data, t) : data.moments[this.transport.frame][2];
    // A lecture's question would be answered by the caption's second sentence.
    if (data.secret && this.transport.frame === data.opening) {
      this.caption.textContent = this.caption.textContent.split(/(?<=%\.) /)[0];
    }
    this.transport.slider.setAttribute("aria-valuetext", this.caption.textContent);
    this.markTime(isBackward ? at("predict", t) : this.transport.frame);
    this.select(this.selected);
    this.follow();
  }

  markTime(now) {
    this.drawing.classList.toggle("secret", Boolean(this.data.secret) && now < this.data.opening + 1);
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
    const part = this.partOf(id);
    this.selected = part ? id : null;
    this.drawing.querySelector(".selected")?.classList.remove("selected");
    part?.classList.add("selected");
    const close = () => {
      this.select(null);
      this.stage.focus({ preventScroll: true });
    };
    this.inspector.replaceChildren(...(part ? inspection(this.data, id, close) : []));
    const x = part ? part.querySelector(".box").getBBox().x - this.stage.scrollLeft : 0;
    this.inspector.classList.toggle("left", x > this.stage.clientWidth / 2);
    this.onChange();
  }

  // In the backward pass, a click on an output chooses it. A part still to come is played up to.
  open(id) {
    const part = this.partOf(id);
    const isChoice = this.isBackward && id?.startsWith("softmax");
    if (isChoice || part?.classList.contains("future")) this.transport.jump(Number(part.dataset.moment));
    this.select(isChoice ? null : id);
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
  const kept = before?.sentence === data.sentence && before.visit === data.visit ? before : null;
  const [phase, index] = kept?.moment ?? [];
  const same = kept && (player.at(phase, index) ?? player.at("predict", index));
  const frame = Number.parseInt(linked.get("frame"), 10);
  player.transport.show(frame ? frame - 1 : (same ?? data.opening));
  const direction = linked.get("pass") ?? kept?.pass ?? data.pass;
  if (direction === "backward") player.turn(true);
  player.select(linked.get("node") ?? (kept ? kept.selected : data.selected));
  for (const name of ["attention", "cell"].filter((field) => kept && kept[field] !== data[field])) {
    const changed = name === "cell" ? ".part.encoder, .part.decoder" : ".wiring";
    for (const part of player.drawing.querySelectorAll(changed)) part.classList.add("changed");
  }
}

export function render(root, data, send) {
  const player = new NetworkPlayer(root, data);
  const host = root.parentNode;
  const address = data.visit && placeInAddress("network", data.visit);
  root.append(data.switches ? switchBoard(data.switches, send) : "", player.element);
  resume(player, host.networkPlace, address ? address.linked : new URLSearchParams());
  player.onChange = () => {
    const { selected, transport } = player;
    const pass = player.isBackward ? "backward" : "forward";
    const { sentence, visit, attention, cell } = data;
    host.networkPlace = {
      sentence,
      visit,
      attention,
      cell,
      selected,
      pass,
      moment: data.moments[transport.frame],
    };
    if (!address) return;
    address.keep({
      frame: transport.frame === data.opening ? null : transport.frame + 1,
      node: selected === (data.selected ?? null) ? null : (selected ?? ""),
      pass: pass === (data.pass ?? "forward") ? null : pass,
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
    [width, player.layout] = [root.clientWidth, null];
    requestAnimationFrame(() => player.draw());
  });
  resizing.observe(root);
  return () => {
    stopTransport();
    resizing.disconnect();
    address?.stop?.();
  };
}
