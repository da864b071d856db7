// Draws one plot into its figure, and puts it into words.
import { drawPhases, inLanes, LANE_HEIGHT } from "./phases.js";

const HEIGHT = 190;
const ROUND_SECONDS = [1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit))
  .concat([1, 2, 6, 12, 24, 48, 168, 720].map((hours) => hours * 3600));

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const digits = (value) => String(Number(value.toPrecision(3)));
const stamp = uPlot.fmtDate("{MMM} {D}, {HH}:{mm}:{ss}");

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

export function note(words, style) {
  return Object.assign(document.createElement("p"), { className: style, textContent: words });
}

function description(plot, { divisor, unit }) {
  const lines = plot.lines.map(({ name, values }) => {
    const known = values.filter((value) => value != null).map((value) => value / divisor);
    return known.length ? `${name} from ${digits(Math.min(...known))} to ${digits(Math.max(...known))} ${unit}` : `${name} has no samples`;
  });
  return `${plot.title}: ${lines.join("; ")}.`;
}

// Puts the cursor on a point, and says what the legend then shows.
export function readPoint(chart, index) {
  chart.setCursor({ left: Math.max(0, chart.valToPos(chart.data[0][index], "x")), top: HEIGHT / 2 }, true, true);
  const words = chart.series.map((line, at) => `${line.label} ${line.value(chart, chart.data[at][index]) || "no sample"}`);
  return words.join("; ");
}

// Without a zone, the time is that since the start. An empty plot has a reason.
export function draw(panel, zone, zoom) {
  const { figure, plot, range, reason } = panel;
  if (!plot || figure.hidden) return;
  panel.chart?.destroy();
  const scale = scaleOf(plot);
  const phases = inLanes(panel.phases, range, figure.clientWidth - 74);
  const lanes = LANE_HEIGHT * Math.max(0, ...phases.map((phase) => phase.lane + 1));
  const axis = { stroke: colour("faint"), font: "11px system-ui, sans-serif", ticks: { show: false }, grid: { stroke: colour("rule"), width: 1 } };
  const local = (time) => uPlot.tzDate(new Date(time * 1000), zone);
  const painted = (paint) => [(chart) => { chart.ctx.save(); paint(chart); chart.ctx.restore(); }];
  const day = "\n{MMM} {D}";
  const ticks = [
    [86400, "{MMM} {D}", null, null, null, null, null, null, 1],
    [60, "{HH}:{mm}", day, null, day, null, null, null, 1],
    [0.001, "{HH}:{mm}:{ss}", day, null, day, null, null, null, 1],
  ];
  figure.replaceChildren(caption(plot, scale));
  figure.dataset.range = range.map(Math.round).join("-");
  panel.chart = new uPlot({
    width: figure.clientWidth - 16,
    height: HEIGHT + lanes,
    padding: [10 + lanes, 14, 0, 0],
    tzDate: zone && local,
    scales: { x: { time: Boolean(zone), range: () => range }, y: { range: [0, scale.top * 1.04] } },
    axes: [
      { ...axis, size: 36, space: 75, ...(zone ? { values: ticks } : { incrs: ROUND_SECONDS, values: (_, all) => all.map(elapsed) }) },
      { ...axis, size: 44, values: (_, all) => all.map((value) => (reason ? "" : digits(value))) },
    ],
    series: [{ label: "Time", value: (_, time) => (time == null ? "" : zone ? stamp(local(time)) : elapsed(time)) }, ...seriesOf(panel, scale.unit)],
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
  Object.assign(figure.querySelector("canvas"), { role: "img", ariaLabel: description(plot, scale) });
  if (reason) panel.chart.over.append(note(reason, "reason"));
}
