"use strict";
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const frames = data.frames.map(([at, offset, cols, rows, x, y, changed]) => ({ at, offset, cols, rows, x, y, changed }));
const events = data.events.map(([at, frame, kind, text, outcome, failed, seconds]) => (
  { at, frame, kind, text, outcome, failed, seconds }));
const start = frames[0].at;
const end = Math.max(frames.at(-1).at, ...events.map((event) => event.at));
const seconds = (at) => `${Math.max(at - start, 0).toFixed(2)}s`;
const share = (at) => 100 * Math.max(at - start, 0) / (end - start || 1);
let frameNumber = 0, eventNumber = -1, timer = null;

function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function draw(frame) {
  const shown = [];
  for (const { changed } of frames.slice(0, frameNumber + 1)) for (const [y, row] of changed) shown[y] = row;
  // The rows were escaped when the page was written.
  element("screen").innerHTML = shown.slice(0, frame.rows).map((row) => `<div>${data.rows[row]}</div>`).join("");
  element("screen").style.width = `${frame.cols}ch`;
  element("cursor").hidden = frame.x < 0;
  Object.assign(element("cursor").style, { left: `${frame.x}ch`, top: `${17 * frame.y}px` });
}

function show(number, at, event) {
  frameNumber = Math.min(Math.max(number, 0), frames.length - 1);
  const frame = frames[frameNumber];
  at ??= frame.at;
  draw(frame);
  element("scrub").value = Math.round(1000 * (at - start));
  element("clock").textContent = `${seconds(at)} of ${seconds(end)}`;
  element("place").textContent =
    `${new Date(1000 * at).toLocaleString()} · ${frame.cols}×${frame.rows} · cursor ${frame.offset}`;
  events[eventNumber]?.button.removeAttribute("aria-current");
  eventNumber = event ?? events.findLastIndex((one) => one.at <= at && one.frame <= frameNumber);
  events[eventNumber]?.button.setAttribute("aria-current", "true");
  events[eventNumber]?.button.scrollIntoView({ block: "nearest" });
}

function showEvent(number) {
  stop();
  if (events[number]) show(events[number].frame, events[number].at, number);
}

function step(by) {
  stop();
  show(frameNumber + by);
}

function stop() {
  clearTimeout(timer);
  timer = null;
  element("play").textContent = "Play";
}

function playFrom(number) {
  show(number);
  if (number + 1 >= frames.length) return stop();
  element("play").textContent = "Pause";
  timer = setTimeout(playFrom, 1000 * Math.min(frames[number + 1].at - frames[number].at, 1), number + 1);
}

const toggle = () => (timer ? stop() : playFrom(frameNumber + 1 < frames.length ? frameNumber : 0));

events.forEach((event, number) => {
  const button = event.button = add(element("events"), "button"), tick = add(element("ticks"), "i");
  button.className = tick.className = event.kind + (event.failed ? " failed" : "");
  add(button, "time", seconds(event.at));
  add(button, "b", event.kind);
  add(button, "code", tick.title = event.text);
  if (event.outcome) add(button, "small", event.outcome + (event.seconds ? ` after ${event.seconds.toFixed(2)}s` : ""));
  const left = share(event.at - event.seconds);
  Object.assign(tick.style, { left: `${left}%`, width: `${share(event.at) - left}%` });
  button.onclick = tick.onclick = () => showEvent(number);
});

element("play").onclick = toggle;
element("scrub").max = Math.ceil(1000 * (end - start));
element("scrub").oninput = ({ target }) => {
  const at = start + target.value / 1000;
  stop();
  show(frames.findLastIndex((frame) => frame.at <= at), at);
};
const keys = {
  ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => step(-Infinity), End: () => step(Infinity),
  ArrowUp: () => showEvent(eventNumber - 1), ArrowDown: () => showEvent(eventNumber + 1), " ": toggle,
};
document.onkeydown = (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
show(frames.length - 1, end);
