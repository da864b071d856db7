package jobstats.insight.waiting;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.text.Figures;

/**
 * A waiting job, and the means to learn more of it.
 *
 * @param target the id by which a command reaches it
 * @param now in seconds since 1970
 * @param followed the outlook of each dependency that has been looked at, by its id
 */
record WaitContext(
    QueueEntry job,
    String target,
    QueueQueries slurm,
    QueueVisibility reader,
    long now,
    ZoneId zone,
    Map<String, Outlook> followed) {
  /** The same for a job that this one depends on. */
  WaitContext about(QueueEntry other) {
    return new WaitContext(other, other.label(), slurm, reader, now, zone, followed);
  }

  /** Whether Slurm would show the reader what {@code PrivateData} calls {@code kind}. */
  boolean mayRead(String kind) {
    return reader.everyone() || !slurm.isPrivate(kind);
  }

  /** The fields of each of the job's partitions that Slurm shows the reader. */
  List<Map<String, String>> partitions() {
    return job.partitionNames().stream()
        .filter(_ -> mayRead("partitions"))
        .map(slurm::partition)
        .filter(fields -> !fields.isEmpty())
        .toList();
  }

  /** The command that changes the job. */
  String update(String setting) {
    return "`" + slurm.typed("scontrol") + " update JobId=" + target + " " + setting + "`";
  }

  String release() {
    return "`" + slurm.typed("scontrol") + " release " + wholeJob() + "`";
  }

  String cancel() {
    return "`" + slurm.typed("scancel") + " " + wholeJob() + "`";
  }

  /** Such as {@code 2026-01-31 08:05 (in 02:00:00)}. */
  String time(long second) {
    return Figures.minute(second, zone)
        + (second > now ? " (in " + Figures.duration(second - now) + ")" : "");
  }

  /** A heterogeneous job that waits is released or cancelled only as a whole. */
  private String wholeJob() {
    return target.contains("+") ? JobId.leaderOf(target) : target;
  }
}
