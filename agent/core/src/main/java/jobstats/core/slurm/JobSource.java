package jobstats.core.slurm;

import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.process.Command;

/** Reads jobs through sacct, so that a user sees only what Slurm lets them see. */
public record JobSource(Slurm slurm, Optional<String> cluster, InstantSource clock) {
  /** Linux allows one argument 128 KiB. */
  public static final int MAX_IDS = 5000;

  /** The jobs that {@code ids} name or lead. */
  public Listing named(Collection<JobId> ids, List<Field> fields) {
    String list = ids.stream().map(JobId::text).distinct().collect(Collectors.joining(","));
    return read(List.of("--jobs=" + list), Set.copyOf(ids), fields);
  }

  /** The jobs that sacct's own options select. */
  public Listing selected(List<String> options, List<Field> fields) {
    return read(options, Set.of(), fields);
  }

  /** sacct's options for the jobs between two times, which are in seconds since 1970. */
  public static List<String> between(long from, long until) {
    return List.of("--starttime=" + localTime(from), "--endtime=" + localTime(until));
  }

  /** sacct takes the first day of 1970 for no time at all. */
  private static String localTime(long second) {
    return LocalDateTime.ofInstant(
            Instant.ofEpochSecond(Math.max(2 * 86_400, second)), ZoneId.systemDefault())
        .toString();
  }

  /** The job's script, which Slurm keeps only under {@code AccountingStoreFlags=job_script}. */
  public Optional<String> script(Job job) {
    // A title and a rule come first.
    String[] printed =
        sacct(List.of("--batch-script", "--jobs=" + job.label()))
            .run()
            .stripTrailing()
            .split("\n", 3);
    return printed.length < 3 || printed[2].equals("NONE")
        ? Optional.empty()
        : Optional.of(printed[2]);
  }

  /**
   * Gives {@code sink} each attempt of the selected jobs as a job of its own, while sacct still
   * prints. Only the rows of a resized job wait for the end.
   */
  public void eachAttempt(List<String> options, List<Field> fields, Consumer<JobRecord> sink) {
    SacctOutput output = output(fields);
    Instant now = clock.instant();
    Map<Long, List<SacctRow>> resized = new HashMap<>();
    StepFolder folder =
        new StepFolder(
            row -> {
              if (row.state() == JobState.RESIZING || resized.containsKey(row.rawId())) {
                resized.computeIfAbsent(row.rawId(), _ -> new ArrayList<>()).add(row);
              } else if (row.state() != JobState.REVOKED) {
                sink.accept(new JobRecord(List.of(row), true, now));
              }
            });
    listing(output, options)
        .run("", in -> output.read(in, EnumSet.allOf(Field.class), Optional.empty(), folder::add));
    folder.flush();
    resized.values().forEach(rows -> JobRecord.of(rows, now).forEach(sink));
  }

  private static SacctOutput output(List<Field> fields) {
    return new SacctOutput(
        "\u001f" + Long.toString(ThreadLocalRandom.current().nextLong() >>> 12, 36) + "|", fields);
  }

  private Command listing(SacctOutput output, List<String> selection) {
    List<String> arguments =
        new ArrayList<>(
            List.of("-n", "-p", "-D", "--noconvert", "--delimiter=" + output.delimiter()));
    arguments.add(
        "--format="
            + output.fields().stream().map(Field::spelling).collect(Collectors.joining(",")));
    if (!output.fields().contains(Field.USAGE)) {
      arguments.add("-X");
    }
    arguments.addAll(selection);
    return sacct(arguments);
  }

  private Listing read(List<String> selection, Set<JobId> ids, List<Field> wanted) {
    List<Field> fields =
        wanted.stream()
            .filter(field -> field != Field.SLUID || slurm.version().hasSluids())
            .filter(field -> field != Field.FAILED_NODE || slurm.version().namesFailedNode())
            .toList();
    SacctOutput output = output(fields);
    Listing listing = new Listing(output, ids, this);
    try {
      listing(output, selection).run("", listing::fill);
    } catch (Failure e) {
      listing.close();
      throw e;
    }
    if (fields.contains(Field.SLUID)
        && !fields.contains(Field.ROW_SLUID)
        && listing.lacksSluids()) {
      listing.close();
      return read(selection, ids, Field.plus(fields, Field.ROW_SLUID));
    }
    return listing;
  }

  private Command sacct(List<String> arguments) {
    return slurm.command(
        "sacct",
        Stream.concat(arguments.stream(), cluster.map(name -> "--clusters=" + name).stream())
            .toList());
  }
}
