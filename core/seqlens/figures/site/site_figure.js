// @ts-check
// figure.html: one view of one sentence, which Python works out in the browser. The address says which.
import { html } from "../common/base.js";
import { addressOf, keepForOffline, loadView, menu, readAddress, Stage, writeAddress } from "./site_frame.js";
import { Python, plainMessage, Refusal } from "./site_python.js";

/** @import {Asset} from "./site_downloads.js" */
/** @import {Site} from "./site_python.js" */
/** @typedef {{models: Record<string, Asset>, languages: Record<string, string[]>, usualModel: string}} Models */
/** @typedef {Record<string, string>} Query */

const VIEWS = {
  heatmap: "Attention",
  network: "Network",
  beam: "Beam search",
  sampling: "Sampling",
  bleu: "BLEU",
};
const HEATMAP_KEY = "Each row shows where in the source the model looked as it wrote that word.";
const SAMPLING = ["count", "temperature", "top_k", "top_p", "seed"];
/** One sentence in the shipped models' languages. @type {Query} */
const EXAMPLES = {
  en: "She bought a red car yesterday.",
  fr: "Hier, elle a acheté une voiture rouge.",
  ko: "그녀는 어제 빨간 차를 샀어요.",
};

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function field(label, control, kind = "") {
  return html("label", { class: kind }, html("span", { class: "muted" }, label), control);
}

/**
 * @param {string} name
 * @param {[string, string][]} options
 */
function select(name, options) {
  return html(
    "select",
    { name, "aria-label": name },
    options.map(([value, text]) => html("option", { value }, text)),
  );
}

/**
 * The arguments of `figure` in site/browser.py, which checks them.
 * @param {Query} query
 */
function argumentsOf(query) {
  const { view, model, text, reference, unit, prefix } = query;
  /** @param {string[]} names */
  const given = (names) =>
    Object.fromEntries(names.filter((name) => query[name]).map((name) => [name, query[name]]));
  const ids = prefix === "start" ? [] : prefix?.split(",");
  const shown = { reference: view === "bleu" ? reference : "", unit, prefix: ids };
  return { view, model, text, search: given(["beam"]), sampling: given(SAMPLING), ...shown };
}

class FigurePage {
  stage = new Stage();
  message = html("p", { class: "error", role: "alert" });
  status = html("p", { class: "muted status", role: "status" });
  result = html("div", { class: "result" });
  snippet = html("textarea", { readonly: "", rows: 2, "aria-label": "HTML that embeds this figure" });
  link = html("a", { target: "_blank", class: "muted" }, "Open in seqlens");
  turn = 0; // counts the calls of `show`, so that a late figure is dropped
  isWaiting = false;

  /** @param {Site & Models} site */
  constructor(site) {
    this.site = site;
    this.python = new Python(site, () => this.showStatus());
    const models = Object.keys(site.models);
    this.form = html(
      "form",
      { class: "row", onsubmit: (/** @type {Event} */ event) => this.submit(event) },
      field("View", select("view", Object.entries(VIEWS))),
      field(
        "Model",
        select(
          "model",
          models.map((name) => [name, name]),
        ),
      ),
      field("Sentence", html("input", { name: "text", autocomplete: "off" }), "wide"),
      field("Reference translation", html("input", { name: "reference", autocomplete: "off" }), "wide"),
      field("Beam width", html("input", { name: "beam", type: "number", min: 1, max: 99, placeholder: 5 })),
      html("button", { class: "primary" }, "Draw"),
    );
    for (const menu of this.form.querySelectorAll("select")) menu.onchange = () => this.form.requestSubmit();
    this.snippet.onfocus = () => this.snippet.select();
  }

  /** The address, with the model's example where it has no sentence. @returns {Query} */
  query() {
    /** @type {Query} */
    const given = { view: "heatmap", model: this.site.usualModel, ...readAddress() };
    const languages = Object.hasOwn(this.site.languages, given.model) ? this.site.languages[given.model] : [];
    const [text = "", reference = ""] = languages.map((language) => EXAMPLES[language]);
    return given.text ? { reference: "", ...given } : { text, reference, ...given };
  }

  /** @param {Event} event */
  submit(event) {
    event.preventDefault();
    const typed = /** @type {Query} */ (Object.fromEntries(new FormData(this.form)));
    writeAddress({ ...readAddress(), prefix: null, ...typed });
    this.show();
  }

  /** A slider of the sampling view has moved, or a token was chosen. @param {Record<string, any>} changes */
  resample({ prefix, all_draws: all, ...settings }) {
    const texts = Object.fromEntries(SAMPLING.map((name) => [name, `${settings[name] ?? ""}`]));
    writeAddress({
      ...readAddress(),
      ...texts,
      prefix: prefix && (prefix.join(",") || "start"),
      all: all ? "1" : "",
    });
    this.show();
  }

  /** @param {Query} query */
  showControls(query) {
    const { text = "", reference = "" } = readAddress();
    for (const [name, value] of Object.entries({ beam: "", ...query, text, reference })) {
      const control = this.form.querySelector(`[name="${CSS.escape(name)}"]`);
      if (control) control.value = value;
    }
    const { elements } = this.form;
    [elements.text.placeholder, elements.reference.placeholder] = [query.text, query.reference];
    elements.reference.parentElement.hidden = query.view !== "bleu";
    elements.beam.parentElement.hidden = query.view === "network";
    this.link.href = addressOf({ ...readAddress(), embed: null });
    const size = { width: "100%", height: 720, style: "border: 0", loading: "lazy" };
    const frame = html("iframe", {
      src: addressOf({ ...readAddress(), embed: "1" }),
      title: "A seqlens figure",
      ...size,
    });
    this.snippet.value = frame.outerHTML;
  }

  showStatus() {
    this.status.textContent = this.python.status() || (this.isWaiting ? "Translating…" : "");
    this.stage.element.ariaBusy = this.result.ariaBusy = `${this.isWaiting}`;
  }

  /** @param {Query} query */
  async workOut(query) {
    for (const [name, known] of Object.entries({ view: VIEWS, model: this.site.models })) {
      if (Object.hasOwn(known, query[name])) continue;
      const names = Object.keys(known).join(", ");
      throw new Refusal(
        `This link names the ${name} “${query[name]}”, which is not here. There are ${names}.`,
      );
    }
    const found = await this.python.call("figure", argumentsOf(query), [this.site.models[query.model]]);
    return { ...found, view: await loadView(this.site, found.script) };
  }

  async show() {
    const [turn, query] = [++this.turn, this.query()];
    this.showControls(query);
    this.message.textContent = "";
    this.isWaiting = true;
    try {
      const { view, data, source, translation, notes } = await this.workOut(query);
      if (turn !== this.turn) return;
      this.result.replaceChildren(
        html(
          "p",
          {},
          html("span", { class: "source" }, source),
          translation && [" → ", html("b", {}, translation)],
        ),
        ...(query.view === "heatmap" ? [html("p", { class: "muted" }, HEATMAP_KEY)] : []),
        ...notes.map((/** @type {string} */ note) => html("p", { class: "note" }, note)),
      );
      this.stage.draw(
        view,
        { ...data, all: Boolean(query.all) },
        (name, value) => name === "change" && this.resample(value),
      );
    } catch (error) {
      if (turn !== this.turn) return;
      this.result.replaceChildren();
      this.stage.clear();
      this.message.textContent = plainMessage(error);
    }
    this.isWaiting = false;
    this.showStatus();
  }
}

/**
 * @param {HTMLElement} root
 * @param {Site & Models} site
 */
export async function render(root, site) {
  const page = new FigurePage(site);
  const isEmbedded = "embed" in readAddress();
  const embedding = html(
    "details",
    {},
    html("summary", {}, "Embed this figure in your own page"),
    page.snippet,
  );
  root.append(
    isEmbedded ? "" : menu("Figures"),
    page.form,
    page.status,
    page.message,
    page.result,
    page.stage.element,
    html("footer", {}, isEmbedded ? page.link : embedding),
  );
  window.addEventListener("popstate", () => page.show());
  await page.show();
  await keepForOffline(site);
}
