// Teacher forcing on one pair: a column for each decoder step, with what it is fed and its loss.
import { fixed, html, svg, textWidth } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const FORCING = { labels: 92, gutter: 24, chip: 28, bars: 84, height: 348, narrowest: 62, widest: 104 };
const FORCING_ALT = "The decoder's inputs and losses";
// The middle of each row; for the loss, the foot of its bars.
const FORCING_ROWS = { loss: 106, wanted: 130, predicted: 176, cell: 240, fed: 304, origin: 334 };

function forcingColumns(steps, root) {
  const room = (root.clientWidth - FORCING.labels) / steps.length - FORCING.gutter;
  const least = Math.min(FORCING.widest, Math.max(FORCING.narrowest, room - 4));
  let left = FORCING.labels;
  return steps.map((step) => {
    const texts = [step.fed, step.predicted, step.wanted];
    const width = Math.max(least, ...texts.map((text) => textWidth(text, 16, root) + 14));
    const column = { ...step, left, right: left + width, middle: left + width / 2, width };
    left += width + FORCING.gutter;
    return column;
  });
}

function forcingChip(column, row, text, kind) {
  const y = FORCING_ROWS[row];
  const box = { x: column.left, y: y - FORCING.chip / 2, width: column.width, height: FORCING.chip };
  return svg("g", { class: `chip ${row} ${kind}` },
    svg("rect", { ...box, rx: 6 }),
    svg("text", { x: column.middle, y }, text));
}

function forcingArrow(path, [x, y], direction, kind) {
  const head = direction === "up" ? "l-4 7h8z" : "l-7 -4v8z";
  return svg("g", { class: `arrow ${kind}` },
    svg("path", { d: path, class: "shaft" }),
    svg("path", { d: `M${x} ${y}${head}`, class: "head" }));
}

function forcingCell(column, previous, step) {
  const { cell, fed, predicted } = FORCING_ROWS;
  const x = column.middle;
  const up = (from, to) => forcingArrow(`M${x} ${from}V${to + 5}`, [x, to], "up", "plain");
  const onward = previous
    && forcingArrow(`M${previous.middle + 17} ${cell}H${x - 22}`, [x - 17, cell], "right", "plain");
  return [
    onward,
    up(fed - FORCING.chip / 2, cell + 17),
    up(cell - 17, predicted + FORCING.chip / 2),
    svg("circle", { cx: x, cy: cell, r: 17, class: "cell" }),
    svg("text", { x, y: cell }, "s", svg("tspan", { dy: 4, class: "index" }, String(step))),
  ];
}

// From the token that is passed on, down the gutter, to the next step's input.
function forcingFeed(column, previous, kind) {
  const from = FORCING_ROWS[column.from_reference ? "wanted" : "predicted"];
  const [x, to] = [previous.right + 9, FORCING_ROWS.fed];
  const path = `M${previous.right} ${from}H${x - 6}q6 0 6 6V${to - 6}q0 6 6 6H${column.left - 5}`;
  return forcingArrow(path, [column.left, to], "right", kind);
}

function forcingLoss(column, highest) {
  const top = (loss) => FORCING_ROWS.loss - (FORCING.bars * loss) / highest;
  const [x, y] = [column.middle - 16, top(column.loss)];
  const mark = top(column.forced_loss);
  return svg("g", { class: "loss" },
    svg("rect", { x, y, width: 32, height: Math.max(1, FORCING_ROWS.loss - y) }),
    svg("path", { d: `M${x - 6} ${mark}h44` }),
    svg("text", { x: column.middle, y: Math.min(y, mark) - 10 }, fixed(column.loss, 1)));
}

function forcingColumn(column, index, columns, highest) {
  const previous = columns[index - 1];
  const kind = !previous ? "start" : column.from_reference ? "reference" : "own";
  return svg("g", { class: "step", "data-fed": kind },
    svg("title", {}, `Step ${index + 1}: fed ${column.fed} (${kind}), predicts ${column.predicted}, `
      + `should say ${column.wanted}; loss ${fixed(column.loss)}`),
    forcingLoss(column, highest),
    forcingCell(column, previous, index + 1),
    previous && forcingFeed(column, previous, kind),
    forcingChip(column, "wanted", column.wanted, "reference"),
    forcingChip(column, "predicted", column.predicted, column.is_right ? "own" : "own wrong"),
    forcingChip(column, "fed", column.fed, kind),
    svg("text", { x: column.middle, y: FORCING_ROWS.origin, class: "muted" }, kind));
}

function forcingLabels() {
  const names = { wanted: "Reference", predicted: "Predicts", cell: "Decoder", fed: "Is fed" };
  const label = (y, name) => svg("text", { x: 0, y, class: "row" }, name);
  return [
    label(FORCING_ROWS.loss - 24, "Loss"),
    Object.entries(names).map(([row, name]) => label(FORCING_ROWS[row], name)),
  ];
}

function forcingSummary(steps, overflows) {
  const mean = (name) => fixed(steps.reduce((sum, step) => sum + step[name], 0) / steps.length);
  const own = steps.filter((step) => !step.from_reference).length;
  return html("p", { role: "status" },
    steps.length > 1 && ["Inputs that are its own predictions: ", html("b", {}, `${own} of ${steps.length - 1}`), ". "], "The mean loss is ",
    html("b", {}, mean("loss")), ` nats a token, against ${mean("forced_loss")} at ε = 1 `,
    "(the line across each bar).", overflows && ` Scroll sideways for all ${steps.length} steps.`);
}

function forcingPicture({ steps, highest }, root) {
  const columns = forcingColumns(steps, root);
  const size = { width: columns.at(-1).right + 2, height: FORCING.height };
  return svg("svg", { ...size, role: "img", "aria-label": FORCING_ALT },
    forcingLabels(),
    columns.map((column, index) => forcingColumn(column, index, columns, highest)));
}

// On a projector nothing scrolls, so a long pair goes on in further bands, a slide for each.
function forcingBands({ steps, highest }, root) {
  const columns = forcingColumns(steps, root);
  const shiftOf = (first) => (first ? columns[first].left - FORCING.labels - FORCING.gutter : 0);
  const bands = [[]];
  columns.forEach(({ right }, index) => {
    if (index && right + 2 - shiftOf(bands.at(-1)[0]) > root.clientWidth) bands.push([]);
    bands.at(-1).push(index);
  });
  return bands.map((band) => {
    const shift = shiftOf(band[0]);
    const edge = { right: FORCING.labels + shift, middle: FORCING.labels + shift - 17 };
    const seen = columns.map((column, index) => (index < band[0] ? edge : column));
    return html("div", { "data-part": "" },
      svg("svg", { width: "100%", height: FORCING.height, role: "img", "aria-label": FORCING_ALT }, forcingLabels(),
        svg("g", { transform: `translate(${-shift} 0)` }, band.map((i) => forcingColumn(columns[i], i, seen, highest)))));
  });
}

// Moving ε draws a long pair anew, which must not lose the reader's place in it.
let forcingPlace = {};

function forcingScroller(picture, steps) {
  const pair = steps.map((step) => step.wanted).join(" ");
  const onscroll = () => { forcingPlace = { pair, left: scroller.scrollLeft }; };
  const scroller = html("div", { class: "scroller", tabindex: 0, onscroll }, picture);
  const left = forcingPlace.pair === pair ? forcingPlace.left : 0;
  requestAnimationFrame(() => { scroller.scrollLeft = left; });
  return scroller;
}

function forcingSlides(root, data) {
  const forcing = root.appendChild(html("div", { class: "forcing" }));
  let drawnWidth = null;
  const draw = () => {
    if (root.clientWidth === drawnWidth) return;
    drawnWidth = root.clientWidth;
    forcing.replaceChildren(...forcingBands(data, root), html("div", { class: "foot" }, forcingSummary(data.steps, false)));
  };
  draw();
  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(root);
  return () => resizing.disconnect();
}

export function render(root, data) {
  if (data.presented) return forcingSlides(root, data);
  const picture = forcingPicture(data, root);
  const downloads = downloadBar("teacher-forcing", () => pictureOf(picture), { csv: () => data.csv });
  const overflows = picture.getAttribute("width") > (root.clientWidth || Infinity);
  root.append(html("div", { class: "forcing" },
    forcingScroller(picture, data.steps),
    html("div", { class: "foot" }, forcingSummary(data.steps, overflows), downloads)));
}
