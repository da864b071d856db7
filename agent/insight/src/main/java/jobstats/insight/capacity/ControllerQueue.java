package jobstats.insight.capacity;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Allocation;
import jobstats.core.job.PendingJob;
import jobstats.core.job.TaskLabel;
import jobstats.core.posix.Self;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmSettings;
import jobstats.core.slurm.Squeue;

/**
 * The jobs that slurmctld has waiting. Unlike accounting, it has no runaway jobs, and knows why
 * each one waits.
 *
 * @param forNodes those that more nodes could start
 * @param atLimits those that a limit of their user, account, QOS, partition or array holds back
 */
public record ControllerQueue(List<PendingJob> forNodes, List<PendingJob> atLimits) {
  private static final String FORMAT =
      "JobArrayID:|,Partition:|,EligibleTime:|,SubmitTime:|,PriorityLong:|,tres-alloc:|,Reason:|";

  /** A job that is held has the priority 0, and one that is not eligible has no such time. */
  private static final Pattern LINE =
      Pattern.compile(
          "([^|]+)\\|([^|]*)\\|([1-9]\\d{0,17})\\|(\\d{1,18})\\|[1-9]\\d*\\|([^|]*)\\|(.*)\\|");

  private static final Pattern NOT_READY = Pattern.compile("(JobHeld|Dependency|BeginTime).*");
  private static final Pattern LIMIT =
      Pattern.compile(
          "(QOS|Assoc|Max).*|AccountingPolicy|JobArrayTaskLimit|Partition(Node|Time)Limit");

  /** A {@link Failure} if the controller does not answer, or may hide jobs from this user. */
  static ControllerQueue ask(Slurm slurm, String cluster) {
    if (Self.uid() != 0
        && SlurmSettings.ask(slurm, Optional.of(cluster)).hidesJobs()
        && !showsOthers(slurm, cluster)) {
      throw new Failure("PrivateData may hide waiting jobs of " + cluster);
    }
    return parse(squeue(slurm, cluster, "--states=PENDING", "--Format=" + FORMAT));
  }

  static ControllerQueue parse(String printed) {
    ControllerQueue queue = new ControllerQueue(new ArrayList<>(), new ArrayList<>());
    printed
        .lines()
        .map(LINE::matcher)
        .filter(line -> line.matches() && !NOT_READY.matcher(line.group(6)).matches())
        .forEach(
            line ->
                (LIMIT.matcher(line.group(6)).matches() ? queue.atLimits : queue.forNodes)
                    .add(
                        new PendingJob(
                            line.group(2),
                            Math.max(Long.parseLong(line.group(3)), Long.parseLong(line.group(4))),
                            Allocation.parse(line.group(5), 1),
                            new TaskLabel(line.group(1)).count())));
    return queue;
  }

  private static boolean showsOthers(Slurm slurm, String cluster) {
    return squeue(slurm, cluster, "--format=%U")
        .lines()
        .anyMatch(uid -> uid.matches("\\d+") && !uid.equals("" + Self.uid()));
  }

  private static String squeue(Slurm slurm, String cluster, String... options) {
    return Squeue.output(
        slurm,
        Stream.concat(Stream.of("--noheader", "--all", slurm.aimAt(cluster)), Stream.of(options))
            .toList());
  }
}
