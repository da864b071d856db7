package jobstats.cli.lookup;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.command.Site;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmAmount;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.ExternalTables;

/** Finds jobs through sacct, so that a user sees only what Slurm lets them see. */
public final class JobFinder {
  /** Linux allows one argument 128 KiB. */
  private static final int IDS_PER_CALL = 5000;

  private final Site site;
  private final Optional<String> cluster;

  public JobFinder(Site site, Optional<String> cluster) {
    this.site = site;
    this.cluster = cluster;
  }

  /** The rows of one call of sacct, oldest first. */
  public record Answer(List<SacctRow> rows, Optional<String> cluster, Instant now) {
    /** The newest attempt of the job that {@code id} names; a failure if it has not started. */
    public Row job(JobId id) {
      List<SacctRow> own =
          rows.stream().filter(row -> id.names(row.get(Field.JOB_ID), row.rawId())).toList();
      if (own.isEmpty() && rows.stream().noneMatch(row -> isPendingPartOf(row, id))) {
        throw new Failure(
            "Slurm knows no job "
                + id
                + cluster.map(name -> " on " + name).orElse("")
                + " that you may see. Check the id, or name its cluster with -c.");
      }
      if (own.isEmpty() || !own.getLast().hasStarted()) {
        boolean pending = own.isEmpty() || own.getLast().state() == JobState.PENDING;
        throw new Failure(
            "job "
                + id
                + (pending ? " has not started yet" : " never started")
                + ", so it has used nothing.");
      }
      return Sacct.rows(own, now).getLast();
    }

    /** Pending tasks share one row, such as {@code 7_[4-9]}. */
    private static boolean isPendingPartOf(SacctRow row, JobId id) {
      return row.get(Field.JOB_ID).startsWith(id.text().replaceFirst("_.*", "") + "_[");
    }
  }

  public Answer ask(Collection<JobId> ids, List<Field> fields) {
    return new Answer(
        site.sacct().jobs(cluster, ids, false, fields), cluster, site.clock().instant());
  }

  /** The jobs with the CPU time and MaxRSS of their steps, in the same order. */
  public List<JobDetails> withSlurmUsage(List<JobDetails> jobs) {
    Map<Long, OptionalDouble> seconds = new HashMap<>();
    Map<Long, Double> peaks = new HashMap<>();
    for (int from = 0; from < jobs.size(); from += IDS_PER_CALL) {
      List<JobDetails> some = jobs.subList(from, Math.min(jobs.size(), from + IDS_PER_CALL));
      site.sacct().stream(
          selection(some.stream().map(JobDetails::job).toList()),
          List.of(Field.RAW_ID, Field.CPU_TIME, Field.MAX_RSS),
          row -> {
            // The job's own row has the sum of its steps' times, and no MaxRSS.
            if (!row.get(Field.RAW_ID).contains(".")) {
              seconds.put(row.rawId(), row.cpuSeconds());
            }
            SlurmAmount.bytes(row.get(Field.MAX_RSS), 1)
                .ifPresent(peak -> peaks.merge(row.rawId(), peak, Math::max));
          });
    }
    return jobs.stream()
        .map(
            details -> {
              Double peak = peaks.get(details.job().rawId());
              return details.withSlurmUsage(
                  seconds.getOrDefault(details.job().rawId(), OptionalDouble.empty()),
                  peak == null ? OptionalDouble.empty() : OptionalDouble.of(peak));
            })
        .toList();
  }

  /** What {@code sacct -B} prints for the job. */
  public String script(Job job) {
    return site.slurm()
        .command(
            "sacct",
            Stream.concat(Stream.of("--batch-script"), selection(List.of(job)).stream()).toList())
        .run();
  }

  /** By label, as the raw id of an array's last task stands for the whole array. */
  private List<String> selection(List<Job> jobs) {
    return Stream.concat(
            Stream.of("--jobs=" + jobs.stream().map(Job::label).collect(Collectors.joining(","))),
            cluster.map(name -> "--clusters=" + name).stream())
        .toList();
  }

  /** The summary stored for each row: in AdminComment, else in the external database. */
  public Map<Row, Js1> stored(List<Row> rows) {
    Map<Row, Js1> stored = new HashMap<>();
    List<Row> ended = rows.stream().filter(row -> !row.job().running()).toList();
    ended.forEach(row -> Js1.in(row.comment()).ifPresent(comment -> stored.put(row, comment)));
    List<Row> rest = ended.stream().filter(row -> !stored.containsKey(row)).toList();
    Optional<StoreConfig.External> external = site.config().store().external();
    if (!rest.isEmpty() && external.isPresent()) {
      try (Database database = new SingleConnection(external.get().reader())) {
        Iterator<Optional<Js1>> entries = new ExternalTables(database).read(rest).iterator();
        rest.forEach(row -> entries.next().ifPresent(comment -> stored.put(row, comment)));
      } catch (Failure e) {
        site.log().warn(Failure.reason(e) + "\nAsking Prometheus instead.");
      }
    }
    return stored;
  }
}
