// Saving a figure as SVG or PNG, and its numbers as a file, without the server.
import { html } from "./base.js";
import { pngFile, svgFile } from "./picture_files.js";

export function saveFile(name, content, type) {
  const link = html("a", { download: name, href: URL.createObjectURL(new Blob([content], { type })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

// What to save. `themed` is in a view, for an element that is not.
export function pictureOf(element, themed = element) {
  return { element, themed };
}

// `picture` gives a `pictureOf`; `files` maps more extensions to what gives their text.
export function downloadBar(name, picture, files = {}) {
  const makers = { svg: () => svgFile(picture()), png: () => pngFile(picture()), ...files };
  const buttons = Object.entries(makers).map(([extension, make]) =>
    html("button", {
      "aria-label": `Download ${name} as ${extension.toUpperCase()}`,
      onclick: async () => saveFile(`${name}.${extension}`, await make(), "application/octet-stream"),
    }, extension.toUpperCase()));
  return html("div", { class: "downloads muted" }, "Save as", buttons);
}
