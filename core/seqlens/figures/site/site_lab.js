// @ts-check
// lab.html: the exercises in an editor. A student's code lives in her browser's storage alone, and
// runs only when she presses Run.
import { html } from "../common/base.js";
import { saveFile } from "../common/downloads.js";
import { FOLDER } from "./site_downloads.js";
import { editor, typeInto } from "./site_editor.js";
import { keepForOffline, loadView, menu, readAddress, Stage, writeAddress } from "./site_frame.js";
import { Python, plainMessage, Stopped } from "./site_python.js";

/** @import {Asset} from "./site_downloads.js" */
/** @import {Site} from "./site_python.js" */
/**
 * @typedef {object} Lab
 * @property {Record<string, string>} parts The handout: its imports, and then each exercise.
 * @property {Record<string, string>} marks For each status.
 * @property {string[]} rewarded The exercises that run inside the real model.
 * @property {string} sentence
 * @property {Asset} model
 */
/** @typedef {{status: string, html: string, code?: string}} Result Python has escaped its `html`. */

const STOPPED = "<p>You stopped it. Does it have a loop that never ends?</p>";

/** The student's code, with an entry for each part that she has changed. */
class Work {
  /** @type {Record<string, string>} */
  unsaved = {};

  /** @param {Record<string, string>} parts */
  constructor(parts) {
    this.parts = parts;
  }

  /** @param {string} name */
  read(name) {
    try {
      return this.unsaved[name] ?? localStorage.getItem(`seqlens lab ${FOLDER} ${name}`) ?? this.parts[name];
    } catch {
      return this.parts[name];
    }
  }

  /**
   * @param {string} name
   * @param {string} code
   * @returns {boolean} Whether the browser has stored it.
   */
  write(name, code) {
    try {
      localStorage.setItem(`seqlens lab ${FOLDER} ${name}`, code);
      delete this.unsaved[name];
    } catch {
      this.unsaved[name] = code;
    }
    return !(name in this.unsaved);
  }

  all() {
    return Object.fromEntries(Object.keys(this.parts).map((name) => [name, this.read(name)]));
  }

  asFile() {
    const parts = Object.values(this.all()).map((code) => code.trimEnd());
    return `${parts.join("\n\n\n")}\n`;
  }
}

class LabPage {
  /** @type {Record<string, Result>} */
  results = {};
  chosen = "";
  doing = ""; // what the run in progress is at
  picker = html("div", { class: "picker", role: "group", "aria-label": "Exercises" });
  status = html("span", { class: "muted", role: "status" });
  problems = html("div", { role: "alert" });
  feedback = html("div", { class: "feedback" });
  reward = html("div", { class: "reward" });
  stages = { heatmap: new Stage(), two_searches: new Stage() };
  runButton = html("button", { class: "primary", title: "Ctrl+Enter", onclick: () => this.run() }, "Run");
  stopButton = html("button", { disabled: "", onclick: () => this.python.stop() }, "Stop");

  /** @param {Site & Lab} site */
  constructor(site) {
    this.site = site;
    this.work = new Work(site.parts);
    this.exercises = Object.keys(site.parts).slice(1);
    this.python = new Python(site, () => this.showStatus());
    this.sentence = html("input", { value: site.sentence });
    this.sentence.onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && this.run();
    this.editor = editor(
      "Your code",
      (code) => this.save(code),
      () => this.run(),
    );
  }

  layout() {
    const { area } = this.editor;
    const reset = () => typeInto(area, this.site.parts[this.chosen], 0, area.value.length);
    const save = () => saveFile("lab.py", this.work.asFile(), "text/x-python");
    const buttons = [
      this.runButton,
      this.stopButton,
      html("button", { onclick: reset, title: "Ctrl+Z brings your code back" }, "Reset this part"),
      html("button", { onclick: save }, "Download lab.py"),
    ];
    const label = html("span", { class: "muted" }, "An English sentence for your functions to translate");
    const sentence = html("div", { class: "row" }, html("label", { class: "wide" }, label, this.sentence));
    const keys = "Ctrl+Enter runs your code. Tab indents; press Esc first to leave the editor with it.";
    this.showReward({ texts: [], problems: [] });
    return html(
      "div",
      { class: "lab" },
      html(
        "div",
        {},
        this.picker,
        this.editor.element,
        html("div", { class: "row" }, buttons, this.status),
        html("p", { class: "muted" }, `${keys} Your code stays in this browser.`),
      ),
      html("div", {}, this.problems, this.feedback, sentence, this.reward),
    );
  }

  open() {
    const { exercise = this.exercises[0] } = readAddress();
    const isKnown = Object.hasOwn(this.site.parts, exercise);
    if (!isKnown) this.showProblems(["This link names an exercise that the lab does not have."]);
    this.chosen = isKnown ? exercise : this.exercises[0];
    this.editor.show(this.work.read(this.chosen));
    this.showResults();
  }

  /** @param {string} code */
  save(code) {
    if (this.work.write(this.chosen, code)) return;
    this.showProblems(["This browser is not storing your code. Download it before you close the page."]);
  }

  /** Starts Python ahead of the next run. */
  prepare() {
    return this.python
      .call("prepare_lab", {}, [this.site.model])
      .catch((error) => error instanceof Stopped || this.showProblems([plainMessage(error)]));
  }

  async run() {
    if (this.doing) return;
    const [parts, first] = [this.work.all(), this.chosen];
    /** @type {string[]} */
    let problems = [];
    try {
      problems = await this.step("your code", "load_work", { parts });
      this.showProblems(problems);
      const others = this.exercises.filter((name) => name !== first);
      for (const name of this.exercises.includes(first) ? [first, ...others] : others) {
        const { status, code } = this.results[name] ?? {};
        if (status === "stopped" && code === parts[name] && name !== first) continue;
        this.results[name] = await this.step(name, "check", { name });
        this.showResults();
      }
      const values = { sentence: this.sentence.value.trim() || this.site.sentence };
      await this.showReward(await this.step("the real model", "show_reward", values, [this.site.model]));
    } catch (error) {
      const isStopped = error instanceof Stopped;
      if (isStopped && this.exercises.includes(this.doing)) {
        this.results[this.doing] = { status: "stopped", html: STOPPED, code: parts[this.doing] };
      }
      if (isStopped) this.prepare();
      await this.showReward({ texts: [], problems: [] });
      this.showProblems([
        ...problems,
        isStopped ? `Stopped while running ${this.doing}.` : plainMessage(error),
      ]);
    }
    this.doing = "";
    this.showResults();
  }

  /**
   * @param {string} doing
   * @param {Parameters<Python["call"]>} call
   */
  step(doing, ...call) {
    this.doing = doing;
    return this.python.call(...call);
  }

  showStatus() {
    const passed = Object.values(this.results).filter(({ status }) => status === "passed").length;
    const score = Object.keys(this.results).length
      ? `${passed} of ${this.exercises.length} exercises pass.`
      : "";
    this.status.textContent = this.python.status() || (this.doing ? `Running ${this.doing}…` : score);
    this.runButton.disabled = Boolean(this.doing);
    this.stopButton.disabled = !this.doing;
  }

  /** @param {string[]} problems */
  showProblems(problems) {
    this.problems.replaceChildren(...problems.map((problem) => html("p", { class: "error" }, problem)));
  }

  showResults() {
    for (const [i, name] of Object.keys(this.site.parts).entries()) {
      const onclick = () => {
        writeAddress({ exercise: name });
        this.open();
      };
      const button = this.picker.children[i] ?? this.picker.appendChild(html("button", { onclick }));
      const status = this.results[name]?.status ?? "not begun";
      button.textContent = status === "not begun" ? name : `${this.site.marks[status]} ${name}`;
      button.dataset.status = status;
      button.ariaPressed = `${name === this.chosen}`;
    }
    const result = this.results[this.chosen];
    const advice = this.exercises.includes(this.chosen)
      ? "Replace raise NotImplementedError with your own code, and press Run."
      : "This part runs first. Put any helper functions here.";
    this.feedback.innerHTML = result?.html ?? "";
    if (!result?.html)
      this.feedback.append(html("p", {}, result?.status === "passed" ? "It passes on every input." : advice));
    this.feedback.prepend(html("h2", {}, result ? `${this.chosen}: ${result.status}` : this.chosen));
    this.showStatus();
  }

  /** @param {{texts: {text: string, view?: "heatmap" | "two_searches", data?: object}[], problems: string[]}} reward */
  async showReward({ texts, problems }) {
    const hint = `Write any of ${this.site.rewarded.join(", ")}, and it runs here inside a real model.`;
    for (const stage of Object.values(this.stages)) stage.clear();
    this.reward.replaceChildren(...problems.map((problem) => html("p", { class: "error" }, problem)));
    if (!texts.length && !problems.length) this.reward.append(html("p", { class: "muted" }, hint));
    for (const { text, view, data = {} } of texts) {
      this.reward.append(html("p", {}, text), view ? this.stages[view].element : "");
      if (view) this.stages[view].draw(await loadView(this.site, view), data);
    }
  }
}

/**
 * @param {HTMLElement} root
 * @param {Site & Lab} site
 */
export async function render(root, site) {
  const page = new LabPage(site);
  root.append(menu("Lab"), page.layout());
  page.open();
  window.addEventListener("popstate", () => page.open());
  // Another tab's edit must not be overwritten by this one's older text.
  window.addEventListener("storage", () => {
    const code = page.work.read(page.chosen);
    if (code !== page.editor.area.value) page.editor.show(code);
  });
  await page.prepare();
  await keepForOffline(site);
}
