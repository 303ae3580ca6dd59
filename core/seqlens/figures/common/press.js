// @ts-check
// Presses the button in the page's container `key`, once, as soon as it is there.

const PATIENCE_MILLISECONDS = 5000;
const POLL_MILLISECONDS = 30;

/**
 * @param {HTMLElement} _root
 * @param {{key: string}} data
 */
export function render(_root, { key }) {
  const pressed = document.documentElement.dataset;
  if (pressed.seqlensPressed === key) return undefined;
  const until = Date.now() + PATIENCE_MILLISECONDS;
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-${key} button`);
    if (button || Date.now() > until) clearInterval(timer);
    if (button instanceof HTMLElement) {
      pressed.seqlensPressed = key;
      button.click();
    }
  }, POLL_MILLISECONDS);
  return () => clearInterval(timer);
}
