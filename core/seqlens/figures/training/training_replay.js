// Sample translations and their attention, replayed through the snapshots of a run.
import { placeInAddress } from "../common/address.js";
import { onStepOn } from "../common/presenter.js";
import { html, svg } from "../common/base.js";
import { downloadBar, pictureOf } from "../common/downloads.js";
import { heatmapFrame, heatmapGroup } from "./training_heatmap.js";

const SNAPSHOT_MILLISECONDS = 650;
const SIDE_BY_SIDE = 600;

// Each new snapshot draws the view anew, so the user's place is kept on the element around it.
function placeIn(root, data, linked) {
  const host = root.parentNode;
  if (host.replayPlace?.run !== data.run) host.replayPlace = { run: data.run, snapshot: null };
  const place = host.replayPlace;
  const sources = data.samples.map((sample) => sample.source);
  if (place.first !== sources[0] || !sources.includes(place.source)) place.source = sources[0];
  place.first = sources[0];
  if (place.visit !== data.visit) {
    place.snapshot = parseInt(linked.get("snapshot")) > 0 ? parseInt(linked.get("snapshot")) - 1 : data.presented ? 0 : null;
    place.source = sources[linked.get("sample") - 1] ?? sources[0];
  }
  place.visit = data.visit;
  return place;
}

function alignments(sample, snapshot, root) {
  const learnt = sample.snapshots[snapshot];
  if (!learnt.weights) {
    return html("p", { class: "muted" }, "This model has no attention, so it has no heatmap: " +
      "all that it knows of the source passes through one vector.");
  }
  const room = root.clientWidth || 800;
  const across = sample.truth && room >= SIDE_BY_SIDE;
  const pictures = [...sample.snapshots, sample.truth].filter(Boolean);
  const frame = heatmapFrame(pictures, across ? room / 2 : room, root);
  const title = `Where the model looks${learnt.finished ? "" : ", first steps"}`;
  const groups = [heatmapGroup(learnt, frame, title, "learnt")];
  let [width, height] = [Math.max(frame.width, frame.left + 220), frame.top + frame.height];
  if (sample.truth) {
    const [x, y] = across ? [Math.max(width, room / 2), 0] : [0, height + 12];
    groups.push(heatmapGroup(sample.truth, frame, "The true alignment", "truth"));
    groups[1].setAttribute("transform", `translate(${x},${y})`);
    [width, height] = [x + width, y + height];
  }
  const label = `Attention while translating ${sample.source}`;
  return svg("svg", { width, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, groups);
}

function verdict({ truth }, learnt) {
  if (!learnt.finished) return html("span", { class: "verdict wrong" }, "never ends");
  if (!truth) return null;
  const right = truth.text === learnt.text;
  return html("span", { class: `verdict ${right ? "right" : "wrong"}` }, right ? "✓ right" : "✗ wrong");
}

function sampleButton(sample, onclick) {
  const output = html("span", { class: "output" });
  const button = html("button", { class: "sample", onclick }, html("span", {}, sample.source), output);
  const show = (snapshot, chosen) => {
    const learnt = sample.snapshots[snapshot];
    output.replaceChildren(html("span", { title: learnt.text }, learnt.text), verdict(sample, learnt) ?? "");
    button.setAttribute("aria-pressed", chosen);
  };
  return { button, show };
}

export function render(root, data) {
  const address = placeInAddress("replay", data.visit);
  const place = placeIn(root, data, address.linked);
  const last = data.captions.length - 1;
  const current = () => Math.min(place.snapshot ?? last, last); // null follows the newest
  const moveTo = (snapshot) => { place.snapshot = snapshot >= last ? null : snapshot; draw(); };
  const play = html("button", { class: "play", disabled: !last, onclick: () => setPlaying(!place.playing) });
  const slider = html("input", {
    type: "range", min: 0, max: last, disabled: !last, "aria-label": "Snapshot",
    oninput: () => { const wanted = Number(slider.value); setPlaying(false); moveTo(wanted); },
  });
  const caption = html("span", { class: "caption" });
  const picture = html("div", { class: "picture" });
  const samples = data.samples.map((sample) => sampleButton(sample, () => { place.source = sample.source; draw(); }));
  const buttons = samples.map(({ button }) => button);
  let timer;

  function draw() {
    const chosen = data.samples.find((sample) => sample.source === place.source);
    slider.value = current();
    caption.textContent = data.captions[current()];
    slider.setAttribute("aria-valuetext", caption.textContent);
    picture.replaceChildren(alignments(chosen, current(), root));
    samples.forEach(({ show }, i) => show(current(), data.samples[i] === chosen));
    const sample = data.samples.indexOf(chosen);
    address.keep({ snapshot: current() < last ? current() + 1 : null, sample: sample ? sample + 1 : null });
  }

  function setPlaying(playing) {
    clearInterval(timer);
    place.playing = playing;
    play.textContent = playing ? "Pause" : "Replay";
    if (!playing) return;
    if (current() === last) moveTo(0);
    timer = setInterval(() => {
      moveTo(current() + 1);
      if (current() === last) setPlaying(false);
    }, SNAPSHOT_MILLISECONDS);
  }

  const files = { json: () => JSON.stringify(data) };
  const bar = downloadBar("attention-replay", () => pictureOf(picture.firstChild), files);
  const controls = html("div", { class: "replay-controls" }, play, slider, caption);
  root.append(controls, picture, html("div", {}, buttons), bar);
  setPlaying(Boolean(place.playing));
  draw();
  const focusable = [play, slider, ...buttons];
  focusable[place.focus]?.focus({ preventScroll: true });
  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(controls);
  const stopStepping = onStepOn(root, (move) => current() + move in data.captions && moveTo(current() + move));
  return () => {
    stopStepping();
    place.focus = focusable.indexOf(root.getRootNode().activeElement);
    clearInterval(timer);
    address.stop();
    resizing.disconnect();
  };
}
