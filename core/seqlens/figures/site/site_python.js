// @ts-check
// The page's side of the worker: it starts Python, and calls the functions of site/browser.py.
import { DownloadError, download } from "./site_downloads.js";

/** @import {Asset} from "./site_downloads.js" */
/**
 * @typedef {object} Site What site/building.py gives every page.
 * @property {string} worker The worker's script.
 * @property {Asset} interpreter
 * @property {Asset} packages
 * @property {Record<string, Asset>} views
 * @property {Asset[]} small What is worth keeping for a visit without a network.
 * @property {string[]} addresses Of every asset.
 */

/** @type {Record<string, Record<string, string>>} */
const WORDS = {
  en: {
    loading: "Loading Python and the model",
    starting: "Starting Python…",
    download: "A file of this site could not be downloaded. Check your connection, and reload the page.",
    file: "This page cannot be opened as a file. Put its folder on a web host, or run python -m http.server in it.",
    browser: "This browser cannot run Python: it has WebAssembly switched off, or is too old.",
    failure: "Python failed in this browser. Reload the page to try again.",
  },
  ko: {
    loading: "Python과 모델을 불러오는 중",
    starting: "Python을 시작하는 중…",
    download: "이 사이트의 파일을 내려받지 못했습니다. 연결을 확인한 뒤 페이지를 새로 고치세요.",
    file: "이 페이지는 파일로 열 수 없습니다. 폴더를 웹 호스트에 올리거나, 폴더에서 python -m http.server를 실행하세요.",
    browser:
      "이 브라우저에서는 Python을 실행할 수 없습니다. WebAssembly가 꺼져 있거나 브라우저가 오래되었습니다.",
    failure: "이 브라우저에서 Python이 멈췄습니다. 페이지를 새로 고쳐 다시 시도하세요.",
  },
};

/** The input was refused, for the reason in the message. */
export class Refusal extends Error {}
export class Stopped extends Error {}
class BrowserError extends Error {}

/**
 * What to tell the reader about an error.
 * @param {unknown} error
 */
export function plainMessage(error, lang = "en") {
  if (error instanceof Refusal) return error.message;
  console.warn(error);
  if (error instanceof DownloadError) return WORDS[lang][location.protocol === "file:" ? "file" : "download"];
  return WORDS[lang][error instanceof BrowserError ? "browser" : "failure"];
}

/** One worker, from its start until it is stopped. */
class Session {
  /**
   * @param {Site} site
   * @param {() => void} onProgress
   */
  constructor(site, onProgress) {
    if (!globalThis.WebAssembly) throw new BrowserError();
    const script = URL.createObjectURL(new Blob([site.worker], { type: "text/javascript" }));
    this.worker = new Worker(script, { type: "module" });
    this.onProgress = onProgress;
    /** The downloads since all were last complete. @type {Set<{size: number, received: number}>} */
    this.downloads = new Set();
    this.isReady = false;
    /** @type {Map<string, Promise<unknown>>} */
    this.unpacked = new Map();
    /** @type {(reason: Error) => void} */
    this.abort = () => {};
    this.aborted = new Promise((_, reject) => (this.abort = reject));
    this.worker.onerror = () => this.abort(new BrowserError());
    this.started = this.fetch(site.interpreter).then((bundle) => this.ask("start", bundle));
    this.ready = this.unpack(site.packages).then(() => this.ask("importPackage"));
  }

  /**
   * @param {string} task
   * @param {unknown} [input]
   * @returns {Promise<any>}
   */
  ask(task, input) {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage({ task, input }, input instanceof ArrayBuffer ? [port2, input] : [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        if (data.failure) reject(data.isTooOld ? new BrowserError() : new Error(data.failure));
        else resolve(data.output);
      };
    });
  }

  /** @param {Asset} asset */
  fetch(asset) {
    const progress = { size: asset.size, received: 0 };
    this.downloads.add(progress);
    const content = download(asset, (count) => {
      progress.received += count;
      this.onProgress();
    });
    return content.finally(() => {
      progress.received = progress.size;
      if (this.share() === 1) this.downloads.clear();
      this.onProgress();
    });
  }

  /** How much of the downloads has arrived, from 0 to 1. */
  share() {
    /** @param {"size" | "received"} name */
    const total = (name) => [...this.downloads].reduce((sum, each) => sum + each[name], 0);
    return this.downloads.size ? total("received") / total("size") : 1;
  }

  /** @param {Asset} asset */
  unpack(asset) {
    const done =
      this.unpacked.get(asset.parts[0]) ??
      Promise.all([this.fetch(asset), this.started]).then(([bundle]) => this.ask("unpack", bundle));
    this.unpacked.set(asset.parts[0], done);
    done.catch(() => this.unpacked.delete(asset.parts[0]));
    return done;
  }
}

export class Python {
  /**
   * @param {Site} site
   * @param {() => void} onProgress Called when `status` may have changed.
   */
  constructor(site, onProgress) {
    this.site = site;
    this.onProgress = onProgress;
    /** @type {Session | null} */
    this.session = null;
  }

  /** What Python is waiting for, or "". */
  status(lang = "en") {
    if (!this.session) return "";
    const share = this.session.share();
    if (share < 1) return `${WORDS[lang].loading}, ${Math.floor(100 * share)}%`;
    return this.session.isReady ? "" : WORDS[lang].starting;
  }

  /**
   * Calls a function, after starting Python if need be. If Python fails, the next call starts it anew.
   * @param {string} name
   * @param {object} values Its arguments.
   * @param {Asset[]} needs The bundles that it reads.
   * @returns {Promise<any>}
   */
  async call(name, values, needs = []) {
    this.session ??= new Session(this.site, this.onProgress);
    const { session } = this;
    const reply = Promise.all([session.ready, ...needs.map((asset) => session.unpack(asset))]).then(() =>
      session.ask("call", { name, json: JSON.stringify(values) }),
    );
    this.onProgress();
    const json = await Promise.race([reply, session.aborted]).catch((error) => {
      const isAlive = session.isReady && error instanceof DownloadError;
      if (session === this.session && !isAlive) this.stop(error);
      throw error;
    });
    session.isReady = true;
    this.onProgress();
    const { value, refusal } = JSON.parse(json);
    if (refusal) throw new Refusal(refusal);
    return value;
  }

  /** Ends the worker, whatever it is doing. The calls that wait for it fail with `reason`. */
  stop(reason = new Stopped()) {
    this.session?.worker.terminate();
    this.session?.abort(reason);
    this.session = null;
    this.onProgress();
  }
}
