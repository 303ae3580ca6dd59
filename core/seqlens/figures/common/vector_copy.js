// A copy of part of the page as plain SVG: boxes, text and paths that any drawing program opens.
import { svg } from "./base.js";

const PAINTS = ["fill", "stroke"];
const STYLES = [
  ...["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "opacity", "paint-order"],
  ...["font-size", "font-weight", "font-style", "text-anchor", "visibility"],
];
const SIDES = ["top", "right", "bottom", "left"];
const BASELINE_SHIFTS = { central: 0.35, middle: 0.27, hanging: 0.8 }; // in ems

let palette;
// Drawing programs know neither color(srgb …) nor alpha in a colour, so a canvas spells it out.
export function paint(name, colour, opacity = 1) {
  if (colour === "none" || colour.startsWith("url")) return { [name]: colour.replace(/"|[^("]*(?=#)/g, "") };
  palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const pixel = (style) => {
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = style;
    palette.fillRect(0, 0, 1, 1);
    return [...palette.getImageData(0, 0, 1, 1).data];
  };
  const solid = pixel(`rgb(from ${colour} r g b / 1)`).slice(0, 3);
  const alpha = (opacity * pixel(colour)[3]) / 255;
  return { [name]: `rgb(${solid.join(",")})`, [`${name}-opacity`]: Number(alpha.toFixed(3)) };
}

function isShown(style) {
  return style.display !== "none" && style.opacity !== "0";
}

function copyDrawing(node) {
  if (!(node instanceof Element)) return node.cloneNode();
  const style = getComputedStyle(node);
  if (!isShown(style) && !node.closest("defs")) return null;
  const copy = node.cloneNode();
  const set = (values) => {
    for (const [name, value] of Object.entries(values)) copy.setAttribute(name, value);
  };
  copy.removeAttribute("style");
  for (const name of PAINTS) set(paint(name, style[name], style.getPropertyValue(`${name}-opacity`)));
  set(Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)])));
  if (node instanceof SVGGraphicsElement && node.ownerSVGElement && node.parentNode.getScreenCTM?.()) {
    // Styles can move a shape too, so its place is read from the screen.
    const { a, b, c, d, e, f } = node.parentNode.getScreenCTM().inverse().multiply(node.getScreenCTM());
    if (!["tspan", "svg"].includes(node.localName)) set({ transform: `matrix(${[a, b, c, d, e, f]})` });
  }
  if (node.localName === "text") {
    set({ "text-decoration": style.textDecorationLine });
    if (style.dominantBaseline in BASELINE_SHIFTS)
      set({ dy: `${BASELINE_SHIFTS[style.dominantBaseline]}em` });
    copy.removeAttribute("dominant-baseline");
  }
  if (node.localName === "rect" && style.rx !== "auto") set({ rx: style.rx });
  copy.append(...[...node.childNodes].map(copyDrawing).filter(Boolean));
  return copy;
}

function placedDrawing(element) {
  const copy = copyDrawing(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  for (const [name, value] of Object.entries({ x, y, width, height, overflow: "visible" })) {
    copy.setAttribute(name, value);
  }
  return copy;
}

function borders({ x, y, width, height }, style, rx) {
  const sides = SIDES.map((side) =>
    ["width", "color", "style"].map((part) => style.getPropertyValue(`border-${side}-${part}`)),
  );
  const stroke = ([thickness, colour, kind]) => ({
    ...paint("stroke", colour),
    fill: "none",
    "stroke-width": thickness,
    "stroke-dasharray": { dashed: "4 3", dotted: "1 2" }[kind],
  });
  const [top, right, bottom, left] = sides.map(([thickness]) => Number.parseFloat(thickness) / 2);
  if (top && new Set(sides.map(String)).size === 1) {
    const inside = { x: x + top, y: y + top, width: width - 2 * top, height: height - 2 * top };
    return svg("rect", { ...inside, rx, ...stroke(sides[0]) });
  }
  const paths = [
    top && `M${x} ${y + top}h${width}`,
    right && `M${x + width - right} ${y}v${height}`,
    bottom && `M${x} ${y + height - bottom}h${width}`,
    left && `M${x + left} ${y}v${height}`,
  ];
  return paths.map((d, i) => (d ? svg("path", { d, ...stroke(sides[i]) }) : null));
}

// The only images in the views are stripes of one colour.
function stripes({ x, y, width, height }, image) {
  const colour = image.match(/(rgba?|color)\([^)]*\)/)[0];
  const dashes = { "stroke-width": height, "stroke-dasharray": "4 2" };
  return svg("path", { d: `M${x} ${y + height / 2}h${width}`, ...dashes, ...paint("stroke", colour) });
}

function box({ x, y, width, height }, style) {
  const area = { x, y, width, height };
  const rx = Math.min(Number.parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
  const background = paint("fill", style.backgroundColor);
  return [
    background["fill-opacity"] > 0 && svg("rect", { ...area, rx, ...background }),
    style.backgroundImage.includes("gradient") && stripes(area, style.backgroundImage),
    borders(area, style, rx),
    style.outlineStyle === "solid" &&
      svg("rect", { ...area, fill: "none", ...paint("stroke", style.outlineColor) }),
  ];
}

// The text of a node, cut where the page breaks its lines.
function linesOf(node) {
  const [lines, range] = [[], document.createRange()];
  for (const { 0: character, index } of node.data.matchAll(/\P{M}\p{M}*/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const place = [...range.getClientRects()].find(({ width }) => width > 0);
    if (!place) continue;
    if (lines.at(-1)?.top !== place.top) lines.push({ ...place.toJSON(), text: "" });
    const line = lines.at(-1);
    Object.assign(line, { text: line.text + character, left: Math.min(line.left, place.left) });
    line.right = Math.max(line.right, place.right);
  }
  return lines.filter(({ text }) => text.trim());
}

function textLines(node, style) {
  const size = Number.parseFloat(style.fontSize);
  // Text is hung from the side that it is aligned to, so that a wider font grows away from it.
  const isWhole = node.parentElement.childNodes.length === 1;
  const anchor = (isWhole && { right: "end", center: "middle" }[style.textAlign]) || "start";
  return linesOf(node).map(({ left, right, top, height, text }) => {
    const x = { start: left, middle: (left + right) / 2, end: right }[anchor];
    const font = { "font-size": size, "font-weight": style.fontWeight, "font-style": style.fontStyle };
    const place = { x, y: top + height / 2 + 0.34 * size, "text-anchor": anchor };
    const look = { "text-decoration": style.textDecorationLine, ...paint("fill", style.color) };
    return svg("text", { ...place, ...font, ...look }, text);
  });
}

// In the coordinates of the browser's window.
export function vectorCopy(element) {
  const style = getComputedStyle(element);
  if (!isShown(style) || element.matches(".downloads")) return null;
  if (element instanceof SVGElement) return placedDrawing(element);
  const children = [...element.childNodes].map((child) =>
    child instanceof Element ? vectorCopy(child) : child instanceof Text && textLines(child, style),
  );
  const boxes = [...element.getClientRects()].map((area) => box(area, style));
  return svg("g", { opacity: style.opacity !== "1" && style.opacity }, boxes, children);
}
