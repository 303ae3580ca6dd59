// Play, pause, step, scrub and speed over numbered frames, by mouse or keyboard.
import { html } from "../common/base.js";
import { onStepOn } from "../common/presenter.js";

const SPEEDS = [0.5, 1, 2, 4];
const GLIDE_MILLISECONDS = 700;

export class Transport {
  // `onFrame(frame, isNext)` draws a frame; `milliseconds` is how long one stays at speed 1.
  constructor(root, count, milliseconds, onFrame) {
    Object.assign(this, { root, last: count - 1, milliseconds, onFrame });
    const button = (label, text, move) =>
      html("button", { "aria-label": label, title: label, onclick: () => this.jump(this.beside(move)) }, text);
    this.playButton = html("button", { class: "play", onclick: () => this.toggle() }, "Play");
    this.slider = html("input", {
      type: "range", min: 0, max: this.last, "aria-label": "Position in the search",
      oninput: () => this.jump(Number(this.slider.value)),
    });
    this.speed = html("select", { "aria-label": "Speed", onchange: () => this.retime() },
      SPEEDS.map((speed) => html("option", { value: speed, selected: speed === 1 && "" }, `${speed}×`)));
    this.element = html("div", { class: "transport" },
      this.playButton, button("Back", "‹", -1), button("Forward", "›", 1), this.slider, this.speed);
    this.retime();
  }

  get glide() {
    return GLIDE_MILLISECONDS / Math.max(1, this.speed.value);
  }

  // The next frame or the one before, among `stops` if those are set.
  beside(move) {
    if (!this.stops) return this.frame + move;
    const place = this.stops.findIndex((stop) => stop >= this.frame);
    return this.stops[place + move] ?? this.frame;
  }

  show(wanted) {
    const frame = Math.max(0, Math.min(this.last, wanted));
    if (frame === this.frame) return;
    const isNext = frame === this.frame + 1;
    this.frame = this.slider.value = frame;
    this.onFrame(frame, isNext);
  }

  jump(frame) {
    this.pause();
    this.show(frame);
  }

  toggle() {
    if (this.timer) return this.pause();
    this.playButton.textContent = "Pause";
    this.advance(this.frame === this.last ? 0 : this.beside(1));
  }

  advance(frame) {
    this.schedule();
    // A notebook removes an output without telling it.
    if (frame === this.last || !this.root.isConnected) this.pause();
    this.show(frame);
  }

  schedule() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.advance(this.beside(1)), this.milliseconds / this.speed.value);
  }

  retime() {
    this.root.style.setProperty("--beat", `${this.glide}ms`);
    if (this.timer) this.schedule();
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    this.playButton.textContent = "Play";
  }

  // `more` adds to what the keys do. With `isAlone`, they also work while no control has the focus.
  // Returns the function that stops the transport.
  listen(more = {}, isAlone = false) {
    const keys = {
      ArrowLeft: () => this.jump(this.beside(-1)),
      ArrowRight: () => this.jump(this.beside(1)),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
      " ": () => this.toggle(),
      ...more,
    };
    const press = (event) => {
      const action = keys[(event.shiftKey ? "Shift+" : "") + event.key];
      const isNative = event.target.matches(event.key === " " ? "button, select, [type=checkbox]" : "select");
      if (!action || isNative || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    };
    const pressOutside = (event) => {
      const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
      if (isSideways && event.target.matches("body, section")) press(event);
    };
    this.root.addEventListener("keydown", press);
    if (isAlone) document.addEventListener("keydown", pressOutside);
    const stopStepping = onStepOn(this.root, (move) => {
      const before = this.frame;
      this.jump(this.beside(move));
      return this.frame !== before;
    });
    return () => {
      stopStepping();
      this.pause();
      document.removeEventListener("keydown", pressOutside);
    };
  }
}
