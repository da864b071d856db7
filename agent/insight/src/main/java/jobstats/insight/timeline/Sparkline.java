package jobstats.insight.timeline;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Share;

/** Shares over time, as a line of characters. */
public enum Sparkline {
  BLOCKS("_▁▂▃▄▅▆▇█"),
  ASCII("_.:-=+*%#");

  private static final double IDLE_PERCENT = 0.5;

  private final String marks;

  Sparkline(String marks) {
    this.marks = marks;
  }

  public static Sparkline of(boolean unicode) {
    return unicode ? BLOCKS : ASCII;
  }

  /** A line for each resource that has samples, by its title, with its highest share. */
  public Map<String, String> lines(Timeline timeline, int width) {
    Map<String, List<Optional<Share>>> rows = new LinkedHashMap<>();
    rows.put("CPU utilization", timeline.shares(Resource.CPU));
    rows.put("CPU memory usage", timeline.shares(Resource.MEMORY));
    rows.put("GPU utilization", timeline.shares(Resource.GPU));
    rows.put("GPU memory usage", timeline.shares(Resource.GPU_MEMORY));
    Map<String, String> lines = new LinkedHashMap<>();
    rows.forEach(
        (title, shares) ->
            shares.stream()
                .flatMap(Optional::stream)
                .mapToDouble(Share::percent)
                .max()
                .ifPresent(
                    most ->
                        lines.put(
                            title, "[" + line(shares, width) + "] max " + Figures.percent(most))));
    return lines;
  }

  /**
   * A line for each flow that has something to show, by its title. Each is drawn up to its own
   * peak.
   */
  public Map<String, String> lines(TrafficTimeline traffic, int width) {
    Map<String, String> lines = new LinkedHashMap<>();
    for (Flow flow : traffic.flows()) {
      double peak = traffic.peak(flow);
      List<Optional<Share>> shares =
          IntStream.range(0, traffic.size())
              .mapToObj(step -> Share.of(traffic.rate(flow, step), peak))
              .toList();
      lines.put(flow.title(), "[" + line(shares, width) + "] " + flow.spell(peak));
    }
    return lines;
  }

  public String line(List<Optional<Share>> shares, int width) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < width; column++) {
      line.append(shares.get(column * shares.size() / width).map(this::mark).orElse(' '));
    }
    return line.toString();
  }

  public String legend() {
    return "_ idle   " + marks.substring(1) + " up to 100%   blank: no data";
  }

  /** Any use at all stands above idle, so that a short burst in a long job shows. */
  private char mark(Share share) {
    int levels = marks.length() - 1;
    return marks.charAt(
        share.percent() < IDLE_PERCENT
            ? 0
            : Math.clamp(Math.round(share.percent() * levels / 100), 1, levels));
  }
}
