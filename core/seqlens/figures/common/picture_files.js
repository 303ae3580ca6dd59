// A part of the page as an SVG or a PNG file, whole and on the page's own background.
import { html, svg } from "./base.js";
import { paint, vectorCopy } from "./vector_copy.js";

// A drawing program cannot load the page's web font, so an SVG is laid out for a common one.
const COMMON_FONTS =
  'Arial, Helvetica, "Apple SD Gothic Neo", "Malgun Gothic", "Noto Sans CJK KR", sans-serif';
const MARGIN = 4;
const PNG_SCALE = 2;
const MAX_CANVAS_SIDE = 16000;

function withStyles(changes, action) {
  const before = changes.map(([part]) => [part, part.getAttribute("style"), part.scrollLeft, part.scrollTop]);
  for (const [part, style] of changes) Object.assign(part.style, style);
  try {
    return action();
  } finally {
    for (const [part, style, left, top] of before.reverse()) {
      part.setAttribute("style", style ?? "");
      part.scrollTo(left, top);
    }
  }
}

// What is scrolled out of sight belongs in the picture too.
function unscrolled(element) {
  const scrollers = [element, ...element.querySelectorAll("*")].filter(
    (part) => part instanceof HTMLElement && /auto|scroll/.test(getComputedStyle(part).overflow),
  );
  return scrollers.map((part) => [part, { overflow: "visible", maxHeight: "none" }]);
}

// The element's box, grown to hold every label in the font that the file will have.
function extent(element, copy, fontFamily) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const style = "position: fixed; left: 0; top: 0; opacity: 0; white-space: pre";
  const probe = document.body.appendChild(svg("svg", { style, "font-family": fontFamily }, copy));
  const boxes = [...copy.querySelectorAll("text"), ...(element instanceof SVGElement ? [] : [copy])]
    .map((part) => part.getBoundingClientRect())
    .filter(({ width }) => width);
  probe.remove();
  const edge = (pick, side, start) => boxes.reduce((most, box) => pick(most, box[side]), start);
  const [x, y] = [edge(Math.min, "left", left) - MARGIN, edge(Math.min, "top", top) - MARGIN];
  const [width, height] = [edge(Math.max, "right", right) - x, edge(Math.max, "bottom", bottom) - y];
  return { x, y, width: Math.ceil(width + MARGIN), height: Math.ceil(height + MARGIN) };
}

function pageColour(themed) {
  const probe = themed.closest(".seqlens").appendChild(html("i", { style: "color: var(--page)" }));
  const colour = getComputedStyle(probe).color;
  probe.remove();
  return colour;
}

function drawing({ element, themed }, fontFamily) {
  for (const animation of element.getAnimations({ subtree: true })) animation.finish();
  return withStyles([[element, { fontFamily }], ...unscrolled(element)], () => {
    const copy = vectorCopy(element);
    const { x, y, width, height } = extent(element, copy, fontFamily);
    const picture = svg(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily },
      svg("rect", { width, height, ...paint("fill", pageColour(themed)) }),
      svg("g", { transform: `translate(${-x} ${-y})` }, copy),
    );
    picture.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
    return picture;
  });
}

function dataAddress(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });
}

// An image may load nothing, so the page's own font has to travel inside it.
async function embeddedFonts(fontFamily) {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const first = fontFamily.split(",")[0];
  const faces = rules.filter(
    (rule) => rule instanceof CSSFontFaceRule && rule.style.getPropertyValue("font-family") === first,
  );
  const embedded = faces.map(async ({ cssText, parentStyleSheet }) => {
    const [, address] = cssText.match(/url\("([^"]+)"\)/);
    const response = await fetch(new URL(address, parentStyleSheet.href ?? location.href));
    return cssText.replace(address, await dataAddress(await response.blob()));
  });
  return (await Promise.all(embedded)).join("\n");
}

export function svgFile(subject) {
  return new XMLSerializer().serializeToString(drawing(subject, COMMON_FONTS));
}

export async function pngFile(subject) {
  const { fontFamily } = getComputedStyle(subject.themed);
  const picture = drawing(subject, fontFamily);
  picture.prepend(svg("style", {}, await embeddedFonts(fontFamily)));
  const image = new Image();
  const text = new XMLSerializer().serializeToString(picture);
  image.src = await dataAddress(new Blob([text], { type: "image/svg+xml" }));
  await image.decode();
  const scale = Math.min(PNG_SCALE, MAX_CANVAS_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale));
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
