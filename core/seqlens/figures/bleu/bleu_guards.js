// Stages 4 and 5: the two guards against cheating precision, clipping and the brevity penalty.
import { fixed, html, svg } from "../common/base.js";
import {
  chips, experiment, fraction, labelled, measure, panel, plural, ratio, referenceName, slider,
} from "./bleu_parts.js";

const REPEATS = 7;
const CURVE = { width: 520, height: 300, left: 46, right: 14, top: 26, bottom: 44 };

function clippingMeasures(fates) {
  const count = (...kinds) => fates.filter((fate) => kinds.includes(fate)).length;
  return [
    measure("Without clipping", ratio(count("matched", "clipped"), fates.length)),
    measure("Clipped", ratio(count("matched"), fates.length)),
  ];
}

function clippedGrams({ orders, references }) {
  const clipped = orders.flatMap(({ tallies }) => tallies).filter((t) => t.allowed && t.written > t.allowed);
  const limit = references.length > 1 ? "one reference has at most" : "the reference has";
  const stories = clipped.slice(0, 4).map(({ text, written, allowed }) =>
    `“${text}” is written ${written} times, and ${limit} ${allowed}.`);
  return stories.join(" ") || "Nothing in this candidate is used too often.";
}

export function clippingStage(data) {
  const { candidate, references } = data.orders[0];
  const { word, allowed } = data.favourite;
  const repeated = (times) => {
    const fates = Array.from({ length: times }, (_, i) => (i < allowed ? "matched" : "clipped"));
    return panel(labelled("A cheat", chips(fates.map(() => word), fates)), clippingMeasures(fates));
  };
  const times = Math.max(REPEATS, allowed + 2);
  return [
    panel([
      labelled("Candidate", chips(data.candidate, candidate)),
      data.references.map((tokens, i) => labelled(referenceName(data, i), chips(tokens, references[i]))),
      labelled("", html("span", {}, clippedGrams(data))),
    ], clippingMeasures(candidate)),
    experiment(`Write nothing but “${word}”: it counts ${plural(allowed, "time")} at most.`,
      ...slider("How often", 1, times + 5, times, repeated)),
  ];
}

function penaltyAxes(x, y, longest, unit) {
  const { width, height, left, right } = CURVE;
  const step = Math.ceil(longest / 10);
  const lengths = Array.from({ length: Math.floor(longest / step) + 1 }, (_, i) => i * step);
  return [
    [0, 0.25, 0.5, 0.75, 1].map((value) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 5, "text-anchor": "end" }, `${value}`),
    ]),
    lengths.map((c) => svg("text", { x: x(c), y: y(0) + 19, "text-anchor": "middle" }, `${c}`)),
    svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, `Candidate length c, in ${unit}s`),
    svg("text", { x: 4, y: 13 }, "Penalty"),
  ];
}

function penaltyCurve({ penalties, working, unit }) {
  const { width, height, left, right, top, bottom } = CURVE;
  const { candidate_length: c, reference_length: r } = working;
  const longest = penalties.length - 1;
  const x = (length) => left + ((width - left - right) * length) / longest;
  const y = (value) => top + (height - top - bottom) * (1 - value);
  const between = Array.from({ length: 81 }, (_, i) => (r * i) / 80);
  const points = [...between.map((at) => [x(at), y(at ? Math.exp(1 - r / at) : 0)]), [x(longest), y(1)]];
  const trial = svg("circle", { class: "trial", r: 7 });
  const onLeft = c > 0.8 * longest;
  const picture = svg("svg", {
    class: "curve", viewBox: `0 0 ${width} ${height}`, role: "img",
    "aria-label": `The brevity penalty rises from 0 to 1 at length ${r}, and stays at 1`,
  },
  penaltyAxes(x, y, longest, unit),
  svg("line", { class: "mark", x1: x(r), x2: x(r), y1: y(0), y2: y(1) }),
  svg("text", { x: x(r) + 6, y: y(0) - 8 }, `r = ${r}`),
  svg("polyline", { points: points.join(" ") }),
  trial,
  svg("circle", { class: "yours", r: 8, cx: x(c), cy: y(penalties[c]) }),
  svg("text", {
    class: "tag", x: x(c) + (onLeft ? 0 : 12), y: y(penalties[c]) + (c ? 24 : -8), "text-anchor": onLeft ? "end" : "start",
  }, "candidate"));
  const tryLength = (length) => {
    trial.setAttribute("cx", x(length));
    trial.setAttribute("cy", y(penalties[length]));
  };
  return { picture, tryLength };
}

function penaltyFormula(c, r, penalty) {
  const value = html("b", {}, fixed(penalty, 3));
  if (c >= r) return html("span", { class: "ratio" }, `c = ${c} ≥ r = ${r}, so BP =`, value);
  if (!c) return html("span", { class: "ratio" }, "c = 0, so BP =", value);
  return html("span", { class: "ratio" }, "BP = exp(1 −", fraction(r, c), ") =", value);
}

export function brevityStage(data) {
  const { candidate_length: c, reference_length: r, brevity_penalty: penalty } = data.working;
  const closest = data.references.findIndex((tokens) => tokens.length === r);
  const { picture, tryLength } = penaltyCurve(data);
  const cutShort = (length) => {
    tryLength(length);
    const fates = data.references[closest].map((_, i) => (i < length ? "inserted" : "missed"));
    return html("div", { class: "picture" },
      chips(data.references[closest], fates), penaltyFormula(length, r, data.penalties[length]));
  };
  const whose = data.references.length > 1 ? `the reference closest in length (${closest + 1})` : "the reference";
  return html("div", { class: "brevity" }, picture, html("div", {},
    html("p", {}, `The candidate has c = ${plural(c, data.unit)}, and ${whose} has r = ${r}.`),
    penaltyFormula(c, r, penalty),
    r > 0 && experiment("Stop a perfect translation early: its precisions stay at 100%.",
      ...slider("Length", 1, r, Math.ceil(r / 3), cutShort))));
}
