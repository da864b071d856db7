package jobstats.core.store;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmVersion;

/**
 * Sets AdminComment through sacctmgr, which can name only the newest row of an id and cannot make a
 * write conditional. So each row is checked just before, and read back just after.
 */
public final class SacctmgrWriter implements CommentStore.Writer {
  /** Without readline, sacctmgr reads lines of up to 4,096 bytes. */
  private static final int MAX_LINE = 4000;

  /** Keeps one process well within its deadline, and the check close to the write. */
  private static final int MAX_WRITES = 100;

  /** A job that lost its node or was preempted may be requeued; by then its next row is there. */
  private static final Duration REQUEUE_DELAY = Duration.ofMinutes(1);

  private final Slurm slurm;
  private final Sacct sacct;
  private final InstantSource clock;

  public SacctmgrWriter(Slurm slurm, InstantSource clock) {
    this.slurm = slurm;
    this.sacct = new Sacct(slurm);
    this.clock = clock;
  }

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
    List<SacctRow> before = targets(writes);
    List<Optional<Outcome>> obstacles =
        writes.stream().map(write -> obstacle(write.row(), hitBy(write, before))).toList();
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
    List<SacctRow> after = clear.isEmpty() ? List.of() : targets(clear);
    return IntStream.range(0, writes.size())
        .mapToObj(
            i ->
                obstacles
                    .get(i)
                    .orElseGet(() -> confirm(writes.get(i), hitBy(writes.get(i), after), said)))
        .toList();
  }

  /** sacctmgr changes the rows that sacct lists for the same id. */
  private List<SacctRow> targets(List<Write> writes) {
    List<JobId> ids = writes.stream().map(write -> new JobId(write.row().job().label())).toList();
    return sacct.jobs(
        Optional.of(writes.getFirst().row().job().cluster()), ids, false, Sacct.BRIEF);
  }

  private static List<SacctRow> hitBy(Write write, List<SacctRow> rows) {
    String label = write.row().job().label();
    return rows.stream()
        .filter(
            row -> {
              String id = row.get(Field.JOB_ID);
              return id.equals(label) || id.startsWith(label + "_") || id.startsWith(label + "+");
            })
        .toList();
  }

  private Optional<Outcome> obstacle(Row row, List<SacctRow> hit) {
    if (hit.size() != 1 || !isAttempt(hit.getFirst(), row.job())) {
      return Optional.of(
          new Outcome.Refused(
              "sacctmgr would also or instead change another attempt; the sql store would not"));
    }
    if (!hit.getFirst().get(Field.COMMENT).equals(row.comment())) {
      return Optional.of(Outcome.OVERTAKEN);
    }
    boolean mayRequeue = row.state() == JobState.NODE_FAIL || row.state() == JobState.PREEMPTED;
    if (mayRequeue
        && clock.instant().isBefore(Instant.ofEpochSecond(row.job().end()).plus(REQUEUE_DELAY))) {
      return Optional.of(new Outcome.RetryLater("it may yet be requeued"));
    }
    return Optional.empty();
  }

  private Outcome confirm(Write write, List<SacctRow> hit, String said) {
    for (SacctRow row : hit) {
      if (row.get(Field.COMMENT).equals(write.comment().toString())) {
        if (isAttempt(row, write.row().job())) {
          return Outcome.STORED;
        }
        run(List.of(statement(write.row().job(), "")));
        return new Outcome.Refused("it was requeued while sacctmgr ran");
      }
    }
    return new Outcome.RetryLater(
        "sacctmgr did not store it: " + Printable.excerpt(said.strip(), 200));
  }

  private boolean isAttempt(SacctRow row, Job job) {
    return row.hasStarted() && row.job(clock.instant(), false).sameAttempt(job);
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
