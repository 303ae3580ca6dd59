// @ts-check
// The lecture's stage: one slide, with its question. A clicker steps through its frames to the answer.
import { html, prefersReducedMotion } from "../common/base.js";
import { drawFrames } from "./deck_figure.js";
import { measureIn } from "./deck_shapes.js";
import { toolbar } from "./deck_toolbar.js";

/**
 * @typedef {object} Slide What `Lecture.slide` gives.
 * @property {string} name
 * @property {string} lang
 * @property {string} title
 * @property {string} text Asterisks mark emphasis.
 * @property {{name: string, address: string} | null} paper
 * @property {string} question
 * @property {string[]} choices
 * @property {number} right
 * @property {string[]} verdicts One for each choice, and last one for no guess.
 * @property {string} answer
 * @property {string[]} notes
 * @property {import("./deck_figure.js").Frame[]} frames The first is the evidence, and the last the answer.
 * @property {{name: string, title: string}[]} slides
 * @property {Record<string, string>} languages
 * @property {Record<string, string>} words
 */
/**
 * @typedef {object} Data
 * @property {Slide} slide
 * @property {string | null} guess A choice's number from 1, or "?" if the answer was just shown.
 * @property {string} own
 * @property {string} [error]
 * @property {string} [status]
 * @property {boolean} [fill]
 * @property {boolean} [canLeave]
 * @property {{label: string, address: string}} [open]
 */
/** @typedef {(changes: Record<string, string | boolean | null>) => void} Go */

const SHOWN = "?";
const [FRAME_MILLISECONDS, PLAY_MILLISECONDS] = [600, 4000];
/** @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };

/** @param {Slide} slide */
function heading({ title, text, paper }) {
  const credit = paper && html("a", { href: paper.address, target: "_blank", rel: "noreferrer" }, paper.name);
  const parts = text.split(/\*(\S[^*]*)\*/).map((part, i) => (i % 2 ? html("em", {}, part) : part));
  return [html("header", {}, html("h2", {}, title), credit), html("p", { class: "idea" }, parts)];
}

/**
 * @param {Slide} slide
 * @param {string | null} guess
 * @param {(guess: string) => void} choose
 */
function quiz({ question, choices, right, verdicts, answer, words }, guess, choose) {
  const buttons = choices.map((choice, i) => {
    const mark = guess && (i === right ? "right" : guess === `${i + 1}` ? "wrong" : "");
    return html("button", { class: mark, disabled: guess && "", onclick: () => choose(`${i + 1}`) }, choice);
  });
  const verdict = verdicts[guess === SHOWN ? choices.length : Number(guess) - 1];
  return [
    html("p", { class: "question" }, html("b", {}, `${words.predict} `), question),
    html("div", { class: "choices" }, buttons),
    html("p", { class: "answer", role: "status" }, guess && [html("b", {}, `${verdict} `), answer]),
  ];
}

/**
 * @param {(move: number) => void} step
 * @param {(() => void) | false | undefined} leave
 * @returns {() => void} The function that stops listening.
 */
function listenToClicker(step, leave) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const [target] = event.composedPath();
    const isTyping = target instanceof HTMLInputElement && target.type === "text";
    if (event.key === "Escape" && leave) leave();
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!MOVES[event.key] || isModified || (isTyping && event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    event.stopPropagation();
    step(MOVES[event.key]);
  };
  window.addEventListener("keydown", press, true);
  return () => window.removeEventListener("keydown", press, true);
}

/**
 * @param {HTMLElement} root
 * @param {Data} data
 * @param {(name: string, changes: object) => void} send
 */
export function render(root, data, send) {
  const { slide } = data;
  const [figure, caption, asking] = ["figure", "caption", "quiz"].map((name) => html("div", { class: name }));
  const status = html("span", { role: "status" }, data.status);
  const known = [SHOWN, ...slide.choices.map((_, i) => `${i + 1}`)];
  const last = Math.max(0, slide.frames.length - 1);
  let guess = known.find((each) => each === data.guess) ?? null;
  let [frame, timer] = [guess ? last : 0, 0];
  /** @type {Go} */
  const go = (changes) => send("go", changes);

  /** @param {number} number */
  function show(number) {
    clearTimeout(timer);
    frame = number;
    figure.replaceChildren(pictures[frame] ?? "");
    figure.dataset.frame = frame;
    caption.textContent = slide.frames[frame]?.caption ?? "";
    if (slide.question) asking.replaceChildren(...quiz(slide, guess, choose));
  }

  // The host hears of a guess only at the last frame, since it then draws the slide anew.
  function advance() {
    if (frame + 1 === last) guess ??= SHOWN;
    show(frame + 1);
    if (frame === last) go({ guess });
    else if (guess) timer = setTimeout(advance, Math.min(FRAME_MILLISECONDS, PLAY_MILLISECONDS / last));
  }

  /** @param {string} chosen */
  function choose(chosen) {
    guess = chosen;
    if (prefersReducedMotion()) frame = last - 1;
    advance();
  }

  /** @param {number} move */
  function step(move) {
    const neighbour = slide.slides[slide.slides.findIndex(({ name }) => name === slide.name) + move];
    if (move > 0 && frame < last) advance();
    else if (move < 0 && frame > 0) {
      const wasAnswered = frame === last;
      guess = null;
      show(wasAnswered ? 0 : frame - 1);
      if (wasAnswered) go({ guess });
    } else if (neighbour) go({ stop: neighbour.name });
  }

  const error = data.error && html("span", { class: "error", role: "alert" }, data.error);
  const notes = html("div", { class: "notes" }, error, slide.notes.join(" "), status);
  const parts = [heading(slide), figure, caption, asking, notes, toolbar(data, go, step)];
  const stage = html("section", { class: "deck", lang: slide.lang, "data-slide": slide.name }, parts);
  root.append(html("div", { class: `deck-room ${data.fill ? "fill" : ""}` }, html("div", {}, stage)));
  measureIn(stage);
  const pictures = drawFrames(slide.frames);
  show(frame);

  /** @param {Event} event */
  const showStatus = (event) => status.replaceChildren(/** @type {CustomEvent} */ (event).detail ?? "");
  root.addEventListener("seqlens-status", showStatus);
  const stopListening = listenToClicker(step, data.canLeave && (() => go({ present: false })));
  return () => {
    clearTimeout(timer);
    stopListening();
    root.removeEventListener("seqlens-status", showStatus);
  };
}
