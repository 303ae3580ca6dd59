// The keyboard's place in a view, carried over to the view that replaces it.

const FOCUSABLE = "button, input, select, a[href], [tabindex]";

// Returns the function that gives the focus to the same control of a new root.
export function rememberFocus(root) {
  const focused = root?.getRootNode().activeElement;
  const place = root ? [...root.querySelectorAll(FOCUSABLE)].indexOf(focused) : -1;
  return (next) => {
    if (place < 0) return;
    const controls = [...next.querySelectorAll(FOCUSABLE)];
    const named =
      focused.dataset.focus && controls.find(({ dataset }) => dataset.focus === focused.dataset.focus);
    (named || controls[place] || controls.at(-1))?.focus({ preventScroll: true });
  };
}
