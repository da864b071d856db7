package jobstats.web.page;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.insight.compare.ComparedRun;
import jobstats.insight.compare.Contrast;
import jobstats.insight.compare.Neighbour;
import jobstats.insight.compare.RunComparison;
import jobstats.web.state.SlowAnswer;

/**
 * A run beside others.
 *
 * @param with the other job as it was typed; empty for the earlier runs
 */
public record ComparePage(Attempt attempt, String with, SlowAnswer<Shown> answer) {
  /** A comparison without its runs' summaries, which are too large to keep. */
  public record Shown(
      String headline,
      List<String> differences,
      List<String> remarks,
      List<PageTable> tables,
      Json.Obj json) {
    public static Shown of(RunComparison comparison) {
      ZoneId zone = ZoneId.systemDefault();
      String cluster = comparison.run().job().cluster();
      return new Shown(
          comparison.headline(),
          comparison.differences().stream().map(Contrast::sentence).toList(),
          comparison.remarks(),
          Stream.of(
                  PageTable.of(
                      "Side by side",
                      comparison.factColumns(),
                      comparison.facts(),
                      _ -> Optional.empty(),
                      Contrast::differs),
                  PageTable.of(
                      "Neighbours",
                      Neighbour.columns(),
                      comparison.neighbours(),
                      one -> Optional.of(JobLinks.page(cluster, new JobId(one.label()))),
                      _ -> false),
                  PageTable.of(
                      "Runs",
                      ComparedRun.columns(zone),
                      comparison.all(),
                      one -> Optional.of(JobLinks.page(one.job())),
                      one -> one.job().equals(comparison.run().job())))
              .filter(table -> !table.lines().isEmpty())
              .toList(),
          comparison.json(zone));
    }
  }

  public String api() {
    return JobLinks.api(attempt.job(), "/compare")
        + (with.isEmpty() ? "" : "&with=" + URLEncoder.encode(with, StandardCharsets.UTF_8));
  }
}
