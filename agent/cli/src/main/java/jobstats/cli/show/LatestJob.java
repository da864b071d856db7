package jobstats.cli.show;

import java.util.ArrayList;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.posix.Self;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobSource;
import jobstats.core.slurm.Listing;

/** Finds the caller's latest job. */
final class LatestJob {
  private LatestJob() {}

  /** The one that started last, or its whole array. It looks further back only if it has to. */
  static JobId of(JobSource source) {
    for (int days : List.of(1, 7, 30, 365)) {
      List<Job> latest = new ArrayList<>();
      try (Listing listing =
          source.selected(
              List.of("--user=" + Self.uid(), "--starttime=now-" + days + "days"), Field.BRIEF)) {
        listing.forEach(
            record ->
                record.lastAttempt().stream()
                    .map(Attempt::job)
                    .filter(job -> latest.isEmpty() || job.start() >= latest.getFirst().start())
                    .forEach(
                        job -> {
                          latest.clear();
                          latest.add(job);
                        }));
      }
      if (!latest.isEmpty()) {
        return new JobId(latest.getFirst().label().replaceFirst("[_+].*", ""));
      }
    }
    throw new Failure(
        "you have no job that has started in the last year. Name one, as in `jobstats 4711`, or see"
            + " `jobstats help`.");
  }
}
