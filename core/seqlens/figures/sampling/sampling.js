// @ts-check
// Sampling: the sliders, one step's distribution as they reshape it, and the draws as a tree.
import { html } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { NAMES, sliders } from "./sampling_sliders.js";
import { filledIn, stepPanel } from "./sampling_step.js";
import { drawTree } from "./sampling_tree.js";

/** @import { Settings, Words } from "./sampling_sliders.js" */
/** @import { Step } from "./sampling_step.js" */
/** @import { Node } from "./sampling_tree.js" */
/**
 * @typedef {object} Data
 * @property {Settings} settings
 * @property {Step} step
 * @property {Node[]} tree
 * @property {number} rows Of the folded tree.
 * @property {boolean} [all] Whether the tree opens unfolded.
 * @property {Words} words
 * @property {boolean} isLive Whether the host answers "change".
 * @property {string} [csv]
 */

/**
 * @param {Settings} settings
 * @param {Words} words
 */
function described(settings, words) {
  const used = NAMES.filter((name) => settings[name] !== null);
  return used.map((name) => `${words[name].toLowerCase()} ${settings[name]}`).join(", ");
}

/**
 * @param {HTMLElement} root
 * @param {Data} data
 * @param {(event: string, value: object) => void} send
 */
export function render(root, { settings: drawn, step, tree, rows, all = false, words, isLive, csv }, send) {
  const [settings, bars] = [{ ...drawn }, stepPanel(step, words)];
  const [left, right] = [html("section", { class: "step" }), html("section", { class: "draws" })];
  const outputs = tree.filter(({ output }) => output);
  const distinct = outputs.filter(({ count }) => count).length;
  const title = filledIn(words.draws, { count: drawn.count, distinct, settings: described(drawn, words) });
  let isUnfolded = all;

  function ask(prefix = step.prefix) {
    send("change", { ...settings, prefix, all_draws: isUnfolded });
  }

  function showStep() {
    left.replaceChildren(...bars(settings));
    const isStale = NAMES.some((name) => settings[name] !== drawn[name]);
    right.classList.toggle("stale", isStale);
  }

  function showTree() {
    const shown = {
      tree,
      rows: isUnfolded ? Infinity : rows,
      count: drawn.count,
      prefix: step.prefix,
      words,
    };
    const notes = [
      isLive && words.hint,
      outputs.some(({ output }) => output?.gloss) && words.glossed,
      outputs.length > shown.rows && words.hidden,
    ];
    right.replaceChildren(
      html("h3", {}, title),
      html("div", { class: "scroller" }, drawTree(root, shown, isLive ? ask : null)),
      html("div", { class: "muted" }, notes.filter(Boolean).join(" ")),
    );
    fold.textContent = words[isUnfolded ? "fold" : "unfold"];
  }

  const fold = html("button", { hidden: outputs.length <= rows });
  fold.onclick = () => {
    isUnfolded = !isUnfolded;
    showTree();
    if (isLive) ask();
  };
  const controls = sliders(NAMES, settings, words, { moved: showStep, settled: isLive ? ask : null });
  const panels = html("div", { class: "panels" }, left, right);
  controls.append(
    fold,
    downloadBar("sampling", () => pictureOf(panels), csv ? { csv: () => csv } : {}),
  );
  root.append(controls, panels);
  showStep();
  showTree();
}
