// @ts-check
// A button that asks the server for a file, and tells it what the browser has in view.
import { browserFields } from "./address.js";
import { html } from "./base.js";

/**
 * @param {HTMLElement} root
 * @param {{label: string, help: string}} data
 * @param {(name: string, value: object) => void} send
 */
export function render(root, { label, help }, send) {
  const onclick = async () => send("save", { query: await browserFields() });
  root.append(html("button", { class: "save-view", title: help, onclick }, label));
}
