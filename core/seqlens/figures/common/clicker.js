// @ts-check
// Presenting: the arrow keys, and a clicker's Page Up and Page Down, step on wherever the focus is.
// A press moves a player on the slide; at its end, the slide; and after the last slide, the section.
import { placeInAddress } from "./address.js";
import { stepPlayers } from "./presenter.js";
import { Slides } from "./slides.js";

/** @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
const TYPING = "textarea, select, input:not([type=checkbox], [type=range])";

/** 1 or -1 for a key that steps on, and otherwise 0. @param {KeyboardEvent} event */
function moveOf(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  const isTyping = event.key.startsWith("Arrow") && target.matches(TYPING);
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  return isTyping || isModified || document.querySelector(".st-key-deck") ? 0 : (MOVES[event.key] ?? 0);
}

/**
 * Keeps the page cut into slides as it changes, with the slide `wanted` in sight.
 * @param {number} wanted from 0; Infinity is the last
 * @param {(wanted: number) => void} onTurn
 */
function slideShow(wanted, onTurn) {
  const stage = /** @type {HTMLElement} */ (document.querySelector("[data-testid=stMainBlockContainer]"));
  const page = new Slides(stage);
  const index = () => Math.min(wanted, page.slides.length - 1);
  let [frame, watched] = [0, new Set()];
  const show = () => {
    if (document.querySelector(".st-key-deck")) return page.restore();
    page.cut();
    page.show(index());
    const counter = page.slides.length > 1 ? `${index() + 1} / ${page.slides.length}` : "";
    document.querySelector(".st-key-presenting")?.setAttribute("data-slide", counter);
    const elements = new Set(stage.querySelectorAll("[data-testid=stElementContainer]"));
    for (const element of elements) watched.has(element) || sizes.observe(element);
    for (const element of watched) elements.has(element) || sizes.unobserve(element);
    watched = elements;
  };
  const showSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(show);
  };
  const [sizes, changes] = [new ResizeObserver(showSoon), new MutationObserver(showSoon)];
  changes.observe(stage, { childList: true, subtree: true });
  window.addEventListener("resize", showSoon);
  show();
  return {
    /** Returns false at either end. @param {number} move */
    turn(move) {
      if (!page.slides[index() + move]) return false;
      wanted = index() + move;
      show();
      onTurn(wanted);
      return true;
    },
    stop() {
      for (const observer of [sizes, changes]) observer.disconnect();
      window.removeEventListener("resize", showSoon);
      cancelAnimationFrame(frame);
      page.restore();
    },
  };
}

/** While the controls are shown, the page is not cut, and scrolls instead. */
function scrolling() {
  const main = /** @type {HTMLElement} */ (document.querySelector("[data-testid=stMain]"));
  /** @param {number} move */
  const turn = (move) => {
    const before = main.scrollTop;
    main.scrollBy(0, 0.8 * move * innerHeight);
    return main.scrollTop !== before;
  };
  return { turn, stop() {} };
}

// The place outlasts the view, which is drawn anew for each section and when the controls fold.
let place = { visit: 0, steps: 0, slide: 0 };

/**
 * @param {HTMLElement} root
 * @param {{hasSlides: boolean, visit: number, steps: number}} data
 *   `steps` counts the sections that the clicker has moved by, less those that it has moved back
 * @param {(name: string, value: object) => void} send
 */
export function render(root, { hasSlides, visit, steps }, send) {
  const address = placeInAddress("slides", visit);
  /** @param {number} slide */
  const keep = (slide) => {
    place = { visit, steps, slide };
    address.keep({ slide: slide === Infinity ? "last" : slide ? slide + 1 : null });
  };
  const linked = address.linked.get("slide");
  if (visit !== place.visit)
    keep(linked === "last" ? Infinity : Math.max(0, Math.floor(Number(linked)) - 1) || 0);
  else if (steps !== place.steps) keep(steps < place.steps ? Infinity : 0);
  const slides = hasSlides ? slideShow(place.slide, keep) : scrolling();
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const move = moveOf(event);
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
    if (!stepPlayers(move) && !slides.turn(move)) send("step", { move, steps });
  };
  window.addEventListener("keydown", press, true);
  root.dataset.listening = ""; // it draws nothing else that shows it has loaded
  return () => {
    window.removeEventListener("keydown", press, true);
    slides.stop();
    // Presenting again begins with the first slide.
    if (new URLSearchParams(location.search).has("present")) address.stop();
    else keep(0);
  };
}
