// Draws the plots. They share one time range, and zooming asks the server for finer points.
const section = document.getElementById("plots");
const message = section.querySelector("[data-message]");
const nodeChoice = section.querySelector("select");
const fixed = section.dataset.fixed && JSON.parse(section.dataset.fixed);
const panels = [...section.querySelectorAll("figure")].map((figure) => ({ figure }));
const HEIGHT = 190;
const SHORTEST_SECONDS = 10;
const ROUND_SECONDS = [1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit))
  .concat([1, 2, 6, 12, 24, 48, 168, 720].map((hours) => hours * 3600));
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
  const power = plot.unit === "bytes" ? Math.max(0, Math.min(4, Math.floor(Math.log2(top) / 10))) : 0;
  const unit = plot.unit === "bytes" ? ["B", "KB", "MB", "GB", "TB"][power] : plot.unit;
  return { divisor: 1024 ** power, unit, top: top / 1024 ** power || 1 };
}

function shadePhases(chart, phases) {
  const { ctx, bbox } = chart;
  ctx.font = `${11 * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textAlign = "left";
  ctx.textBaseline = "bottom";
  phases.forEach((phase, index) => {
    const left = Math.max(bbox.left, chart.valToPos(phase.start, "x", true));
    const width = Math.min(bbox.left + bbox.width, chart.valToPos(phase.stop, "x", true)) - left;
    if (width <= 0) return;
    ctx.fillStyle = colour("faint") + (index % 2 ? "24" : "12");
    ctx.fillRect(left, bbox.top, width, bbox.height);
    ctx.fillStyle = colour("faint");
    if (ctx.measureText(phase.name).width < width) ctx.fillText(phase.name, left + 2, bbox.top - 2);
  });
}

function markLimit(chart, limit) {
  const { ctx, bbox } = chart;
  const y = Math.round(chart.valToPos(limit, "y", true));
  ctx.strokeStyle = colour("faint");
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([5 * devicePixelRatio, 4 * devicePixelRatio]);
  ctx.stroke(new Path2D(`M${bbox.left} ${y}h${bbox.width}`));
}

function seriesOf(plot, unit) {
  let next = 0;
  return plot.lines.map((line) => {
    const envelope = line.kind === "envelope";
    const hue = colour(envelope ? "faint" : `line-${next++ % 8}`);
    return {
      label: line.name,
      stroke: envelope ? `${hue}55` : hue,
      fill: envelope ? `${hue}18` : undefined,
      width: envelope ? 1 : 1.5,
      points: { show: line.values.length < 12, size: 5 },
      value: (_, value) => (value == null ? "" : `${digits(value)} ${unit}`),
    };
  });
}

function caption(plot, { divisor, unit }) {
  const element = document.createElement("figcaption");
  const detail = document.createElement("span");
  detail.textContent = unit + (plot.limit && unit !== "%" ? `; the dashed limit is ${digits(plot.limit / divisor)}` : "");
  element.append(plot.title, detail);
  return element;
}

function draw(panel) {
  const { figure, plot, phases } = panel;
  panel.chart?.destroy();
  panel.chart = null;
  if (!plot || figure.hidden) return;
  const scale = scaleOf(plot);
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
    height: HEIGHT,
    padding: [18, 14, 0, 0],
    tzDate: fixed ? undefined : local,
    scales: { x: { time: !fixed, range: () => zoomed ?? whole }, y: { range: [0, scale.top * 1.04] } },
    axes: [
      { ...axis, size: 36, space: 75, ...(fixed ? { incrs: ROUND_SECONDS, values: (_, all) => all.map(elapsed) } : { values: ticks }) },
      { ...axis, size: 44, values: (_, all) => all.map(digits) },
    ],
    series: [{ label: " ", value: (_, time) => (time == null ? "" : fixed ? elapsed(time) : stamp(local(time))) }, ...seriesOf(plot, scale.unit)],
    legend: { markers: { width: 0, fill: (chart, index) => chart.series[index].stroke(chart, index) } },
    cursor: { y: false, sync: { key: "job", filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } }, drag: { setScale: false }, bind: { dblclick: () => () => zoom(null) } },
    hooks: {
      drawClear: painted((chart) => shadePhases(chart, phases)),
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

async function load() {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  let fault = null;
  await Promise.all(panels.map(async (panel) => {
    panel.figure.ariaBusy = true;
    let answer = { plots: [] };
    try {
      answer = await fetchPlot(panel.figure.dataset.plot, signal);
    } catch (error) {
      fault = error.message;
    }
    if (signal.aborted) return;
    if (!zoomed && answer.plots.length) whole = [answer.from, answer.to];
    Object.assign(panel, { plot: answer.plots[0], phases: answer.phases });
    panel.figure.hidden = !panel.plot;
    panel.figure.ariaBusy = false;
    draw(panel);
  }));
  if (signal.aborted) return;
  loading = null;
  message.hidden = !fault && panels.some((panel) => panel.plot);
  message.textContent = fault ? `No plots: ${fault}` : "Prometheus has no samples of this time.";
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
document.addEventListener("refreshed", () => zoomed || loading || load());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => panels.forEach(draw));
const sizes = new ResizeObserver(() => {
  for (const { chart, figure } of panels) {
    if (chart && chart.width !== figure.clientWidth - 16) chart.setSize({ width: figure.clientWidth - 16, height: HEIGHT });
  }
});
panels.forEach(({ figure }) => sizes.observe(figure));
load();
