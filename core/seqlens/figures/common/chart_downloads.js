// The downloads under a Plotly chart.
import { downloadBar, pictureOf } from "./downloads.js";

function chartPicture(key, root) {
  return pictureOf(document.querySelector(`.st-key-chart-${key} .js-plotly-plot`), root);
}

export function render(root, { key, csv }) {
  root.append(downloadBar(key, () => chartPicture(key, root), { csv: () => csv }));
}
