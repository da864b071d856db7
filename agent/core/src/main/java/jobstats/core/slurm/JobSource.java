package jobstats.core.slurm;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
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

  /** A year where a site allows a month at once, and about a second of calls. */
  private static final int HISTORY_PIECES = 13;

  /** The jobs that {@code ids} name or lead. */
  public Listing named(Collection<JobId> ids, List<Field> fields) {
    String list = ids.stream().map(JobId::text).distinct().collect(Collectors.joining(","));
    return read(List.of("--jobs=" + list), Set.copyOf(ids), fields);
  }

  /** The jobs that sacct's own options select, also if the span is over MaxQueryTimeRange. */
  public Listing selected(List<String> options, List<Field> fields) {
    return read(options, Set.of(), fields);
  }

  /** sacct's options for the jobs between two times, which are in seconds since 1970. */
  public static List<String> between(long from, long until) {
    return new QuerySpan(from, until).options();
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
   *
   * @param since the second from which jobs are wanted
   * @param history how much before that is wanted too. Less is read where the site allows only
   *     short spans.
   */
  public void eachAttempt(
      List<String> options,
      long since,
      Duration history,
      List<Field> fields,
      Consumer<JobRecord> sink) {
    long until = clock.instant().getEpochSecond() + 1;
    List<String> whole = joined(options, between(since - history.toSeconds(), until));
    try {
      stream(whole, fields, sink);
    } catch (Failure e) {
      Duration longest = longestSpan(e);
      long step = QuerySpan.step(longest);
      long from = since - Math.min(history.toSeconds(), HISTORY_PIECES * step);
      QuerySpan span = new QuerySpan(Math.max(from, until - QuerySpan.MOST_PIECES * step), until);
      byIds(whole, span.pieces(longest)).forEach(selection -> stream(selection, fields, sink));
    }
  }

  private void stream(List<String> options, List<Field> fields, Consumer<JobRecord> sink) {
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
      fill(listing, output, selection);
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

  private void fill(Listing listing, SacctOutput output, List<String> selection) {
    try {
      listing(output, selection).run("", listing::fill);
    } catch (Failure e) {
      Duration longest = longestSpan(e);
      for (List<String> some :
          byIds(selection, span(selection).orElseThrow(() -> e).pieces(longest))) {
        listing(output, some).run("", listing::fill);
      }
    }
  }

  /** The limit that sacct ran into. Any other failure is thrown again. */
  private Duration longestSpan(Failure failure) {
    if (!Failure.reason(failure).contains("Too wide of a date range")) {
      throw failure;
    }
    return AccountingRules.ask(slurm).longestSpan().orElseThrow(() -> failure);
  }

  /** Only sacct knows what all its spellings of a time mean, and it says so before it fails. */
  private Optional<QuerySpan> span(List<String> refused) {
    try {
      sacct(joined(List.of("--verbose"), refused)).run();
      return Optional.empty();
    } catch (Failure e) {
      return QuerySpan.around(Failure.reason(e));
    }
  }

  /**
   * Selections that give what a refused one would have given. The pieces only find the ids: read in
   * pieces, a long job would come several times, each with some of its steps.
   */
  private List<List<String>> byIds(List<String> refused, List<QuerySpan> pieces) {
    SacctOutput output = output(List.of(Field.JOB_ID));
    Set<Long> leaders = new LinkedHashSet<>();
    for (QuerySpan piece : pieces) {
      listing(output, joined(refused, piece.options()))
          .run(
              "",
              in ->
                  output.read(
                      in,
                      Set.of(Field.JOB_ID),
                      Optional.empty(),
                      row -> leaders.add(row.number(Field.JOB_ID))));
    }
    // With ids, sacct counts a job from its submission, and otherwise from when it could start.
    // These states make it do the latter. With a state, the end is no longer now by default.
    List<String> same =
        refused.stream().anyMatch(option -> option.matches("-s|--state=.*"))
            ? refused
            : joined(List.of("--state=pending,running,suspended", "--endtime=now"), refused);
    return leaders.stream()
        .map(String::valueOf)
        .gather(Gatherers.windowFixed(MAX_IDS))
        .map(ids -> joined(same, List.of("--jobs=" + String.join(",", ids))))
        .toList();
  }

  private Command sacct(List<String> arguments) {
    return slurm.command(
        "sacct", joined(arguments, cluster.map(name -> "--clusters=" + name).stream().toList()));
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
