// @ts-check
// index.html: the lecture. The example's slides were worked out when the site was built, and Python
// works out those of the reader's own sentence.
import { html } from "../common/base.js";
import { downloadText } from "./site_downloads.js";
import { keepForOffline, loadView, menu, readAddress, Stage, writeAddress } from "./site_frame.js";
import { Python, plainMessage } from "./site_python.js";

/** @import {Asset} from "./site_downloads.js" */
/** @import {Site} from "./site_python.js" */
/**
 * @typedef {object} Lecture
 * @property {string[]} names
 * @property {Record<string, {example: Asset, models: string[], needs: Asset[]}[]>} slides By language.
 */
/** @typedef {{stop: string, lang: string, own: string, guess: string | null, error: string}} Place */

const PATIENCE_MILLISECONDS = 400; // for the reader's own slide, before the example stands in
/** @type {Record<string, Record<string, string>>} */
const WORDS = {
  en: {
    more: "Figures and lab",
    working: "Translating…",
    example: "The example is shown instead of your sentence.",
    link: "This link names a slide or a language that the lecture does not have.",
  },
  ko: {
    more: "그림과 실습",
    working: "번역하는 중…",
    example: "입력한 문장 대신 예문을 보여 줍니다.",
    link: "이 링크가 가리키는 슬라이드나 언어는 이 강의에 없습니다.",
  },
};

class LecturePage {
  stage = new Stage();
  notice = html("p", { class: "error", role: "alert" });
  /** The slides that have been asked for. @type {Map<string, Promise<object>>} */
  slides = new Map();
  drawn = ""; // the slide in sight, and its language
  turn = 0; // counts the calls of `show`, so that a late slide is dropped
  isWaiting = false; // for the slide of the reader's own sentence
  failure = ""; // why Python could not start

  /** @param {Site & Lecture} site */
  constructor(site) {
    this.site = site;
    this.python = new Python(site, () => this.showStatus());
  }

  /** @returns {Place} */
  place() {
    const { names, slides } = this.site;
    const { stop = names[0], lang = "en", own = "", guess = null } = readAddress();
    const known = {
      stop: names.includes(stop) ? stop : names[0],
      lang: Object.hasOwn(slides, lang) ? lang : "en",
    };
    const error = known.stop === stop && known.lang === lang ? "" : WORDS[known.lang].link;
    return { ...known, own: own.trim(), guess, error };
  }

  /** @param {Place} place */
  entry({ stop, lang }) {
    return this.site.slides[lang][this.site.names.indexOf(stop)];
  }

  /** @param {Place} place */
  slide(place, sentence = "") {
    const { example, models, needs } = this.entry(place);
    const values = { name: place.stop, lang: place.lang, sentence: models.length ? sentence : "" };
    const key = JSON.stringify(values);
    const slide =
      this.slides.get(key) ??
      (values.sentence ? this.python.call("slide", values, needs) : downloadText(example).then(JSON.parse));
    this.slides.set(key, slide);
    slide.catch(() => this.slides.delete(key));
    return slide;
  }

  async show() {
    const [turn, place] = [++this.turn, this.place()];
    const words = WORDS[place.lang];
    /** @type {(slide: Promise<object>, error?: string, isStandIn?: boolean) => Promise<void>} */
    const draw = async (coming, error = place.error, isStandIn = false) => {
      const [deck, slide] = await Promise.all([loadView(this.site, "deck"), coming]);
      if (turn !== this.turn || (isStandIn && !this.isWaiting)) return;
      this.isWaiting = isStandIn;
      const more = { label: words.more, address: "figure.html" };
      const data = { slide, guess: place.guess, own: place.own, error, fill: true, open: more };
      this.stage.draw(deck, data, (_, changes) => this.go(changes));
      this.drawn = `${place.stop} ${place.lang}`;
      this.notice.textContent = "";
      document.documentElement.lang = place.lang;
      this.showStatus();
    };
    this.isWaiting = Boolean(place.own);
    this.showStatus();
    if (place.own && this.drawn !== `${place.stop} ${place.lang}`) {
      setTimeout(() => draw(this.slide(place), words.example, true).catch(() => {}), PATIENCE_MILLISECONDS);
    }
    await draw(this.slide(place, place.own))
      .catch((error) => draw(this.slide(place), `${plainMessage(error, place.lang)} ${words.example}`))
      .catch((error) => turn === this.turn && this.showFailure(plainMessage(error, place.lang)));
  }

  /** @param {Record<string, string | null>} changes */
  go(changes) {
    if (this.isWaiting && "guess" in changes) return; // it was about the slide that stands in
    const { stop, lang, own } = this.place();
    writeAddress({ stop, lang: lang === "en" ? "" : lang, own, ...changes });
    this.show();
  }

  showStatus() {
    const { lang, own } = this.place();
    const rest = this.isWaiting ? WORDS[lang].working : own ? "" : this.failure;
    this.stage.root.dispatchEvent(
      new CustomEvent("seqlens-status", { detail: this.python.status(lang) || rest }),
    );
  }

  /** Not even the example could be had. @param {string} message */
  showFailure(message) {
    this.stage.clear();
    this.drawn = "";
    this.notice.textContent = message;
  }

  /** Starts Python with the models that a typed sentence will need first. */
  async prepare() {
    const place = this.place();
    const entries = [this.entry(place), ...this.site.slides[place.lang]];
    const { models, needs } = entries.find((entry) => entry.models.length) ?? entries[0];
    try {
      await this.python.call("prepare_lecture", { models }, needs);
      document.documentElement.dataset.python = "ready";
    } catch (error) {
      this.failure = plainMessage(error, place.lang);
      this.showStatus();
    }
  }
}

/**
 * @param {HTMLElement} root
 * @param {Site & Lecture} site
 */
export async function render(root, site) {
  const page = new LecturePage(site);
  root.append(menu("Lecture"), page.notice, page.stage.element);
  window.addEventListener("popstate", () => page.show());
  await page.show();
  await page.prepare();
  await keepForOffline(site);
}
