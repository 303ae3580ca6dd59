// One sentence's BLEU as a formula with its own numbers in it.
import { fixed, html } from "../common/base.js";
import { factor } from "./bleu_parts.js";

export function render(root, { working, corpus, line }) {
  const { weights } = working;
  const power = (i) => weights.length > 0 && html("sup", {}, `${+weights[i].toFixed(2)}`);
  const factors = working.precisions.map((_, i) => [i > 0 && "·", factor(working, i), power(i)]);
  const score = (name, value, kind) =>
    html("span", { class: `total ${kind}` }, html("span", { class: "name" }, name), html("b", {}, fixed(value, 1)));
  root.append(html("div", { class: "headline" },
    score(corpus === null ? "BLEU" : `Line ${line}`, working.score, "bleu"),
    html("span", { class: "muted", title: "NLTK's scale" }, `(${fixed(working.score / 100, 3)} of 1)`),
    html("span", { class: "formula" },
      "= 100 ×", html("span", { title: "The brevity penalty" }, fixed(working.brevity_penalty, 3)), "×",
      html("span", { class: "bracket" }, "("), factors, html("span", { class: "bracket" }, ")"),
      !weights.length && html("sup", {}, `1/${factors.length}`)),
    corpus === null ? score("chrF", working.chrf, "chrf") : score("Corpus", corpus, "pooled")));
}
