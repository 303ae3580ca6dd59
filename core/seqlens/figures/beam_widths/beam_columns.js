// One column for each width: its translation against greedy's, its numbers, heatmap and n-best.
import { html } from "../common/base.js";
import { smallHeatmap } from "../beam/beam_heatmap.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const SPAN_TAGS = { same: "span", new: "mark", gone: "del" };
const LONG_TEXT = 60;
const FACT_HINTS = {
  "Raw score": "The sum of the tokens' log-probabilities",
  Normalised: "What the final ranking compares",
  Tokens: "The length, counting </s>",
  Hypotheses: "Hypotheses scored: each is one run of the decoder",
  Time: "Of this search when it first ran",
};

function markedText({ spans, text, finished }) {
  const marked = spans.map(([kind, words]) => [words.startsWith(" ") && " ", html(SPAN_TAGS[kind], {}, words.trimStart())]);
  return html("p", { class: `written ${text.length > LONG_TEXT ? "long" : ""}` }, marked, !finished && html("span", { class: "muted" }, " … cut off"));
}

function factList(facts) {
  return html("dl", {}, Object.entries(facts).map(([name, value]) =>
    html("div", { title: FACT_HINTS[name] }, html("dt", {}, name), html("dd", {}, value))));
}

function attentionPanel({ heatmap, beam }, root, presented) {
  if (!heatmap) return html("p", { class: "muted" }, "This model has no attention, so there is no heatmap.");
  const crowd = Math.max(heatmap.source.length, heatmap.target.length);
  const picture = smallHeatmap(heatmap, root, Math.max(13, Math.min(22, Math.floor((presented ? 150 : 190) / crowd))));
  picture.style.minWidth = presented ? 0 : `${0.7 * picture.getAttribute("width")}px`; // shrinks this far, then scrolls
  return html("div", { class: "attention" }, html("div", { tabindex: crowd > 16 && 0 }, picture),
    downloadBar(`attention-k${beam}`, () => pictureOf(picture), { csv: () => heatmap.csv }));
}

function bestList({ best }) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const rows = best.map(([text, remark, ...scores]) =>
    row("td", [[text, remark && html("i", { class: "muted" }, ` ${remark}`)], ...scores]));
  return html("div", { class: "n-best", tabindex: best.length > 5 && 0 },
    html("table", {}, row("th", [`${best.length}-best list`, "raw", "norm."]), rows));
}

export function render(root, { source, columns, presented }) {
  const winner = (column) => [markedText(column), factList(column.facts), attentionPanel(column, root, presented)];
  // On a projector, the n-best lists have a slide of their own.
  const rows = presented ? [winner, bestList] : [(column) => [winner(column), bestList(column)]];
  root.append(...rows.map((content) => html("div", { class: "widths", "data-source": source, "data-part": "" }, columns.map((column) =>
    html("section", { class: "width", style: `--accent: ${column.colour}`, "aria-label": column.name },
      html("b", {}, column.name), content(column))))));
}
