package jobstats.core.store;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmVersion;

/**
 * Sets AdminComment through sacctmgr, which can name only the newest row of an id and cannot make a
 * write conditional. So each row is checked just before, and read back just after.
 */
public record SacctmgrWriter(Slurm slurm, InstantSource clock) implements CommentStore.Writer {
  /** Without readline, sacctmgr reads lines of up to 4,096 bytes. */
  private static final int MAX_LINE = 4000;

  /** Keeps one process well within its deadline, and the check close to the write. */
  private static final int MAX_WRITES = 100;

  /** A job that lost its node or was preempted may be requeued; by then its next row is there. */
  private static final Duration REQUEUE_DELAY = Duration.ofMinutes(1);

  /** Fails on a Slurm whose sacctmgr would destroy a summary. */
  public static void requireUsable(SlurmVersion version) {
    if (!version.sacctmgrKeepsCase()) {
      throw new Failure(
          "the sacctmgr of Slurm "
              + version
              + " lower-cases comments, which destroys a summary. Set store: sql with a database"
              + " section, or upgrade to Slurm 23.02.");
    }
  }

  @Override
  public boolean canAddress(Row row) {
    return row.newest() && row.state() != JobState.REQUEUED && row.state() != JobState.RESIZING;
  }

  @Override
  public List<Outcome> write(List<Write> writes) {
    requireUsable(slurm.version());
    List<Outcome> outcomes = new ArrayList<>();
    for (int from = 0; from < writes.size(); from += MAX_WRITES) {
      outcomes.addAll(writeFew(writes.subList(from, Math.min(writes.size(), from + MAX_WRITES))));
    }
    return outcomes;
  }

  private List<Outcome> writeFew(List<Write> writes) {
    Map<Write, List<JobRecord>> before = targets(writes);
    List<Optional<Outcome>> obstacles =
        writes.stream()
            .map(write -> obstacle(write.row(), before.getOrDefault(write, List.of())))
            .toList();
    List<Write> clear =
        IntStream.range(0, writes.size())
            .filter(i -> obstacles.get(i).isEmpty())
            .mapToObj(writes::get)
            .toList();
    String said =
        run(
            clear.stream()
                .map(write -> statement(write.row().job(), write.comment().toString()))
                .toList());
    Map<Write, List<JobRecord>> after = targets(clear);
    return IntStream.range(0, writes.size())
        .mapToObj(
            i ->
                obstacles
                    .get(i)
                    .orElseGet(
                        () ->
                            confirm(
                                writes.get(i), after.getOrDefault(writes.get(i), List.of()), said)))
        .toList();
  }

  /** The jobs that each write's id names or leads. sacctmgr changes their newest rows. */
  private Map<Write, List<JobRecord>> targets(List<Write> writes) {
    Map<Write, List<JobRecord>> targets = new HashMap<>();
    if (!writes.isEmpty()) {
      JobRepository source =
          slurm.jobs(Optional.of(writes.getFirst().row().job().cluster()), clock);
      try (NamedJobs jobs =
          source.named(writes.stream().map(SacctmgrWriter::id).toList(), Detail.BRIEF)) {
        for (Write write : writes) {
          jobs.forEachPart(id(write), targets.computeIfAbsent(write, _ -> new ArrayList<>())::add);
        }
      }
    }
    return targets;
  }

  private static JobId id(Write write) {
    return new JobId(write.row().job().label());
  }

  private Optional<Outcome> obstacle(Row row, List<JobRecord> hit) {
    Optional<Row> present =
        newestRows(hit).filter(one -> one.job().sameAttempt(row.job())).findFirst();
    if (hit.size() != 1 || present.isEmpty() || row.job().resized()) {
      return Optional.of(
          new Outcome.Refused(
              "sacctmgr would also or instead change another attempt; the sql store would not"));
    }
    if (!present.get().comment().equals(row.comment())) {
      return Optional.of(Outcome.OVERTAKEN);
    }
    boolean mayRequeue = row.state() == JobState.NODE_FAIL || row.state() == JobState.PREEMPTED;
    if (mayRequeue
        && clock.instant().isBefore(Instant.ofEpochSecond(row.job().end()).plus(REQUEUE_DELAY))) {
      return Optional.of(new Outcome.RetryLater("it may yet be requeued"));
    }
    return Optional.empty();
  }

  private Outcome confirm(Write write, List<JobRecord> hit, String said) {
    for (JobRecord job : hit) {
      if (job.comment().equals(write.comment().toString())) {
        if (newestRows(List.of(job)).anyMatch(row -> row.job().sameAttempt(write.row().job()))) {
          return Outcome.STORED;
        }
        run(List.of(statement(write.row().job(), "")));
        return new Outcome.Refused("it was requeued while sacctmgr ran");
      }
    }
    return new Outcome.RetryLater(
        "sacctmgr did not store it: " + Printable.excerpt(said.strip(), 200));
  }

  private static Stream<Row> newestRows(List<JobRecord> jobs) {
    return jobs.stream().flatMap(job -> job.rows().stream()).filter(Row::newest);
  }

  private static List<String> statement(Job job, String comment) {
    // The label is A_T or H+O, as a bare id would hit the whole array or every component.
    return List.of(
        "modify",
        "job",
        "where",
        "jobid=" + job.label(),
        "cluster=" + job.cluster(),
        "set",
        "AdminComment=" + comment);
  }

  private String run(List<List<String>> statements) {
    StringBuilder script = new StringBuilder();
    StringBuilder said = new StringBuilder();
    for (List<String> statement : statements) {
      String line = String.join(" ", statement);
      if (line.length() < MAX_LINE && statements.size() > 1) {
        script.append(line).append('\n');
      } else {
        said.append(
            slurm
                .command("sacctmgr", Stream.concat(Stream.of("-i"), statement.stream()).toList())
                .run());
      }
    }
    if (!script.isEmpty()) {
      said.append(slurm.command("sacctmgr", List.of("-i", "-Q")).run(script + "quit\n"));
    }
    return said.toString();
  }
}
