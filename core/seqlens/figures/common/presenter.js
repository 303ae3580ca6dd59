// @ts-check
// How a player takes the clicker's presses while its page is presented.

const STEP_EVENT = "seqlens-step-on";

/**
 * Lets the clicker step a player while it is in sight. Returns the function that stops listening.
 * @param {HTMLElement} root
 * @param {(move: number) => unknown} step returns false if the player is at its end that way
 */
export function onStepOn(root, step) {
  /** @param {Event} event */
  const listener = (event) => {
    const { top, bottom } = root.getBoundingClientRect();
    if (event.defaultPrevented || bottom <= 0 || top > innerHeight) return;
    if (step(/** @type {CustomEvent} */ (event).detail) !== false) event.preventDefault();
  };
  document.addEventListener(STEP_EVENT, listener);
  return () => document.removeEventListener(STEP_EVENT, listener);
}

/** Offers a press to the players in sight. Returns whether one of them moved. @param {number} move */
export function stepPlayers(move) {
  return !document.dispatchEvent(new CustomEvent(STEP_EVENT, { detail: move, cancelable: true }));
}
