// Why not my translation? The answer, and what each token cost.
import { fixed, html } from "../common/base.js";

const VERDICTS = { winner: "It wins.", "model error": "A model error.", "search error": "A search error." };

function tokenChip([label, logprob, isCostly]) {
  const doubt = Math.round(55 * (1 - Math.exp(logprob / 2)));
  return html("span", {
    class: `token ${isCostly ? "costly" : ""}`,
    style: `background: color-mix(in srgb, var(--orange) ${doubt}%, transparent)`,
  }, label, html("small", {}, fixed(logprob)));
}

export function render(root, { verdict, explanation, rows }) {
  root.append(html("div", { class: "verdict", role: "status" },
    html("p", {}, html("b", {}, VERDICTS[verdict]), " ", explanation),
    rows.map(({ name, tokens, totals }) =>
      html("div", { class: "tokens" }, html("b", {}, name), tokens.map(tokenChip), html("span", { class: "muted" }, totals)))));
}
