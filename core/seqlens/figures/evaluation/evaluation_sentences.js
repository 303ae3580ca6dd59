// Sentences with their references and each system's output. A click opens one on Translate.
import { goTo } from "../common/address.js";
import { fixed, html } from "../common/base.js";

function outputCells({ words, bleu, chrf }, { label, colour }, source, open) {
  const text = words.map(([word, differs]) => [differs ? html("mark", {}, word) : word, " "]);
  const button = open && html("button", { "aria-label": `Open in Translate with ${label}: ${source}` }, "Open");
  return html("div", { class: "output", style: `--system: ${colour}`, title: label, ...(open && { onclick: open }) },
    html("span", { class: "text" }, text), html("b", {}, fixed(bleu, 1)), html("span", {}, fixed(chrf, 1)), button);
}

function sentenceRow({ source, references, more, outputs, disagreement }, systems, links) {
  // Selecting text to copy it must not leave the page.
  const opener = (system) => links[system] && ((event) => {
    const selecting = event.target.tagName !== "BUTTON" && String(getSelection());
    if (!selecting) goTo(links[system]);
  });
  return html("div", { class: links[0] ? "sentence linked" : "sentence", role: "listitem", "data-part": "" },
    html("div", { class: "given", ...(links[0] && { onclick: opener(0) }) }, html("b", { class: "source" }, source),
      references.map((reference) => html("div", { class: "reference" }, reference)),
      more > 0 && html("div", { class: "muted" }, `and ${more} more`)),
    html("div", {}, outputs.map((output, i) => outputCells(output, systems[i], source, opener(i)))),
    html("span", { class: "differ" }, outputs.length > 1 && `${fixed(disagreement, 0)}%`));
}

export function render(root, { systems, rows, links }) {
  const names = systems.map(({ label, colour }) => html("span", { class: "who", style: `--system: ${colour}` }, label));
  const heads = html("div", { class: "sentence heads" },
    html("span", {}, "Source and references"),
    html("div", { class: "output" }, html("span", { class: "text" }, names), html("span", {}, "BLEU"), html("span", {}, "chrF")),
    html("span", { class: "differ" }, systems.length > 1 && "Disagree"));
  root.append(html("div", { class: "sentences" },
    heads, html("div", { role: "list" }, rows.map((row, i) => sentenceRow(row, systems, links[i])))));
}
