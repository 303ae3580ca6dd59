// The downloads under a Plotly chart.
import { downloadBar, onBackground } from "./downloads.js";

async function chartPicture(key, root) {
  const chart = document.querySelector(`.st-key-chart-${key} .js-plotly-plot`);
  const { clientWidth: width, clientHeight: height } = chart;
  const text = await window.Plotly.toImage(chart, { format: "svg", width, height, imageDataOnly: true });
  return onBackground(new DOMParser().parseFromString(text, "image/svg+xml").documentElement, width, height, root);
}

export function render(root, { key, csv }) {
  root.append(downloadBar(key, () => chartPicture(key, root), { csv: () => csv }));
}
