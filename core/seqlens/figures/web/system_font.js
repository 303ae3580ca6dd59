// Saving a figure that is laid out as HTML.
import { pictureOf } from "./downloads.js";

// A saved picture cannot load the page's web font. Laid out for that font, its words would overflow.
export function pictureInSystemFont(element) {
  element.style.fontFamily = "Arial, Helvetica, sans-serif";
  const picture = pictureOf(element);
  element.style.fontFamily = "";
  return picture;
}
