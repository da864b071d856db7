package jobstats.lab.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * One row of the benchmark.
 *
 * @param baseline what the same run measured to compare with; empty for a count or a size
 * @param target empty if the figure is only reported
 */
record Figure(
    String what, String measured, String baseline, String ratio, String target, boolean held) {
  static final List<String> HEADINGS = List.of("", "measured", "against", "ratio", "target", "");

  static Figure of(String what, String measured) {
    return new Figure(what, measured, "", "", "", true);
  }

  static Figure of(String what, Race race, String baseline) {
    return new Figure(
        what,
        time(race.subject()),
        time(race.baseline()) + " " + baseline,
        String.format(Locale.ROOT, "%.2fx", race.ratio()),
        "",
        true);
  }

  Figure target(String words, boolean met) {
    return new Figure(what, measured, baseline, ratio, words, met);
  }

  List<String> cells() {
    return List.of(
        what, measured, baseline, ratio, target, target.isEmpty() ? "" : held ? "held" : "MISSED");
  }

  private static String time(Duration time) {
    return time.toMillis() < 1000
        ? String.format(Locale.ROOT, "%.1f ms", time.toNanos() / 1e6)
        : String.format(Locale.ROOT, "%.2f s", time.toNanos() / 1e9);
  }
}
