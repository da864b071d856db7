package jobstats.core.slurm;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.process.Command;

/** Reads jobs through sacct, so that a user sees only what Slurm lets them see. */
record SacctJobRepository(Slurm slurm, Optional<String> cluster, InstantSource clock)
    implements JobRepository {
  /** A year where a site allows a month at once, and about a second of calls. */
  private static final int HISTORY_PIECES = 13;

  @Override
  public JobList find(JobQuery query, Set<Detail> details) {
    List<Field> fields = Field.of(details, slurm);
    // ROW_SLUID is needed only for a while after an upgrade.
    Listing listing = read(query, fields.stream().filter(one -> one != Field.ROW_SLUID).toList());
    if (fields.contains(Field.ROW_SLUID) && listing.lacksSluids()) {
      listing.close();
      listing = read(query, fields);
    }
    return listing;
  }

  @Override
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
   * Hands jobs on while sacct still prints. Only resized jobs and {@link CutRows} wait for the end.
   */
  @Override
  public void history(
      JobQuery query, Duration reach, Set<Detail> details, Consumer<JobRecord> sink) {
    boolean byUser = SacctOptions.areListable(query.scope().users());
    JobQuery whole =
        query
            .withScope(byUser ? query.scope() : query.scope().withUsers(List.of()))
            .named(SacctOptions.areListable(query.names()) ? query.names() : Set.of())
            .between(query.from() - reach.toSeconds(), query.until());
    List<Field> fields = Field.of(details, slurm);
    try {
      stream(whole, SacctOptions.of(whole), fields, sink);
    } catch (Failure e) {
      // sacct refuses the id of a user who has left, and has one exit code for all faults.
      if (byUser
          && !query.scope().users().isEmpty()
          && query.scope().users().stream().allMatch(user -> user.matches("\\d+"))
          && Failure.reason(e).contains("Invalid user")) {
        history(query.withScope(query.scope().withUsers(List.of())), reach, details, sink);
        return;
      }
      Duration longest = longestSpan(e);
      long step = QuerySpan.step(longest);
      long newest = query.until() == JobQuery.OPEN ? query.from() : now();
      long earliest = now() - QuerySpan.MOST_PIECES * step + 60;
      long from = Math.max(whole.from(), Math.max(earliest, newest - HISTORY_PIECES * step));
      if (from >= whole.until()) {
        return;
      }
      JobQuery allowed = whole.between(from, whole.until());
      byIds(allowed, longest).forEach(some -> stream(allowed, some, fields, sink));
    }
  }

  private void stream(
      JobQuery query, List<String> options, List<Field> fields, Consumer<JobRecord> sink) {
    CutRows cut = new CutRows(query, fields);
    Map<Long, List<SacctRow>> waiting = new HashMap<>();
    rows(
        options,
        fields,
        row -> {
          if (cut.note(row)
              || row.state() == JobState.RESIZING
              || waiting.containsKey(row.rawId())) {
            waiting.computeIfAbsent(row.rawId(), _ -> new ArrayList<>()).add(row);
          } else if (row.state() != JobState.REVOKED) {
            sink.accept(JobRecord.of(row));
          }
        });
    readAgain(cut, fields);
    waiting
        .values()
        .forEach(rows -> JobRecord.of(rows.stream().map(cut::whole).toList()).forEach(sink));
  }

  /** Gives {@code sink} each job's row of one call, with the counts of its steps. */
  private void rows(List<String> options, List<Field> fields, Consumer<SacctRow> sink) {
    SacctOutput output = SacctOutput.of(fields);
    StepFolder folder = new StepFolder(sink);
    command(output, options)
        .run(
            "",
            in ->
                output.read(in, EnumSet.allOf(Field.class), Optional.empty(), now(), folder::add));
    folder.flush();
  }

  private void readAgain(CutRows cut, List<Field> fields) {
    cut.readAgain((byId, sink) -> rows(SacctOptions.of(byId), fields, sink));
  }

  private Listing read(JobQuery query, List<Field> fields) {
    SacctOutput output = SacctOutput.of(fields);
    CutRows cut = new CutRows(query, fields);
    Listing listing = new Listing(output, cut, clock);
    try {
      for (JobQuery call : SacctOptions.calls(query)) {
        try {
          command(output, SacctOptions.of(call)).run("", listing::fill);
        } catch (Failure e) {
          byIds(call, longestSpan(e)).forEach(some -> command(output, some).run("", listing::fill));
        }
      }
      readAgain(cut, fields);
    } catch (Failure e) {
      listing.close();
      throw e;
    }
    return listing;
  }

  /** The MaxQueryTimeRange that sacct ran into. Any other failure is thrown again. */
  private Duration longestSpan(Failure failure) {
    if (!Failure.reason(failure).contains("Too wide of a date range")) {
      throw failure;
    }
    return AccountingRules.ask(slurm).longestSpan().orElseThrow(() -> failure);
  }

  /**
   * The options of calls that give what a refused one would have given; a call with ids has no
   * limit. The pieces only find the ids: read in pieces, a long job would come several times, each
   * with some of its steps.
   */
  private List<List<String>> byIds(JobQuery refused, Duration longest) {
    SacctOutput output = SacctOutput.of(List.of(Field.JOB_ID));
    Set<JobId> leaders = new LinkedHashSet<>();
    for (QuerySpan piece :
        new QuerySpan(refused.from(), Math.min(refused.until(), now() + 1)).pieces(longest)) {
      command(output, SacctOptions.of(refused.between(piece.from(), piece.until())))
          .run(
              "",
              in ->
                  output.read(
                      in,
                      Set.of(Field.JOB_ID),
                      Optional.empty(),
                      0,
                      row -> leaders.add(JobId.of(row.number(Field.JOB_ID)))));
    }
    // With ids, sacct counts a job from its submission, and otherwise from when it could start.
    // These states make it do the latter.
    List<String> states =
        refused.states().isEmpty() ? List.of("--state=pending,running,suspended") : List.of();
    return leaders.stream()
        .gather(Gatherers.windowFixed(JobQuery.MAX_IDS))
        .map(ids -> joined(SacctOptions.of(refused.withIds(ids)), states))
        .toList();
  }

  private Command command(SacctOutput output, List<String> selection) {
    return sacct(joined(output.options(), selection));
  }

  private Command sacct(List<String> arguments) {
    return slurm.command(
        "sacct", joined(arguments, cluster.map(name -> "--clusters=" + name).stream().toList()));
  }

  private long now() {
    return clock.instant().getEpochSecond();
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
