package jobstats.cli.list;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.JobState;
import jobstats.core.text.FigureUnit;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Share;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Sheet;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/** The tasks of one array, as one line of a table. */
final class FoldedArray {
  private final Columns.JobLine first;
  private final int place;
  private final Totals totals = new Totals();
  private final Map<JobState, Integer> states = new EnumMap<>(JobState.class);
  private Optional<Share> time = Optional.empty();
  private long longest;

  /** {@code place} is that of the first task's line. */
  FoldedArray(Columns.JobLine first, int place) {
    this.first = first;
    this.place = place;
  }

  /** The id of the array that a job is a task of. */
  static Optional<String> arrayOf(Assessment job) {
    int end = job.job().label().indexOf('_');
    return end < 0 ? Optional.empty() : Optional.of(job.job().label().substring(0, end));
  }

  void add(Columns.JobLine line) {
    Assessment task = line.assessment();
    totals.add(line.totals());
    states.merge(task.attempt().state(), 1, Integer::sum);
    time = Share.sum(time, task.time());
    longest = Math.max(longest, task.job().runSeconds());
  }

  boolean hasSeveral() {
    return totals.jobs() > 1;
  }

  /** Takes the place of the first task's line, unless that is the only one. */
  void writeTo(Sheet<Columns.JobLine> sheet) {
    if (!hasSeveral()) {
      return;
    }
    int failed =
        states.entrySet().stream()
            .filter(state -> state.getKey().isFailure())
            .mapToInt(Map.Entry::getValue)
            .sum();
    Map<String, Cell> cells = new HashMap<>(Footer.of(Columns.ofTotals(), totals).cells());
    cells.put(
        "job_id",
        Cell.of(arrayOf(first.assessment()).orElseThrow() + "_[" + totals.jobs() + " tasks]"));
    cells.put(
        "state",
        Cell.of(
            states.size() == 1
                ? first.assessment().attempt().state().name()
                : failed > 0 ? failed + " failed" : "mixed"));
    cells.put("elapsed_seconds", Cell.of((double) longest, FigureUnit.SECONDS));
    cells.put("time_efficiency", Cell.of(time));
    cells.put(
        "source",
        Cell.of(
            totals.count(Summand.MEASURED_JOBS) == totals.jobs()
                    && totals.count(Summand.INCOMPLETE_JOBS) == 0
                ? "array"
                : totals.count(Summand.MEASURED_JOBS) + " measured"));
    sheet.replace(place, sheet.line(first, cells));
  }
}
