package jobstats.core.slurm;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;

/** Reads jobs from Slurm's accounting, as far as the caller may see them. */
public final class Sacct {
  /** What tells attempts apart and finds a stored summary, in one exchange with slurmdbd. */
  public static final List<Field> BRIEF =
      List.of(
          Field.JOB_ID,
          Field.RAW_ID,
          Field.CLUSTER,
          Field.SUBMIT,
          Field.START,
          Field.END,
          Field.STATE,
          Field.NODES,
          Field.NODE_LIST,
          Field.COMMENT);

  private final Slurm slurm;

  public Sacct(Slurm slurm) {
    this.slurm = slurm;
  }

  /** {@link #BRIEF}, and what else the pipeline needs. */
  public List<Field> measurable() {
    return Stream.concat(
            BRIEF.stream(),
            slurm.version().hasSluids()
                ? Stream.of(Field.TRES, Field.SLUID)
                : Stream.of(Field.TRES))
        .toList();
  }

  /** {@link #measurable}, and what else {@link SacctRow#details} reads of an allocation. */
  public List<Field> detailed() {
    return Stream.concat(
            measurable().stream(),
            Stream.of(
                Field.USER,
                Field.ACCOUNT,
                Field.NAME,
                Field.PARTITION,
                Field.QOS,
                Field.TIME_LIMIT,
                Field.REQUESTED_MEMORY))
        .toList();
  }

  /** The allocations that {@code ids} name or lead, oldest first. */
  public List<SacctRow> jobs(
      Optional<String> cluster, Collection<JobId> ids, boolean allAttempts, List<Field> fields) {
    List<String> arguments =
        new ArrayList<>(
            List.of("-X", "-j", ids.stream().map(JobId::text).collect(Collectors.joining(","))));
    cluster.ifPresent(name -> arguments.add("--clusters=" + name));
    if (allAttempts) {
      arguments.add("-D");
    }
    List<SacctRow> rows = new ArrayList<>();
    stream(arguments, fields, rows::add);
    rows.sort(Comparator.comparingLong(row -> row.number(Field.SUBMIT)));
    return rows;
  }

  /** Gives {@code sink} each row that sacct prints for {@code selection}. */
  public void stream(List<String> selection, List<Field> fields, Consumer<SacctRow> sink) {
    String delimiter =
        "\u001f" + Long.toString(ThreadLocalRandom.current().nextLong() >>> 12, 36) + "|";
    List<String> arguments =
        new ArrayList<>(List.of("-n", "-p", "--noconvert", "--delimiter=" + delimiter));
    arguments.add(
        "--format=" + fields.stream().map(Field::spelling).collect(Collectors.joining(",")));
    arguments.addAll(selection);
    slurm
        .command("sacct", arguments)
        .run("", output -> SacctOutput.read(output, delimiter, fields, sink));
  }

  /** The rows that have started, given all rows of their ids, oldest first. */
  public static List<Row> rows(List<SacctRow> all, Instant now) {
    Map<Long, List<SacctRow>> byId =
        all.stream()
            .collect(
                Collectors.groupingBy(SacctRow::rawId, LinkedHashMap::new, Collectors.toList()));
    List<Row> rows = new ArrayList<>();
    for (List<SacctRow> attempts : byId.values()) {
      for (int i = 0; i < attempts.size(); i++) {
        SacctRow row = attempts.get(i);
        if (row.hasStarted()) {
          boolean resized = i > 0 && attempts.get(i - 1).state() == JobState.RESIZING;
          rows.add(
              new Row(
                  row.job(now, resized),
                  OptionalLong.empty(),
                  row.state(),
                  row.get(Field.COMMENT),
                  i == attempts.size() - 1));
        }
      }
    }
    return rows;
  }
}
