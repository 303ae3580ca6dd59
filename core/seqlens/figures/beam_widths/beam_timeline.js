// The trees of several widths, one under another, growing together.
import { placeInAddress } from "../common/address.js";
import { html, prefersReducedMotion, svg } from "../common/base.js";
import { explainOnHover } from "../beam/beam_inspector.js";
import { Transport } from "../beam/beam_transport.js";
import { Search, Tree } from "../beam/beam_tree.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const TIMELINE_MILLISECONDS = 1000;
const LANE_HEADER = 40;
const TIMELINE_SMALLEST_SCALE = 0.8;

function stackLanes(lanes, root) {
  let bottom = 0;
  const stacked = lanes.map(({ tree: layout, name, colour, remark }) => {
    const tree = new Tree(new Search(layout), root);
    tree.element.classList.add("decided");
    const title = svg("text", { class: "lane-title", y: -24 }, svg("tspan", {}, name), svg("tspan", { dx: 10 }, remark));
    const element = svg("g", { class: "lane", style: `--accent: ${colour}`, transform: `translate(2 ${bottom + LANE_HEADER})` },
      title, tree.element);
    bottom += LANE_HEADER + tree.height() + 4;
    return { tree, title, element };
  });
  return { stacked, height: bottom };
}

function partingBand(places, parting, height) {
  if (parting === null) return null;
  const [x, width] = places[parting];
  return svg("rect", { class: "parting", x: x - 7, y: 20, width: width + 18, height: height - 20, rx: 8 });
}

export function render(root, data) {
  const { stacked, height } = stackLanes(data.lanes, root);
  const places = data.lanes[0].tree.places.folded;
  const right = (step) => places[step][0] + places[step][1] + 12;
  const drawing = svg("svg", {}, partingBand(places, data.parting, height), stacked.map(({ element }) => element));
  const stage = html("div", { class: "stage", tabindex: 0, role: "group", "aria-label": "Search trees" }, drawing);
  const counter = html("span", { class: "counter", "aria-live": "polite" });
  let scale = 1;
  const address = placeInAddress("timeline", data.visit);
  const reveal = (step, isSmooth) => stage.scrollTo({
    left: scale * right(step) - 0.8 * stage.clientWidth,
    behavior: isSmooth && !prefersReducedMotion() ? "smooth" : "instant",
  });
  const transport = new Transport(root, places.length, TIMELINE_MILLISECONDS, (step, isNext) => {
    stacked.forEach(({ tree }) => tree.show(Math.min(step, tree.search.columns.length - 1), "settled"));
    counter.textContent = `Step ${step + 1} of ${places.length}`;
    if (data.presented) follow();
    else reveal(step, isNext);
    address.keep({ frame: step < places.length - 1 || data.presented ? step + 1 : null });
  });
  transport.element.append(counter);
  const frame = root.appendChild(html("div", { class: "player timeline" },
    transport.element, html("p", { class: "caption" }, data.caption), stage,
    downloadBar("beam-trees", () => pictureOf(drawing), { json: () => JSON.stringify(data) })));
  stacked.forEach(({ tree }) => explainOnHover(tree, frame));

  // On a projector, the latest whole columns are in view and nothing scrolls.
  const follow = () => {
    const step = transport.frame ?? 0;
    const first = stacked[0].tree.firstFitting(step, right(step), stage.clientWidth);
    const left = stacked[0].tree.leftOf(first);
    for (const { tree, title } of stacked) {
      tree.hideBefore(first);
      title.setAttribute("x", left);
    }
    drawing.setAttribute("viewBox", `${left} 0 ${stage.clientWidth} ${height}`);
    drawing.setAttribute("width", stage.clientWidth);
    drawing.setAttribute("height", height);
  };
  const fit = () => {
    if (data.presented) return follow();
    const width = Math.max(right(places.length - 1), ...stacked.map(({ title }) => title.getComputedTextLength() + 16));
    const fitting = Math.min(1, (stage.clientWidth - 1) / width);
    scale = fitting >= TIMELINE_SMALLEST_SCALE ? fitting : 1;
    drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
    drawing.setAttribute("width", width * scale);
    drawing.setAttribute("height", height * scale);
  };
  stage.addEventListener("scroll", () => stacked.forEach(({ title }) => title.setAttribute("x", stage.scrollLeft / scale)));
  const resizing = new ResizeObserver(() => requestAnimationFrame(fit));
  resizing.observe(stage);
  fit();
  transport.show((parseInt(address.linked.get("frame")) || (data.presented ? 1 : Infinity)) - 1);
  reveal(data.parting ?? 0);
  const stopTransport = transport.listen();
  return () => {
    stopTransport();
    address.stop();
    resizing.disconnect();
  };
}
