// Three searches, each drawn over the whole tree of a three-token vocabulary.
import { html, svg } from "../common/base.js";
import { curve } from "../beam/beam_tree.js";
import { downloadBar, pictureOf } from "../common/downloads.js";

const TOY = { root: 30, gap: 46, width: 80, row: 23, height: 19 };

function toyTree({ rows, nodes }, { name, fates }) {
  const left = (node) => TOY.root + TOY.gap + node.step * (TOY.width + TOY.gap);
  const middle = (row) => (row + 0.5) * TOY.row + 4;
  const rootY = middle((rows - 1) / 2);
  const branch = (node, i) => {
    const parent = nodes[node.parent];
    const [x, y] = [left(node), middle(node.row)];
    const d = curve(x - TOY.gap, parent ? middle(parent.row) : rootY, x - 26, y) + `H${x}`;
    return svg("g", { class: `branch ${fates[i]}` },
      svg("path", { d }),
      svg("text", { class: "own", x: x - 3, y: y - 3 }, node.own.toFixed(2)),
      svg("rect", { x, y: y - TOY.height / 2, width: TOY.width, height: TOY.height, rx: 5 }),
      svg("text", { x: x + 5, y: y + 4.5 }, node.label),
      svg("text", { class: "product", x: x + TOY.width - 4, y: y + 4.5 }, node.product.toFixed(3)));
  };
  const width = Math.max(...nodes.map(left)) + TOY.width + 2;
  return svg("svg", { viewBox: `0 0 ${width} ${rows * TOY.row + 6}`, role: "img", "aria-label": name },
    svg("text", { x: 2, y: rootY + 4.5 }, "<s>"), nodes.map(branch));
}

export function render(root, data) {
  const panels = html("div", { class: "toys" }, data.searches.map((search) =>
    html("section", { class: "toy", "data-part": "", style: `--accent: ${search.colour}` },
      html("header", {}, html("b", {}, search.name), html("span", { class: "muted" }, search.work)),
      html("div", { class: "result" }, search.result), toyTree(data, search))));
  root.append(panels, downloadBar("three-searches", () => pictureOf(panels), { json: () => JSON.stringify(data) }));
}
