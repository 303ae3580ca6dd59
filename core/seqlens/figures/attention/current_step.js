// The decoding step in view, shared by the separate views of one page.

const STEP_EVENT = "seqlens-step";

export function announceStep(step, origin) {
  document.seqlensStep = step;
  document.dispatchEvent(new CustomEvent(STEP_EVENT, { detail: { step, origin } }));
}

export function currentStep() {
  return document.seqlensStep ?? 0;
}

// Returns the function that stops listening.
export function onStep(listener) {
  const relay = ({ detail }) => listener(detail.step, detail.origin);
  document.addEventListener(STEP_EVENT, relay);
  return () => document.removeEventListener(STEP_EVENT, relay);
}

export function covers(word, step) {
  return word.start <= step && step < word.stop;
}
