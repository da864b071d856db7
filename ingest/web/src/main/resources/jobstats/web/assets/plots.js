// Draws the plots. They share one time range, and zooming asks the server for finer points.
import { drawPhases, inLanes, LANE_HEIGHT } from "./phases.js";

const section = document.getElementById("plots");
const message = section.querySelector("[data-message]");
const nodeChoice = section.querySelector("select");
const fixed = section.dataset.fixed && JSON.parse(section.dataset.fixed);
const panels = [...section.querySelectorAll("figure")].map((figure) => ({ figure, hues: new Map() }));
const HEIGHT = 190;
const SHORTEST_SECONDS = Math.max(10, 6 * (section.dataset.period ?? 0));
// A browser opens six connections to a server, and links need some.
const AT_ONCE = 2;
const ROUND_SECONDS = [1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit))
  .concat([1, 2, 6, 12, 24, 48, 168, 720].map((hours) => hours * 3600));
// Most jobs have none of these, so they take no room until they have come.
const RARE = ["files", "metadata", "network"];
let whole = null;
let zoomed = null;
let loading = null;

const colour = (name) => getComputedStyle(section).getPropertyValue(`--${name}`).trim();
const digits = (value) => String(Number(value.toPrecision(3)));
const end = (plot) => plot.start + plot.step * plot.lines[0].values.length;

function elapsed(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(rest)}`;
}

// Bytes are drawn in the unit of the largest value, so that the axis has round numbers.
function scaleOf(plot) {
  const top = Math.max(plot.limit ?? 0, ...plot.lines.map((line) => Math.max(...line.values)));
  const bytes = plot.unit.startsWith("bytes");
  const power = bytes ? Math.max(0, Math.min(4, Math.floor(Math.log2(top) / 10))) : 0;
  const unit = bytes ? plot.unit.replace("bytes", ["B", "KB", "MB", "GB", "TB"][power]) : plot.unit;
  return { divisor: 1024 ** power, unit, top: top / 1024 ** power || 1 };
}

function markLimit(chart, limit) {
  const { ctx, bbox } = chart;
  const y = Math.round(chart.valToPos(limit, "y", true));
  ctx.strokeStyle = colour("faint");
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([5 * devicePixelRatio, 4 * devicePixelRatio]);
  ctx.stroke(new Path2D(`M${bbox.left} ${y}h${bbox.width}`));
}

// A line keeps its colour, whichever others the range has, and also where it goes on as the whole node's.
function seriesOf({ plot, hues }, unit) {
  return plot.lines.map((line) => {
    const envelope = line.kind === "envelope";
    const name = line.kind === "node" ? line.name.replace(/, whole node$/, "") : line.name;
    if (!envelope && !hues.has(name)) hues.set(name, `line-${hues.size % 8}`);
    const hue = colour(envelope ? "faint" : hues.get(name));
    return {
      label: line.name,
      stroke: envelope ? `${hue}55` : hue,
      fill: envelope ? `${hue}18` : undefined,
      width: envelope ? 1 : 1.5,
      dash: line.kind === "node" ? [4, 3] : undefined,
      points: { show: line.values.length < 12, size: 5 },
      value: (_, value) => (value == null ? "" : `${digits(value)} ${unit}`),
    };
  });
}

function caption(plot, { divisor, unit }) {
  const element = document.createElement("figcaption");
  const detail = document.createElement("span");
  detail.textContent = unit + (plot.limit && unit !== "%" ? `; the dashed limit is ${digits(plot.limit / divisor)}` : "");
  if (plot.lines.some((line) => line.kind === "node")) detail.append("; dashed while a node was shared");
  element.append(plot.title, detail);
  return element;
}

function draw(panel) {
  const { figure, plot } = panel;
  if (!plot || figure.hidden) return;
  panel.chart?.destroy();
  const scale = scaleOf(plot);
  const phases = inLanes(panel.phases, zoomed ?? whole, figure.clientWidth - 74);
  const lanes = LANE_HEIGHT * Math.max(0, ...phases.map((phase) => phase.lane + 1));
  const axis = { stroke: colour("faint"), font: "11px system-ui, sans-serif", ticks: { show: false }, grid: { stroke: colour("rule"), width: 1 } };
  const local = (time) => uPlot.tzDate(new Date(time * 1000), section.dataset.zone);
  const stamp = uPlot.fmtDate("{MMM} {D}, {HH}:{mm}:{ss}");
  const painted = (paint) => [(chart) => { chart.ctx.save(); paint(chart); chart.ctx.restore(); }];
  const day = "\n{MMM} {D}";
  const ticks = [
    [86400, "{MMM} {D}", null, null, null, null, null, null, 1],
    [60, "{HH}:{mm}", day, null, day, null, null, null, 1],
    [0.001, "{HH}:{mm}:{ss}", day, null, day, null, null, null, 1],
  ];
  figure.replaceChildren(caption(plot, scale));
  figure.dataset.range = (zoomed ?? whole).map(Math.round).join("-");
  panel.chart = new uPlot({
    width: figure.clientWidth - 16,
    height: HEIGHT + lanes,
    padding: [10 + lanes, 14, 0, 0],
    tzDate: fixed ? undefined : local,
    scales: { x: { time: !fixed, range: () => zoomed ?? whole }, y: { range: [0, scale.top * 1.04] } },
    axes: [
      { ...axis, size: 36, space: 75, ...(fixed ? { incrs: ROUND_SECONDS, values: (_, all) => all.map(elapsed) } : { values: ticks }) },
      { ...axis, size: 44, values: (_, all) => all.map(digits) },
    ],
    series: [{ label: " ", value: (_, time) => (time == null ? "" : fixed ? elapsed(time) : stamp(local(time))) }, ...seriesOf(panel, scale.unit)],
    legend: { markers: { width: (chart, index) => (chart.series[index].dash ? 2 : 0), fill: (chart, index) => (chart.series[index].dash ? null : chart.series[index].stroke(chart, index)) } },
    cursor: { y: false, sync: { key: "job", filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } }, drag: { setScale: false }, bind: { dblclick: () => () => zoom(null) } },
    hooks: {
      drawClear: painted((chart) => drawPhases(chart, phases, colour("faint"))),
      draw: painted((chart) => plot.limit && markLimit(chart, plot.limit / scale.divisor)),
      setSelect: [(chart) => {
        const { left, width } = chart.select;
        if (width > 4) zoom([chart.posToVal(left, "x"), chart.posToVal(left + width, "x")]);
      }],
    },
  }, [
    plot.lines[0].values.map((_, index) => plot.start + (index + 0.5) * plot.step),
    ...plot.lines.map((line) => line.values.map((value) => (value == null ? null : value / scale.divisor))),
  ], figure);
}

async function fetchPlot(key, signal) {
  if (fixed) return { plots: [fixed], phases: [], from: 0, to: end(fixed) };
  const url = new URL(section.dataset.source, location.href);
  url.searchParams.set("plot", key);
  if (nodeChoice?.value) url.searchParams.set("node", nodeChoice.value);
  if (zoomed) {
    url.searchParams.set("from", Math.floor(zoomed[0]));
    url.searchParams.set("to", Math.ceil(zoomed[1]));
  }
  const answer = await fetch(url, { signal });
  const body = await answer.json();
  if (!answer.ok) throw new Error(body);
  return body;
}

function say(figure, words) {
  const note = document.createElement("p");
  note.className = "waiting";
  note.textContent = words;
  figure.replaceChildren(note);
}

async function loadPanel(panel, signal) {
  const answer = await fetchPlot(panel.figure.dataset.plot, signal);
  if (!zoomed && answer.plots.length) whole = [answer.from, answer.to];
  // A plot that has no samples in a range stays in its place, with its axes.
  const gap = zoomed && panel.plot && { ...panel.plot, lines: panel.plot.lines.map((line) => ({ ...line, values: [] })) };
  Object.assign(panel, { plot: answer.plots[0] ?? gap, phases: answer.phases });
  panel.figure.hidden = !panel.plot;
  panel.figure.ariaBusy = false;
  draw(panel);
}

async function load() {
  loading?.abort();
  const request = new AbortController();
  loading = request;
  const queue = [...panels];
  for (const { figure, chart } of panels) {
    figure.ariaBusy = true;
    if (!chart) say(figure, "Loading…");
  }
  let fault = null;
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, async () => {
      while (queue.length) await loadPanel(queue.shift(), request.signal);
    }));
  } catch (error) {
    fault = error.message;
  }
  if (loading !== request) return;
  request.abort();
  loading = null;
  // What could not be loaded would be of another range.
  for (const { figure } of panels) if (figure.ariaBusy === "true") figure.hidden = true;
  message.hidden = !fault && panels.some((panel) => panel.plot);
  message.firstChild.textContent = fault ? `No plots: ${fault}` : "Prometheus has no samples of this time.";
}

function retry() {
  message.hidden = true;
  for (const { figure } of panels) figure.hidden = false;
  load();
}

// A running job grows. A range that ended at the present goes on doing so.
function follow() {
  const grown = zoomed ? Number(document.querySelector("[data-end]").dataset.end) - whole[1] : 0;
  const following = !zoomed || (grown > 0 && zoomed[1] >= whole[1]);
  if (zoomed) {
    whole[1] += grown;
    if (following) zoomed = zoomed.map((time) => time + grown);
  }
  if (following && !loading) load();
}

function zoom(range) {
  if (!whole) return;
  const length = range && Math.max(SHORTEST_SECONDS, range[1] - range[0]);
  const from = range && Math.max(whole[0], Math.min(range[0], whole[1] - length));
  zoomed = range && length < whole[1] - whole[0] ? [from, from + length] : null;
  load();
}

// How far each button moves the two ends, in lengths of the present range.
const MOVES = { earlier: [-0.5, -0.5], later: [0.5, 0.5], in: [0.25, -0.25], out: [-0.5, 0.5] };

for (const button of section.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => {
    const [from, to] = zoomed ?? whole ?? [0, 0];
    const move = MOVES[button.dataset.zoom];
    zoom(move ? [from + move[0] * (to - from), to + move[1] * (to - from)] : null);
  });
}
nodeChoice?.addEventListener("change", load);
section.querySelector("[data-retry]").addEventListener("click", retry);
document.addEventListener("refreshed", follow);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => panels.forEach(draw));
const sizes = new ResizeObserver(() => {
  for (const panel of panels) if (panel.chart && panel.chart.width !== panel.figure.clientWidth - 16) draw(panel);
});
for (const { figure } of panels) {
  if (RARE.includes(figure.dataset.plot)) figure.hidden = true;
  sizes.observe(figure);
}
load();
