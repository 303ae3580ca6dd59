// @ts-check
// Cuts a presented page into slides that fit the screen, and shows one of them.
// The blocks of the other slides keep their size out of sight, so that nothing is drawn again.

const ELEMENT = "[data-testid=stElementContainer]";
const ROW = "[data-testid=stHorizontalBlock]";
const SLIDE = "[class*=st-key-slide-]";
const WHOLE = `${SLIDE}, [data-testid=stExpander]`;
// Shares of the screen's height. A slide this empty takes the next block, even if it must then shrink;
const NEARLY_EMPTY = 0.2;
// and one this empty takes a block that would rather begin a slide, if it fits.
const MOSTLY_EMPTY = 0.4;
const OUT_OF_SIGHT = { position: "fixed", bottom: "100%", left: "0", visibility: "hidden" };

/** @param {Element} element */
function childrenOf(element) {
  return /** @type {HTMLElement[]} */ ([...element.children]).filter(
    (child) => child.getClientRects().length,
  );
}

/** The rows that a table or a view has marked as places to break. @param {HTMLElement} element */
function partsOf(element) {
  const view = element.querySelector("[data-testid=stBidiComponentIsolated]")?.shadowRoot;
  return /** @type {HTMLElement[]} */ ([
    ...(view ?? element).querySelectorAll("[data-part]:not(:has([data-part]))"),
  ]);
}

/** The pieces of `element` that no slide may split. @param {HTMLElement} element @returns {HTMLElement[]} */
function blocksOf(element) {
  if (!element.offsetHeight || element.matches(".st-key-page-header")) return [];
  if (element.matches(ELEMENT) && partsOf(element).length) return partsOf(element);
  const children = childrenOf(element);
  const isRow = element.matches(ROW) && children.length > 1;
  const isWhole = isRow || element.matches(WHOLE) || !element.querySelector(ELEMENT);
  return isWhole ? [element] : children.flatMap(blocksOf);
}

/** @param {HTMLElement} block @param {string} testId */
function isElement(block, testId) {
  return block.matches(ELEMENT) && Boolean(block.querySelector(`[data-testid=${testId}]`));
}

export class Slides {
  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {HTMLElement[][]} */
    this.slides = [[]];
    /** The width of each block, and of each container around one. @type {Map<HTMLElement, number>} */
    this.widths = new Map();
  }

  /** `block` and its containers, from the inside out. @param {HTMLElement} block @returns {HTMLElement[]} */
  around(block) {
    const parent = block.parentElement ?? /** @type {ShadowRoot} */ (block.parentNode)?.host;
    return parent && parent !== this.stage
      ? [block, ...this.around(/** @type {HTMLElement} */ (parent))]
      : [];
  }

  /** The share of the screen's height that `blocks` take, which are left in sight. @param {HTMLElement[]} blocks */
  reveal(blocks) {
    const shown = new Set(blocks.flatMap((block) => this.around(block)));
    for (const [element, width] of this.widths) {
      for (const [name, value] of Object.entries({ ...OUT_OF_SIGHT, width: `${width}px` })) {
        element.style.setProperty(name, shown.has(element) ? null : value);
      }
    }
    return this.stage.getBoundingClientRect().height / innerHeight;
  }

  /** Puts the whole page back in sight. */
  restore() {
    this.stage.style.removeProperty("--shrink");
    this.reveal([...this.widths.keys()]);
    this.widths.clear();
  }

  cut() {
    this.restore();
    const blocks = blocksOf(this.stage);
    const elements = blocks.flatMap((block) => this.around(block));
    this.widths = new Map(elements.map((element) => [element, element.offsetWidth]));
    this.slides = [[]];
    for (const block of blocks) {
      const last = this.slides[this.slides.length - 1];
      if (this.continues(last, block)) last.push(block);
      else this.slides.push([block]);
    }
  }

  /** Whether `block` goes on `slide`. @param {HTMLElement[]} slide @param {HTMLElement} block */
  continues(slide, block) {
    const filled = this.reveal(slide);
    if (filled < NEARLY_EMPTY || isElement(block, "stCaptionContainer")) return true;
    const begins = block.matches(SLIDE) || isElement(block, "stHeading");
    return (!begins || filled < MOSTLY_EMPTY) && this.reveal([...slide, block]) <= 1;
  }

  /** Shows a slide. One whose single block is too tall is shrunk, and never cropped. @param {number} index */
  show(index) {
    const height = this.reveal(this.slides[index]);
    if (height > 1) this.stage.style.setProperty("--shrink", `${1 / height}`);
  }
}
