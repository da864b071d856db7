// Loads the plots. They share one time range, and zooming asks the server for finer points.
import { draw, note, readPoint } from "./chart.js";

const section = document.getElementById("plots");
const message = section.querySelector("[data-message]");
const absent = section.querySelector("[data-absent]");
const reading = section.querySelector("[data-reading]");
const nodeChoice = section.querySelector("select");
const fixed = section.dataset.fixed && JSON.parse(section.dataset.fixed);
const panels = [...section.querySelectorAll("figure")].map((figure) => ({ figure, key: figure.dataset.plot, hues: new Map() }));
const SHORTEST_SECONDS = Math.max(10, 6 * (section.dataset.period ?? 0));
// A browser opens six connections to a server, and links need some.
const AT_ONCE = 2;
// Most jobs have none of these, so they take no room until they have come, and are not missed.
const RARE = fixed ? [] : ["power", "files", "metadata", "network"];
let whole = null;
let zoomed = null;
let loading = null;
let outgrown = false;
let fault = null;

const redraw = (panel) => draw(panel, section.dataset.zone, zoom);
const outdate = () => document.dispatchEvent(new Event("outdated"));

async function fetchPlot(key, { range, node, signal }) {
  if (fixed) return { plots: [fixed], empty: [], phases: [], from: 0, to: fixed.step * fixed.lines[0].values.length };
  const url = new URL(section.dataset.source, location.href);
  url.searchParams.set("plot", key);
  if (node) url.searchParams.set("node", node);
  if (range) {
    url.searchParams.set("from", Math.floor(range[0]));
    url.searchParams.set("to", Math.ceil(range[1]));
  }
  const answer = await fetch(url, { signal });
  if (answer.ok) return answer.json();
  const words = answer.status === 401 ? "you are signed out." : await answer.json().catch(() => `the server answers HTTP ${answer.status}.`);
  throw Object.assign(new Error(words), { status: answer.status });
}

async function loadPanel(panel, wanted) {
  const answer = await fetchPlot(panel.key, wanted);
  wanted.signal.throwIfAborted();
  if (!wanted.range) whole = [answer.from, answer.to];
  const [empty] = answer.empty;
  // A plot that has become empty keeps its place and its time axis.
  const blank = panel.plot && { ...panel.plot, unit: "", limit: null, lines: [{ name: wanted.node || "all nodes", values: [] }] };
  Object.assign(panel, { plot: answer.plots[0] ?? blank, ...empty, reason: empty?.reason, range: wanted.range ?? whole, phases: answer.phases });
  panel.figure.hidden = !panel.plot;
  panel.figure.ariaBusy = false;
  redraw(panel);
}

// Whatever was asked for before is given up, so that a late answer cannot replace a newer one.
async function load() {
  loading?.abort();
  const request = new AbortController();
  loading = request;
  outgrown = false;
  const wanted = { range: zoomed, node: nodeChoice?.value, signal: request.signal };
  const queue = [...panels];
  for (const { figure, chart } of panels) {
    figure.ariaBusy = true;
    if (!chart) figure.replaceChildren(note("Loading…", "waiting"));
  }
  const workers = Array.from({ length: AT_ONCE }, async () => {
    while (queue.length) await loadPanel(queue.shift(), wanted);
  });
  const error = await Promise.all(workers).then(() => null, (thrown) => thrown);
  if (loading !== request) return;
  request.abort();
  loading = null;
  // The page finds out who is signed in and when the server is back. Prometheus's faults are 503.
  if (error && !fault && error.status !== 503) outdate();
  fault = error;
  conclude();
  if (outgrown && !fault) load();
}

function conclude() {
  // What could not be loaded would be of another range, or of another node.
  for (const { figure } of panels) if (figure.ariaBusy === "true") figure.hidden = true;
  const shown = panels.filter(({ figure }) => !figure.hidden);
  const missed = panels.filter(({ key, plot }) => !plot && !RARE.includes(key));
  const hadFocus = message.contains(document.activeElement);
  message.hidden = !fault && shown.length > 0;
  message.firstChild.textContent = fault
    ? `${shown.length ? "Some plots are missing" : "No plots"}: ${fault.status ? fault.message : "the server cannot be reached."}`
    : missed[0]?.reason ?? "";
  if (hadFocus && message.hidden) shown[0].figure.focus();
  absent.hidden = !message.hidden || !missed.length;
  absent.textContent = absent.hidden ? "" : `Not drawn: ${missed.map(({ title }) => title).join(", ")}. ${missed[0].reason}`;
}

// The figures may lack what the plots lacked.
function retry() {
  message.firstChild.textContent = "Trying again…";
  outdate();
  load();
}

// A running job grows, and its end can turn out earlier. A range that ended at the present goes on doing so.
function follow() {
  let following = true;
  if (zoomed) {
    const grown = Number(document.querySelector("[data-end]").dataset.end) - whole[1];
    const shift = zoomed[1] >= whole[1] ? grown : 0;
    whole = [whole[0], whole[1] + grown];
    following = shift !== 0 || zoomed[1] > whole[1];
    zoomed = within(zoomed.map((time) => time + shift));
  }
  if (!following && !fault) return;
  if (loading) outgrown = true;
  else load();
}

// The nearest range that the run has, or null for all of it.
function within([from, to]) {
  const length = Math.max(SHORTEST_SECONDS, to - from);
  const first = Math.max(whole[0], Math.min(from, whole[1] - length));
  return length < whole[1] - whole[0] ? [first, first + length] : null;
}

function zoom(range) {
  if (!whole) return;
  zoomed = range && within(range);
  load();
}

// How far each move takes the two ends, in lengths of the present range.
const MOVES = { earlier: [-0.5, -0.5], later: [0.5, 0.5], in: [0.25, -0.25], out: [-0.5, 0.5] };
const MOVE_KEYS = { PageUp: "earlier", PageDown: "later", "+": "in", "=": "in", "-": "out", 0: "reset" };

function move(name, centre) {
  const [from, to] = zoomed ?? whole ?? [0, 0];
  const shift = centre === undefined ? 0 : centre - (from + to) / 2;
  zoom(MOVES[name] ? [from, to].map((time, end) => time + shift + MOVES[name][end] * (to - from)) : null);
}

// Returns whether the key means something on a plot.
function press({ chart }, { key, shiftKey }) {
  const at = chart.cursor.idx ?? -1;
  const last = chart.data[0].length - 1;
  const stride = shiftKey ? 20 : 1;
  const point = { ArrowLeft: at - stride, ArrowRight: at + stride, Home: 0, End: last }[key];
  if (point !== undefined) {
    if (last >= 0) reading.textContent = readPoint(chart, Math.max(0, Math.min(last, point)));
  } else if (key in MOVE_KEYS) {
    move(MOVE_KEYS[key], MOVE_KEYS[key] === "in" ? chart.data[0][at] : undefined);
  } else if (/^[1-9]$/.test(key) && chart.series[key]) {
    chart.setSeries(Number(key), { show: !chart.series[key].show });
  } else {
    return false;
  }
  return true;
}

for (const button of section.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => move(button.dataset.zoom));
nodeChoice?.addEventListener("change", load);
section.querySelector("[data-retry]").addEventListener("click", retry);
document.addEventListener("refreshed", follow);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => panels.forEach(redraw));
const sizes = new ResizeObserver(() => {
  for (const panel of panels) if (panel.chart && panel.chart.width !== panel.figure.clientWidth - 16) redraw(panel);
});
for (const panel of panels) {
  panel.figure.hidden = RARE.includes(panel.key);
  panel.figure.addEventListener("keydown", (event) => {
    if (panel.chart && !event.ctrlKey && !event.metaKey && !event.altKey && press(panel, event)) event.preventDefault();
  });
  sizes.observe(panel.figure);
}
load();
