// What every view is built from. Text enters the page only as text nodes, never as markup.
import { rememberFocus } from "./focus.js";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function fixed(number, digits = 2) {
  const text = number.toFixed(digits);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

let ruler;
export function textWidth(text, size, element) {
  ruler ??= document.createElement("canvas").getContext("2d");
  ruler.font = `${size}px ${getComputedStyle(element).fontFamily}`;
  return ruler.measureText(text).width;
}

const mounted = new WeakMap();

// Calls the view's render(root, data, send), which may return a function that stops its timers.
// Streamlit calls this on reruns too: equal data keeps the view as it is, new data replaces it.
export function mountInStreamlit({ data, parentElement, setTriggerValue }, render) {
  const fingerprint = ArrayBuffer.isView(data) ? new TextDecoder().decode(data) : JSON.stringify(data);
  let view = mounted.get(parentElement);
  if (view?.fingerprint !== fingerprint) {
    const restoreFocus = rememberFocus(view?.root);
    view?.stop?.();
    view?.root.remove();
    view = { fingerprint, root: parentElement.appendChild(html("div", { class: "seqlens" })) };
    mounted.set(parentElement, view);
    view.send = setTriggerValue; // a view may send while it is first drawn
    view.stop = render(view.root, JSON.parse(fingerprint), (name, value) => view.send(name, value));
    restoreFocus(view.root);
  }
  view.send = setTriggerValue;
  return () => {
    view.stop?.();
    view.fingerprint = null;
  };
}
