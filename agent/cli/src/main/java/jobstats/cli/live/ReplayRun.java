package jobstats.cli.live;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.cli.command.Options;
import jobstats.cli.command.PastSpan;
import jobstats.cli.command.Site;
import jobstats.cli.command.WrongUse;
import jobstats.core.text.Figures;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.guard.PolicyTimes;
import jobstats.insight.guard.Replay;
import jobstats.insight.guard.ReplayResult;
import jobstats.insight.table.Format;

/** {@code jobstats guard --replay}: the totals and then each action, or the totals of each pair. */
record ReplayRun(GuardConfig config, Options options, Site site, Format format) {

  void run() {
    PastSpan span = PastSpan.of(options, site.clock().instant(), Duration.ofDays(7));
    ReplayResult result =
        options.has("--try") ? compare(span.from(), span.until()) : list(span.from(), span.until());
    if (result.unseen() > 0) {
      site.log()
          .info(
              "Prometheus has no GPU samples of "
                  + Figures.count(result.unseen(), "job")
                  + ". It keeps them for a limited time.");
    }
  }

  private ReplayResult list(long from, long until) {
    ReplayResult result =
        Replay.of(config, site.prometheus(), site.jobs(site.cluster(options)), from, until);
    if (format.isForPeople()) {
      site.out().println(totals(result) + (result.actions().isEmpty() ? "" : "\n"));
    }
    GuardColumns.printActions(result.actions(), true, format, site.out());
    if (result.withheld() > 0) {
      site.log()
          .info(
              "in "
                  + result.withheld()
                  + " of the passes, more jobs were due than guard.max_cancels allows, so some were"
                  + " not cancelled.");
    }
    return result;
  }

  /** Returns the first pair's result. */
  private ReplayResult compare(long from, long until) {
    List<PolicyTimes> pairs =
        WrongUse.unless(
            () ->
                PolicyTimes.parse(
                    options.value("--try").orElseThrow(),
                    site.config().prometheus().samplingPeriod()));
    Map<PolicyTimes, ReplayResult> results =
        Replay.trying(
            pairs, config, site.prometheus(), site.jobs(site.cluster(options)), from, until);
    GuardColumns.printTrials(results, format, site.out());
    if (!config.policies().isEmpty() && format.isForPeople()) {
      site.log()
          .info(
              "each pair replaced the times in guard.policies. The policies' other settings still"
                  + " applied.");
    }
    return results.values().iterator().next();
  }

  private static String totals(ReplayResult result) {
    String counts =
        "Of %s under a policy, %s would have been warned and %s cancelled"
            .formatted(Figures.count(result.covered(), "job"), result.warned(), result.cancelled());
    return result.cancelled() == 0
        ? counts + "."
        : counts
            + ", which frees "
            + Figures.brief(result.gpuHoursFreed())
            + " GPU-hours.\n"
            + "Wrong kills: "
            + result.wrongKills()
            + " of "
            + result.cancelled()
            + " ("
            + Figures.percent(result.wrongKillPercent().orElseThrow())
            + ") went back to work later. Their hours do not count as freed.";
  }
}
