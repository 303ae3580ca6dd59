// Small heatmaps on one colour scale, sentences down and models across. A click opens one.
import { explainOnHover, heatmapPicture } from "../attention/heatmap.js";
import { goTo } from "../common/address.js";
import { html } from "../common/base.js";

const PICTURE_HEIGHT = 120;

function tileOf({ words, note, matrix }, link, label) {
  const text = words.map(([word, differs]) => [differs ? html("mark", {}, word) : word, " "]);
  // Selecting text to copy it must not leave the page.
  const open = (event) => {
    if (event.target.tagName === "BUTTON" || !String(getSelection())) goTo(link);
  };
  const button = link && html("button", { "aria-label": `Open in Translate with ${label}` }, "Open");
  const scroller = html("div", { class: "matrix-scroller" });
  const tip = html("div", { class: "tip", role: "tooltip", hidden: "" });
  const frame = html("div", { class: "matrix-frame" }, scroller, tip);
  const element = html(
    "div",
    { class: link ? "tile linked" : "tile", ...(link && { onclick: open }) },
    html("div", { class: "output" }, html("span", {}, text), button),
    note && html("div", { class: "muted" }, note),
    frame,
  );
  const draw = (width) => {
    const data = { ...matrix, compact: true, height: PICTURE_HEIGHT, width };
    const { picture } = heatmapPicture(data, element);
    scroller.replaceChildren(picture);
    explainOnHover(picture, data, frame);
  };
  return { element, frame, draw: matrix ? draw : () => {} };
}

function rowOf({ sentence, remark }, tiles) {
  return html(
    "div",
    { class: "wall-row", "data-part": "", role: "group", "aria-label": sentence },
    html(
      "div",
      { class: "sentence" },
      html("b", {}, sentence),
      " ",
      html("span", { class: "muted" }, remark),
    ),
    tiles.map((tile) => tile.element),
  );
}

export function render(root, { headings, rows, links }) {
  const tiles = rows.map((row, r) =>
    row.tiles.map((tile, c) => tileOf(tile, links?.[r][c], `${headings[c]}: ${row.sentence}`)),
  );
  const wall = html(
    "div",
    { class: headings.length > 1 ? "wall" : "wall single", style: `--columns: ${headings.length}` },
    html(
      "div",
      { class: "wall-row headings" },
      headings.map((heading) => html("b", {}, heading)),
    ),
    rows.map((row, r) => rowOf(row, tiles[r])),
  );
  const scale = html("div", { class: "wall-scale muted" }, "Attention: 0", html("i"), "1, in every heatmap");
  root.append(html("div", { class: "wall-scroller" }, wall));
  if (rows.some((row) => row.tiles.some((tile) => tile.matrix))) root.append(scale);
  let drawnWidth = null;
  const draw = () => {
    // Measured once: asking each tile would lay the page out again for each.
    const width = tiles[0][0].frame.clientWidth;
    if (width === drawnWidth) return;
    drawnWidth = width;
    for (const tile of tiles.flat()) tile.draw(width);
  };
  draw();
  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(wall);
  return () => resizing.disconnect();
}
