package jobstats.cli.check;

import java.util.List;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Attempt;
import jobstats.core.slurm.Runaways;
import jobstats.core.text.Figures;

/** Accounting has an end for every job that no longer runs. */
final class RunawayCheck implements Check {
  private static final int MOST_NAMED = 10;

  @Override
  public List<CheckResult> run(Inspection inspection) {
    Site site = inspection.site();
    // The shared answer fails at once if sacct does not work.
    inspection.recentRows();
    List<Attempt> open =
        site.jobs(Optional.of(inspection.controller().cluster()))
            .attempts(JobQuery.running(JobScope.ALL), Detail.LISTED);
    List<String> ids =
        new Runaways(site.slurm(), site.clock())
            .checked(open).stream()
                .filter(Attempt::isRunaway)
                .map(attempt -> attempt.job().label())
                .toList();
    if (ids.isEmpty()) {
      return List.of();
    }
    return List.of(
        CheckResult.warning(
            "accounting has no end for %s: %s%s. Usage counts each up to its time limit. End them with `sacctmgr show runawayjobs`."
                .formatted(
                    Figures.count(ids.size(), "runaway job"),
                    String.join(", ", ids.subList(0, Math.min(ids.size(), MOST_NAMED))),
                    ids.size() > MOST_NAMED ? " and more" : "")));
  }
}
