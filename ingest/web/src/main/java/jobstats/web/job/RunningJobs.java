package jobstats.web.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.Squeue;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.Viewer;

/** Asks the controller about a job's start or end, which reach the database late. */
public record RunningJobs(Jobs jobs, Clusters clusters, Slurm slurm) {
  /** slurmctld sends its records in rounds, about 5 s apart. */
  private static final int MOST_TRIES = 14;

  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Pattern LINE = Pattern.compile("(\\d+) (\\d+) (\\d+) (\\S+)");

  /** The viewer's own running job. A job can speak before its start is in the database. */
  public Tags.Owner own(Viewer viewer, String cluster, JobId id) {
    Optional<VisibleJob> entry = jobs.attempt(viewer, cluster, id, OptionalLong.empty());
    if (entry.isPresent() && !viewer.owns(entry.get().uid())) {
      throw new Refusal(403, "only its owner can tag job " + id + ".");
    }
    return entry
        .filter(found -> found.job().running())
        .map(Tags.Owner::of)
        .or(() -> fromController(cluster, id).filter(job -> viewer.owns(job.uid())))
        .orElseThrow(
            () ->
                entry.isPresent()
                    ? new Refusal(409, "job " + id + " has ended, and takes no more tags.")
                    : Refusal.notFound(
                        "job " + id + " is not running on " + cluster + ", or is not yours."));
  }

  /** The job as it is once the database has caught up, if the controller says that it has ended. */
  public VisibleJob settled(Viewer viewer, VisibleJob entry) {
    Job job = entry.job();
    JobId id = JobId.of(job.rawId());
    if (!job.running() || !hasLeft(job.cluster(), id)) {
      return entry;
    }
    VisibleJob latest = entry;
    for (int tries = 0; latest.job().running() && tries < MOST_TRIES; tries++) {
      LockSupport.parkNanos(PAUSE.toNanos());
      latest = jobs.attempt(viewer, job.cluster(), id, OptionalLong.of(job.start())).orElse(entry);
    }
    return latest;
  }

  private boolean hasLeft(String cluster, JobId id) {
    try {
      return fromController(cluster, id).isEmpty();
    } catch (Failure _) {
      // Without the controller, the database's word stands.
      return false;
    }
  }

  private Optional<Tags.Owner> fromController(String cluster, JobId id) {
    return squeue(cluster, "--states=RUNNING", "--jobs=" + id, "--format=%U %A %S %i")
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .filter(line -> id.names(line.group(4), Long.parseLong(line.group(2))))
        .map(
            line ->
                new Tags.Owner(
                    Long.parseLong(line.group(1)),
                    cluster,
                    Long.parseLong(line.group(2)),
                    Long.parseLong(line.group(3))))
        .findFirst();
  }

  private Stream<String> squeue(String cluster, String... options) {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.add("--noheader");
    if (clusters.names().size() > 1) {
      arguments.add("--clusters=" + cluster);
    }
    return Squeue.output(slurm, arguments).lines();
  }
}
