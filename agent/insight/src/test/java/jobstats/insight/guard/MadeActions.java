package jobstats.insight.guard;

import java.util.List;
import jobstats.core.config.Config;
import jobstats.core.series.Place;
import jobstats.insight.live.IdleGpu;
import jobstats.insight.live.IdlePeriod;

/** Actions on a job that asked for one GPU, holds two, and has left both idle for two hours. */
final class MadeActions {
  /** 2027-01-15 08:00 UTC. */
  static final long NOW = 1_800_000_000;

  private MadeActions() {}

  static Action of(String user, String comment) {
    Config site = MadeGpus.site("guard: {policies: [{name: a, warn_after: 1h, cancel_after: 2h}]}");
    CoveredJob job =
        CoveredJob.of(
                MadeGpus.attempt("7", NOW - 7200, NOW, 0, 2, "", user, "train"),
                new JobRequest(1, false, comment),
                GuardConfig.of(site),
                site.prometheus())
            .orElseThrow();
    IdlePeriod period = new IdlePeriod(NOW - 7200, 7200, false, false);
    return new Action(
        Action.Kind.CANCEL,
        job,
        NOW,
        period,
        List.of(
            new IdleGpu(new Place("n1", "3"), period), new IdleGpu(new Place("n1", "0"), period)));
  }
}
