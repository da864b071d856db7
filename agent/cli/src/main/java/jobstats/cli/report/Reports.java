package jobstats.cli.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;

/** Makes the reports of some jobs, from one look at Slurm's accounting. */
public final class Reports {
  private final Site site;
  private final JobFinder finder;

  public Reports(Site site, Optional<String> cluster) {
    this.site = site;
    this.finder = new JobFinder(site, cluster);
  }

  /** Each id's report without colour. An id that has none is left out, and the log says why. */
  public Map<JobId, String> plain(List<JobId> ids) {
    JobFinder.Answer answer = finder.ask(ids, site.sacct().detailed());
    Map<JobId, String> texts = new LinkedHashMap<>();
    for (JobId id : ids) {
      try {
        Row row = answer.job(id);
        texts.put(
            id,
            "         Job ID: " + row.job().label() + "\n          State: " + row.state() + "\n");
      } catch (Failure e) {
        site.log().warn(Failure.reason(e));
      }
    }
    return texts;
  }
}
