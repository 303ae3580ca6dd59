// Saving a figure as SVG or PNG, and its numbers as a file, without the server.
import { html, svg } from "./base.js";

const SVG_STYLES = /^(fill|stroke|font|opacity|text-(anchor|decoration)|dominant-baseline|display|visibility|transform|paint-order|white-space)/;
const PNG_SCALE = 2;
const MAX_CANVAS_SIDE = 16000;

export function saveFile(name, content, type) {
  const link = html("a", { download: name, href: URL.createObjectURL(new Blob([content], { type })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

// A saved picture has no stylesheet, so each element takes its computed style along.
function styledCopy(original) {
  const copy = original.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [original, ...original.querySelectorAll("*")].forEach((element, i) => {
    const computed = getComputedStyle(element);
    const isDrawing = element instanceof SVGElement && element.ownerSVGElement;
    for (const name of computed) {
      const value = computed.getPropertyValue(name);
      const wanted = isDrawing ? SVG_STYLES.test(name) && !(name === "transform" && value === "none") : !name.startsWith("--");
      if (wanted) copies[i].style.setProperty(name, value);
    }
  });
  copy.style.margin = "0";
  return copy;
}

// Any element as the text of an SVG file, on the page's own background.
export function pictureOf(element) {
  // A saved picture cannot load the page's web font. Laid out for that font, its words would overflow.
  const font = element.style.fontFamily;
  element.style.fontFamily = "Arial, Helvetica, sans-serif";
  const { width, height } = element.getBoundingClientRect();
  const copy = styledCopy(element);
  element.style.fontFamily = font;
  const content = element instanceof SVGElement ? copy : svg("foreignObject", { width, height }, copy);
  if (element instanceof SVGElement) Object.entries({ width, height }).forEach(([name, size]) => copy.setAttribute(name, size));
  return onBackground(content, width, height, element);
}

export function onBackground(content, width, height, themed) {
  const probe = themed.closest(".seqlens").appendChild(html("i", { style: "color: var(--page)" }));
  const background = svg("rect", { width, height, fill: getComputedStyle(probe).color });
  probe.remove();
  const picture = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, background, content);
  return new XMLSerializer().serializeToString(picture);
}

async function rasterised(picture) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(picture)}`;
  await image.decode();
  const scale = Math.min(PNG_SCALE, MAX_CANVAS_SIDE / Math.max(image.width, image.height));
  const canvas = html("canvas", { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// `picture` gives the text of an SVG file; `files` maps more extensions to what gives their text.
export function downloadBar(name, picture, files = {}) {
  const makers = { svg: picture, png: async () => rasterised(await picture()), ...files };
  const buttons = Object.entries(makers).map(([extension, make]) =>
    html("button", {
      "aria-label": `Download ${name} as ${extension.toUpperCase()}`,
      onclick: async () => saveFile(`${name}.${extension}`, await make(), "application/octet-stream"),
    }, extension.toUpperCase()));
  return html("div", { class: "downloads muted" }, "Save as", buttons);
}
