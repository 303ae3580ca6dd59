// Stage 6, the score, and how several sentences make one corpus score.
import { fixed, html } from "../common/base.js";
import { chips, factor, measure, meter, plural } from "./bleu_parts.js";

function scoreLine(name, detail, share, value, kind = "") {
  return html("div", { class: `score-line ${kind}` },
    html("span", {}, name), html("span", { class: "detail" }, detail), meter(share, kind), html("b", {}, value));
}

export function scoreStage({ working, chrfSignature }) {
  const { precisions, mean, brevity_penalty: penalty, score } = working;
  const average = precisions.reduce((sum, p) => sum + p.value, 0) / precisions.length;
  const tenths = (share) => `${fixed(100 * share, 1)}%`;
  const result = (name, value, signature) =>
    measure(name, html("b", { class: "huge" }, fixed(value, 1)), signature.replaceAll("|", "|\u200b"));
  return html("div", { class: "scoring" },
    html("div", {},
      precisions.map((p, i) => scoreLine(`${i + 1}-grams`, factor(working, i), p.value, tenths(p.value))),
      scoreLine(working.weights.length ? "Weighted geometric mean" : "Geometric mean", `plain mean ${tenths(average)}`, mean, tenths(mean), "grey"),
      scoreLine("× brevity penalty", `× ${fixed(penalty, 3)}`, score / 100, tenths(score / 100), "green")),
    html("div", { class: "finals" },
      result("BLEU", score, working.signature),
      result("chrF, from character n-grams", working.chrf, chrfSignature),
      html("p", { class: "muted" }, "Under each is sacrebleu's signature. Compare scores only if it is the same.")));
}

function corpusRow(first, { counts, totals, candidate_length: c, reference_length: r, score }, kind = "") {
  return html("tr", { class: kind, "data-part": !kind && "" }, html("th", { scope: "row" }, first),
    counts.map((count, i) => html("td", {}, totals[i] ? `${count}/${totals[i]}` : "–")),
    html("td", {}, `${c}`), html("td", {}, `${r}`), scoreCells(score, kind && "green"));
}

function scoreCells(score, kind) {
  return [html("td", {}, html("b", {}, fixed(score, 1))), html("td", { class: "wide" }, meter(score / 100, kind))];
}

export function corpusStage({ corpus: { rows, total, mean, notes } }) {
  const heads = ["Candidate, over its reference", "1-grams", "2-grams", "3-grams", "4-grams", "c", "r", "BLEU", ""];
  const table = html("table", { class: "corpus" },
    html("tr", {}, heads.map((head) => html("th", { class: "name", scope: "col" }, head))),
    rows.map((row) => corpusRow([chips(row.tokens, row.fates), html("div", { class: "against" }, row.reference)], row)),
    html("tr", { class: "mean" },
      html("th", { colspan: 7, scope: "row" }, `Mean of ${plural(rows.length, "sentence score")}`),
      scoreCells(mean, "grey")),
    corpusRow("Corpus BLEU: add each column, then score", total, "total"));
  const hint = rows.length < 2 && "Put a sentence on each line of the boxes above, or try Corpus, to see the two part.";
  return [
    html("div", { class: "scrolls" }, table),
    [...notes, hint].filter(Boolean).map((note) => html("p", {}, note)),
    html("p", { class: "muted" }, total.signature.replaceAll("|", "|\u200b")),
  ];
}
