// Presenting: the arrow keys, and a clicker's Page Up and Page Down, step on wherever the focus is.

const STEP_EVENT = "seqlens-step-on";
const MOVES = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
const TYPING = "textarea, select, input:not([type=checkbox], [type=range])";

// The first player in sight takes the step. Returns the function that stops listening.
export function onStepOn(root, step) {
  const listener = (event) => {
    const { top, bottom } = root.getBoundingClientRect();
    if (event.defaultPrevented || bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    step(event.detail);
  };
  document.addEventListener(STEP_EVENT, listener);
  return () => document.removeEventListener(STEP_EVENT, listener);
}

// `hasSteps`: the page has steps of its own, such as a lecture's stops, which a clicker moves by.
export function render(root, { hasSteps }, send) {
  const press = (event) => {
    const [move, isClicker] = [MOVES[event.key], event.key.startsWith("Page")];
    const isTyping = !isClicker && event.composedPath()[0].matches?.(TYPING);
    if (!move || isTyping || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const offer = new CustomEvent(STEP_EVENT, { detail: move, cancelable: true });
    if (!(isClicker && hasSteps) && !document.dispatchEvent(offer)) return;
    if (hasSteps) send("step", { move });
    else document.querySelector("[data-testid=stMain]").scrollBy(0, 0.8 * move * innerHeight);
  };
  window.addEventListener("keydown", press, true);
  root.dataset.listening = ""; // it draws nothing else that shows it has loaded
  return () => window.removeEventListener("keydown", press, true);
}
