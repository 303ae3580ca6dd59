// The BLEU worksheet: the stages that are asked for, each under its heading.
import { html } from "../common/base.js";
import { brevityStage, clippingStage } from "./bleu_guards.js";
import { ngramsStage } from "./bleu_ngrams.js";
import { corpusStage, scoreStage } from "./bleu_totals.js";
import { positionStage, wordsStage } from "./bleu_words.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const LONG_SENTENCE = 16;

const bleuStages = (unit) => ({
  position: [positionStage, "Match by position.",
    `The simplest score counts ${unit}s that stand where the reference has them. It is too strict.`],
  words: [wordsStage, `Match ${unit}s anywhere.`,
    "Precision and recall forgive a shift, but they are blind to order."],
  ngrams: [ngramsStage, `Match runs of 1 to 4 ${unit}s.`,
    "Short n-grams check the vocabulary, and longer ones check the order."],
  clipping: [clippingStage, "Clip repeats.",
    "An n-gram counts only as often as a single reference has it."],
  brevity: [brevityStage, "Penalise brevity.",
    "Precision never asks what was left out, so a short candidate is multiplied by exp(1 − r/c)."],
  score: [scoreStage, "Take the geometric mean.",
    "Multiply the precisions and take the root, so that one low precision pulls the whole score down."],
  corpus: [corpusStage, "Corpus BLEU adds up counts, not scores.",
    "A long sentence weighs more, so in general it is not the mean of the sentence scores."],
});

function stageSection(name, data) {
  const [draw, title, lead] = bleuStages(data.unit)[name];
  const section = html("section", { class: "stage", "data-stage": name, "data-part": "", "aria-label": title },
    html("p", { class: "lead" }, html("b", {}, title), " ", lead), draw(data));
  return [section, downloadBar(`bleu-${name}`, () => pictureOf(section), { csv: () => data.csv })];
}

export function render(root, data) {
  const longest = Math.max(...[data.candidate, ...data.references].map((tokens) => tokens.length));
  root.append(html("div", { class: `worksheet ${longest > Math.min(LONG_SENTENCE, root.clientWidth / 115) ? "long" : ""}` },
    data.stages.map((name) => stageSection(name, data))));
}
