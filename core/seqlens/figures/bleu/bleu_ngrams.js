// Stage 3: every n-gram as a bar under the tokens that it spans.
import { html } from "../common/base.js";
import { plural, ratio, referenceName } from "./bleu_parts.js";

const FATE_NAMES = { matched: "matched", clipped: "clipped: used too often", missed: "missed" };
const GRAM_HINT = "Point at a bar, or Tab to a sentence and use the arrow keys, to find it in both.";

// Overlapping n-grams take turns among n lanes. A bar is cut at each token, so that lines can wrap.
function barsUnder(i, fates, n) {
  return Array.from({ length: n }, (_, lane) => {
    const offset = (((i - lane) % n) + n) % n;
    const start = i - offset;
    if (!fates[start]) return html("i");
    const ends = `${offset === 0 ? "first" : ""} ${offset === n - 1 ? "last" : ""}`;
    return html("i", { class: `bar ${fates[start]} ${ends}`, "data-start": start });
  });
}

function gramSentence(name, tokens, fates, n, point) {
  const texts = fates.map((_, start) => tokens.slice(start, start + n).join(" "));
  const cells = tokens.map((token, i) =>
    html("span", { class: "cell" }, html("span", { class: "token" }, token), barsUnder(i, fates, n)));
  let at = 0;
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || !texts.length) return;
    event.preventDefault();
    at = (at + step + texts.length) % texts.length;
    point(texts[at]);
  };
  const onpointerover = ({ target }) => {
    const under = cells.indexOf(target.closest(".cell"));
    if (under < 0) return;
    at = Number(target.dataset.start ?? Math.min(under, texts.length - 1));
    point(texts[at]);
  };
  const element = html("div", {
    class: "gram-sentence", tabindex: 0, role: "group", "aria-label": `${n}-grams of ${name}`,
    onkeydown, onpointerover, onfocus: () => point(texts[at]),
    onpointerleave: () => point(), onblur: () => point(),
  }, cells);
  const light = (text) => cells.forEach((cell, i) => {
    cell.classList.toggle("lit", texts.slice(Math.max(0, i - n + 1), i + 1).includes(text));
    for (const bar of cell.querySelectorAll(".bar")) {
      bar.classList.toggle("faded", text !== undefined && texts[bar.dataset.start] !== text);
    }
  });
  return { element, light };
}

function gramStory(text, tallies, several) {
  const tally = tallies.find((found) => found.text === text);
  if (!tally) return `“${text}” is not in the candidate. Precision does not count that.`;
  const { written, allowed } = tally;
  const where = several ? "the reference that has it most" : "the reference";
  if (!allowed) return `“${text}” is in no reference: missed.`;
  const clipped = written > allowed ? `, ${written - allowed} clipped` : "";
  return `“${text}”: ${plural(written, "time")} in the candidate, ${allowed} in ${where}. ` +
    `${Math.min(written, allowed)} matched${clipped}.`;
}

function gramRow(data, { n, candidate, references, tallies }, status) {
  const point = (text) => {
    sentences.forEach((sentence) => sentence.light(text));
    status.textContent = text === undefined ? GRAM_HINT : gramStory(text, tallies, references.length > 1);
  };
  const sentences = [
    gramSentence("the candidate", data.candidate, candidate, n, point),
    ...references.map((fates, i) => gramSentence(referenceName(data, i), data.references[i], fates, n, point)),
  ];
  const [written, ...wanted] = sentences.map((sentence) => sentence.element);
  const { counts, totals } = data.working;
  return html("div", { class: "gram-row", "data-n": n },
    html("b", { class: "order" }, `${n}-grams`),
    html("div", { class: "written" }, written),
    html("div", { class: "wanted" }, wanted),
    totals[n - 1] ? ratio(counts[n - 1], totals[n - 1]) : html("span", { class: "muted" }, "too short for any"));
}

export function ngramsStage(data) {
  const status = html("span", { class: "story", role: "status" }, GRAM_HINT);
  const key = (fate, text) => html("span", { class: "key" }, html("i", { class: `bar ${fate} first last` }), text);
  const drawn = data.orders.flatMap(({ candidate, references }) => [candidate, references]).flat(2);
  const names = ["", "Candidate", data.references.length > 1 ? "References" : "Reference", "Precision"];
  return [
    html("div", { class: "gram-row heads" }, names.map((name) => html("span", { class: "name" }, name))),
    data.orders.map((order) => gramRow(data, order, status)),
    html("div", { class: "keys" },
      Object.entries(FATE_NAMES).map(([fate, name]) => drawn.includes(fate) && key(fate, name)), status),
  ];
}
