// Draws a job's phases above a plot, in lanes in which no two names or bars meet.
export const LANE_HEIGHT = 16;
const MOST_LANES = 6;
const LETTER_WIDTH = 6.5;

// Each phase in the range, with its lane, and whether its name ends at the plot's edge. The page's
// table has those that find no lane.
export function inLanes(phases, [from, to], width) {
  const pixel = (time) => ((Math.min(to, Math.max(from, time)) - from) / (to - from)) * width;
  const ends = [];
  return phases
    .filter((phase) => phase.stop >= from && phase.start <= to)
    .sort((one, other) => one.start - other.start || other.stop - one.stop)
    .map((phase) => {
      const letters = phase.name.length * LETTER_WIDTH + 8;
      const left = Math.min(pixel(phase.start), width - letters);
      const free = ends.findIndex((end) => end <= left);
      const lane = free < 0 ? ends.length : free;
      ends[lane] = Math.max(pixel(phase.stop), left + letters);
      return { ...phase, lane, atEdge: left < pixel(phase.start) };
    })
    .filter((phase) => phase.lane < MOST_LANES);
}

export function drawPhases(chart, phases, colour) {
  const { ctx, bbox } = chart;
  const edge = bbox.left + bbox.width;
  const height = LANE_HEIGHT * devicePixelRatio;
  ctx.font = `${11 * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textBaseline = "middle";
  for (const phase of phases) {
    const left = Math.max(bbox.left, chart.valToPos(phase.start, "x", true));
    const width = Math.max(2, Math.min(edge, chart.valToPos(phase.stop, "x", true)) - left - 1);
    const top = bbox.top - (phase.lane + 1) * height - 2;
    ctx.fillStyle = `${colour}0e`;
    ctx.fillRect(left, bbox.top, width, bbox.height);
    ctx.fillStyle = `${colour}38`;
    ctx.fillRect(left, top + 1, width, height - 2);
    ctx.fillStyle = colour;
    ctx.textAlign = phase.atEdge ? "right" : "left";
    ctx.fillText(phase.name, phase.atEdge ? edge : left + 3, top + height / 2);
  }
}
