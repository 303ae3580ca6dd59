// A Transformer beside a recurrent network, reading and writing the same sentence together.
import { placeInAddress } from "../common/address.js";
import { html } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { onStepOn } from "../common/presenter.js";
import { familyPanel } from "./family_panel.js";
import { switchBoard } from "./network_switches.js";

const FRAME_MILLISECONDS = 1200;

// The two split a sentence into different tokens, so each is taken to the same share of its own.
function momentOf(net, frame, reads, writes) {
  const reading = frame < reads;
  const skipped = reading ? (net.lead ?? 0) : 0; // a task prefix is no part of the sentence
  const [count, share] = reading
    ? [net.source.length - skipped, (frame + 0.5) / reads]
    : [net.fed.length, (frame - reads + 0.5) / writes];
  return { reading, index: skipped + Math.floor(share * count) };
}

function caption(net, { reading, index }) {
  const token = `“${reading ? net.source[index] : net.written[index].label}”`;
  if (net.cell) {
    if (!reading) return `To write ${token}, it has the past in one state, and looks at the source once.`;
    return `${token} learns of its neighbours only through the state that is handed on, a token at a time.`;
  }
  if (reading) return `All tokens are read at once. In each layer, ${token} looks straight at every other.`;
  return `To write ${token}, each layer looks at the tokens so far, and then at the source.`;
}

function legend(transformer) {
  const order = transformer.addsPositions ? "an added position" : "a bias by distance";
  const entry = (kind, name, text) => html("span", { class: kind }, html("b", {}, name), text);
  return html(
    "div",
    { class: "family-legend" },
    entry("kept", "Kept: ", "embeddings, attention to the source, and the softmax over words."),
    entry("replaced", "Replaced: ", `the handed-on state, by self-attention. Order comes from ${order}.`),
  );
}

class Player {
  constructor(root, { nets, visit }) {
    const reads = Math.max(...nets.map((net) => net.source.length - (net.lead ?? 0)));
    Object.assign(this, { root, nets, reads, writes: Math.max(...nets.map((net) => net.fed.length)) });
    this.last = this.reads + this.writes - 1;
    this.address = placeInAddress("families", visit);
    this.panels = html("div", { class: "families" });
    const toggle = () => (this.timer ? this.pause() : this.play());
    this.playButton = html("button", { class: "play", onclick: toggle }, "Play");
    const oninput = () => this.jump(Number(this.slider.value));
    this.slider = html("input", { type: "range", min: 0, max: this.last, "aria-label": "Moment", oninput });
  }

  transport() {
    const move = (label, text, by) =>
      html("button", { "aria-label": label, onclick: () => this.jump(this.frame + by) }, text);
    const buttons = [this.playButton, move("Back", "‹", -1), move("Forward", "›", 1)];
    return html("div", { class: "family-transport" }, buttons, this.slider);
  }

  show(frame) {
    this.frame = Math.max(0, Math.min(this.last, frame));
    this.slider.value = this.frame;
    const panel = (net) => {
      const now = momentOf(net, this.frame, this.reads, this.writes);
      const name = html("b", {}, `${net.cell ? "Recurrent" : "Transformer"}: ${net.name}`);
      const picture = html("div", { class: "family-scroller" }, familyPanel(net, now, this.root));
      return html("figure", {}, html("figcaption", {}, name, html("p", {}, caption(net, now))), picture);
    };
    this.panels.replaceChildren(...this.nets.map(panel));
    this.address.keep({ frame: this.frame ? this.frame + 1 : null });
  }

  jump(frame) {
    this.pause();
    this.show(frame);
  }

  play() {
    this.playButton.textContent = "Pause";
    const advance = () => (this.frame === this.last ? this.pause() : this.show(this.frame + 1));
    this.timer = setInterval(advance, FRAME_MILLISECONDS);
    this.show(this.frame === this.last ? 0 : this.frame + 1);
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.playButton.textContent = "Play";
  }
}

export function render(root, data, send) {
  const player = new Player(root, data);
  const picture = html("div", {}, legend(data.nets.at(-1)), player.panels);
  root.append(
    switchBoard(data.switches, send),
    player.transport(),
    picture,
    downloadBar("networks", () => pictureOf(picture)),
  );
  const linked = Number.parseInt(player.address.linked.get("frame"), 10);
  player.show(linked ? linked - 1 : 0);
  const stopStepping = onStepOn(root, (move) => {
    const before = player.frame;
    player.jump(before + move);
    return player.frame !== before;
  });
  return () => {
    stopStepping();
    player.pause();
    player.address.stop();
  };
}
