// @ts-check
// A text area for Python, with line numbers and indentation. Undo is the browser's own.
import { html } from "../common/base.js";

const INDENT = "    ";

/**
 * Replaces a part of the text as typing would, so that it can be undone.
 * @param {HTMLTextAreaElement} area
 * @param {string} text
 */
export function typeInto(area, text, start = area.selectionStart, end = area.selectionEnd) {
  area.focus();
  area.setSelectionRange(start, end);
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}

/**
 * Indents the selected lines, or takes one level away.
 * @param {HTMLTextAreaElement} area
 * @param {number} lineStart
 * @param {boolean} isOutward
 */
function shiftLines(area, lineStart, isOutward) {
  const { selectionStart, selectionEnd, value } = area;
  if (selectionStart === selectionEnd && !isOutward) return typeInto(area, INDENT);
  const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = value.slice(lineStart, end);
  const shifted = isOutward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
  typeInto(area, shifted, lineStart, end);
  if (selectionStart < selectionEnd) area.setSelectionRange(lineStart, lineStart + shifted.length);
}

/**
 * @param {string} label
 * @param {(code: string) => void} onEdit
 * @param {() => void} run Ctrl+Enter calls it.
 */
export function editor(label, onEdit, run) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
  /** @type {HTMLTextAreaElement} */
  const area = html("textarea", { "aria-label": label, wrap: "off", ...plain });
  const numbers = html("pre", { "aria-hidden": "true" });
  let hasEscaped = false; // Tab then leaves the editor, as it leaves any other field

  function number() {
    numbers.textContent = Array.from(area.value.split("\n"), (_, i) => i + 1).join("\n");
  }

  area.oninput = () => {
    number();
    onEdit(area.value);
  };
  area.onscroll = () => numbers.scrollTo(0, area.scrollTop);
  area.onkeydown = (event) => {
    const mayLeave = hasEscaped;
    hasEscaped = event.key === "Escape" || (hasEscaped && event.key === "Shift");
    if (event.isComposing || !(event.key === "Enter" || (event.key === "Tab" && !mayLeave))) return;
    event.preventDefault();
    const before = area.value.slice(0, area.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    if (event.key === "Tab") shiftLines(area, before.length - line.length, event.shiftKey);
    else if (event.ctrlKey || event.metaKey) run();
    else typeInto(area, `\n${line.match(/^ */)}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
  };

  /** @param {string} code */
  function show(code) {
    area.value = code;
    number();
  }

  return { element: html("div", { class: "editor" }, numbers, area), area, show };
}
