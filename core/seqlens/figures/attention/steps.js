// Step by step: play, slide or click through a decoding, with no call to the server.
import { placeInAddress } from "../common/address.js";
import { onStepOn } from "../common/presenter.js";
import { html } from "../common/base.js";
import { announceStep, onStep } from "./current_step.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { layerStages } from "../heads/layer_stages.js";
import { stepStages } from "./step_stages.js";

const STEP_MILLISECONDS = 1400;

function centreStrongest(body) {
  const row = body.querySelector(".strongest");
  if (row) row.parentElement.scrollTop = row.offsetTop - row.parentElement.clientHeight / 2;
}

class StepPlayer {
  constructor(root, data, send) {
    Object.assign(this, { data, send, last: data.steps.length - 1, address: placeInAddress("steps", data.visit) });
    // Another view of the same decoding may come between; the step must then be where it was.
    this.decoding = JSON.stringify([data.visit, data.opening, data.moved, data.source.map((s) => s.label), data.steps.map((s) => s.taken)]);
    const button = (label, text, onclick) => html("button", { "aria-label": label, onclick }, text);
    this.playButton = html("button", { class: "play", onclick: () => (this.timer ? this.pause() : this.play()) }, "Play");
    this.slider = html("input", {
      type: "range", min: 0, max: this.last, "aria-label": "Decoding step",
      oninput: () => this.jump(Number(this.slider.value)),
    });
    this.counter = html("span", { class: "counter", "aria-live": "polite" });
    this.body = html("div", { class: "step" });
    const moves = data.attention === "none" ? "a candidate" : "a candidate, or a source word to look at";
    root.append(html("div", { class: "player" },
      html("div", { class: "transport" }, this.playButton,
        button("Previous step", "‹", () => this.jump(this.step - 1)),
        button("Next step", "›", () => this.jump(this.step + 1)), this.slider, this.counter),
      this.body,
      html("div", { class: "footer" },
        !data.presented && html("span", { class: "muted" }, html("b", {}, "What if? "), `Click ${moves}.`),
        downloadBar("step", () => pictureOf(this.body), { json: () => JSON.stringify(data) }))));
  }

  show(step) {
    this.step = Math.max(0, Math.min(this.last, step));
    this.slider.value = this.step;
    this.counter.textContent = `Step ${this.step + 1} of ${this.last + 1}`;
    const focused = this.body.getRootNode().activeElement?.dataset.focus;
    this.body.replaceChildren(...(this.data.attention === "heads" ? layerStages : stepStages)(this.data, this.step, this.send));
    this.body.querySelector(`[data-focus="${focused}"]`)?.focus();
    centreStrongest(this.body);
    announceStep(this.step, this);
    document.seqlensLastStep = { decoding: this.decoding, step: this.step };
    this.address.keep({ step: this.step === (this.data.opening ?? 0) ? null : this.step + 1 });
  }

  jump(step) {
    this.pause();
    this.show(step);
  }

  play() {
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => {
      this.show(this.step + 1);
      if (this.step === this.last) this.pause();
    }, STEP_MILLISECONDS);
    this.show(this.step === this.last ? 0 : this.step + 1);
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.playButton.textContent = "Play";
  }
}

export function render(root, data, send) {
  const player = new StepPlayer(root, data, send);
  const linked = parseInt(player.address.linked.get("step"));
  const left = document.seqlensLastStep?.decoding === player.decoding ? document.seqlensLastStep.step : null;
  player.show(linked ? linked - 1 : left ?? data.opening ?? 0);
  root.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target !== player.slider) player.jump(player.step + move);
  });
  const stopListening = onStep((step, origin) => origin === player || player.jump(step));
  const stopStepping = onStepOn(root, (move) => player.step + move in data.steps && player.jump(player.step + move));
  return () => {
    stopStepping();
    player.pause();
    player.address.stop();
    stopListening();
  };
}
