// Hypotheses in full, under the tree: the beam beside the shelf, and at last the two rankings.
import { fixed, html, prefersReducedMotion, svg } from "../common/base.js";
import { curve } from "./beam_tree.js";

export const LIST_ROW = 20;
const LINK_WIDTH = 56;

function listRow(search, { step, rank }, figure, style = "", remark = "") {
  const text = search.text(step, rank);
  return html("button", { class: `entry ${style}`, title: text, "data-step": step, "data-rank": rank },
    html("span", { class: "text" }, html("bdi", {}, text || "(empty)")),
    remark && html("i", { class: "muted" }, remark),
    html("span", { class: "figure" }, figure));
}

function list(name, title, unit, rows, whenEmpty) {
  return html("div", { class: `list ${name}` },
    html("div", { class: "title muted" }, html("b", {}, title), unit),
    rows.length ? rows : html("div", { class: "muted" }, whenEmpty));
}

function beamAndShelf(search, step, phase) {
  const isCut = ["cut", "shelve", "stop"].includes(phase);
  const current = isCut ? step : step - 1;
  const isShelved = (node) => node.fate === "finished" && !(phase === "cut" && node.step === step);
  const live = current < 0 ? [] : search.survivors(current).filter((node) => !isShelved(node));
  const shelf = search.columns.slice(0, current + 1).flatMap((_, t) => search.survivors(t).filter(isShelved));
  const isDropped = phase === "stop" && shelf.length;
  const liveRows = live.map((node) =>
    listRow(search, node, fixed(node.sum), isDropped ? "dropped" : "", node.fate === "finished" ? node.label : ""));
  return [
    list("beam", isDropped ? "Unfinished, and dropped" : "On the beam", "sum", liveRows,
      current < 0 ? `Only ${search.start}, with sum 0.` : "Nothing is left."),
    html("span"),
    list("shelf", `Shelf of finished hypotheses: ${shelf.length} of ${search.beam}`, "sum",
      shelf.map((node) => listRow(search, node, fixed(node.sum), "ended")), "Nothing has ended yet."),
  ];
}

function rankings(search, { ranking, divisor }) {
  const bySum = [...ranking].sort((a, b) => b.sum - a.sum);
  const row = (entry, place, figure) =>
    listRow(search, entry, figure, place ? "" : "first", entry.remark);
  const division = ({ sum, divisor, score }) => `${fixed(sum)} ÷ ${divisor} = ${fixed(score, 3)}`;
  const middle = (place) => (place + 1.5) * LIST_ROW;
  const links = ranking.map((entry, place) =>
    svg("path", { class: place ? "" : "first", d: curve(4, middle(bySum.indexOf(entry)), LINK_WIDTH - 4, middle(place)) }));
  return [
    list("raw", "Ranked by raw score", "sum", bySum.map((entry, place) => row(entry, place, fixed(entry.sum)))),
    svg("svg", { class: "links", width: LINK_WIDTH, height: (ranking.length + 1) * LIST_ROW, "aria-hidden": true }, links),
    list("normalised", divisor ? "Ranked by normalised score" : "Normalisation is off", `sum ÷ ${divisor || 1}`,
      ranking.map((entry, place) => row(entry, place, division(entry)))),
  ];
}

export function hypothesisLists(search, data, step, phase) {
  return phase === "final" ? rankings(search, data) : beamAndShelf(search, step, phase);
}

// The hypotheses that ended in `step` fly from the tree to their rows.
export function flyToShelf(root, step, milliseconds) {
  if (prefersReducedMotion()) return;
  for (const row of root.querySelectorAll(`.shelf [data-step="${step}"]`)) {
    const node = root.querySelector(`.front .node[data-rank="${row.dataset.rank}"]`);
    const [from, to] = [node, row].map((element) => element.getBoundingClientRect());
    const zoom = to.width / row.offsetWidth;
    const start = { translate: `${(from.x - to.x) / zoom}px ${(from.y - to.y) / zoom}px`, width: `${from.width / zoom}px` };
    row.animate([start, { translate: "0 0", width: `${row.offsetWidth}px` }], { duration: 1.3 * milliseconds, easing: "ease-in-out" });
  }
}
