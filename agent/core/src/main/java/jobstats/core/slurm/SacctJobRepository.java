package jobstats.core.slurm;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.process.Command;
import jobstats.core.process.SideTasks;

/** Reads jobs through sacct, so that a user sees only what Slurm lets them see. */
record SacctJobRepository(Slurm slurm, Optional<String> cluster, InstantSource clock)
    implements JobRepository {
  /** A year where a site allows a month at once, and about a second of calls. */
  private static final int HISTORY_PIECES = 13;

  @Override
  public JobList find(JobQuery query, Set<Detail> details) {
    List<Field> fields = Field.of(details, slurm);
    boolean withOuterSizes = details.contains(Detail.OUTER_SIZES);
    // ROW_SLUID is needed only for a while after an upgrade.
    Listing listing =
        read(query, fields.stream().filter(one -> one != Field.ROW_SLUID).toList(), withOuterSizes);
    if (fields.contains(Field.ROW_SLUID) && listing.lacksSluids()) {
      listing.close();
      listing = read(query, fields, withOuterSizes);
    }
    return listing;
  }

  @Override
  public NamedJobs named(JobId id, Set<Detail> details, Consumer<JobRecord> preview) {
    QueryPiece piece = QueryPiece.whole(JobQuery.of(JobScope.ALL).withIds(List.of(id)));
    SacctOutput output = SacctOutput.of(SacctPreview.ordered(Field.of(details, slurm)));
    Listing listing =
        new Listing(
            output, new CutRows(output.fields()), new OuterSizes(piece.query(), false), clock);
    try {
      SacctPreview call = new SacctPreview(output, preview);
      listing.add(
          List.of(listing.read(piece, reading -> call.run(command(output, piece), reading))));
    } catch (Failure e) {
      listing.close();
      throw e;
    }
    return new NamedJobs(listing, List.of(id), cluster);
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
      stream(List.of(QueryPiece.whole(whole)), fields, sink);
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
      stream(QueryPiece.within(whole.between(from, whole.until()), longest, now()), fields, sink);
    }
  }

  private void stream(List<QueryPiece> pieces, List<Field> fields, Consumer<JobRecord> sink) {
    CutRows cut = new CutRows(fields);
    Map<Long, List<SacctRow>> waiting = new HashMap<>();
    for (QueryPiece piece : pieces) {
      rows(
          piece,
          fields,
          row -> {
            if (cut.note(row, piece.query())
                || row.state() == JobState.RESIZING
                || waiting.containsKey(row.rawId())) {
              waiting.computeIfAbsent(row.rawId(), _ -> new ArrayList<>()).add(row);
            } else if (row.state() != JobState.REVOKED) {
              sink.accept(JobRecord.of(row));
            }
          });
    }
    byId(cut.ids(), fields, cut::take);
    waiting
        .values()
        .forEach(rows -> JobRecord.of(rows.stream().map(cut::whole).toList()).forEach(sink));
  }

  /** Gives {@code sink} each job's row of one call, with the counts of its steps. */
  private void rows(QueryPiece piece, List<Field> fields, Consumer<SacctRow> sink) {
    SacctOutput output = SacctOutput.of(fields);
    StepFolder folder = new StepFolder(sink);
    command(output, piece).run("", in -> output.read(in, now(), piece.filter(folder::add)));
    folder.flush();
  }

  private void byId(Set<JobId> ids, List<Field> fields, Consumer<SacctRow> sink) {
    JobQuery.batches(ids::stream)
        .map(JobQuery.of(JobScope.ALL)::withIds)
        .forEach(query -> rows(QueryPiece.whole(query), fields, sink));
  }

  private Listing read(JobQuery query, List<Field> fields, boolean withOuterSizes) {
    SacctOutput output = SacctOutput.of(fields);
    CutRows cut = new CutRows(fields);
    OuterSizes sizes = new OuterSizes(query, withOuterSizes);
    Listing listing = new Listing(output, cut, sizes, clock);
    Function<QueryPiece, Listing.Part> ask =
        piece -> listing.read(piece, reading -> command(output, piece).run("", reading));
    try {
      for (JobQuery call : SacctOptions.calls(query)) {
        try {
          listing.add(atOnce(QueryPiece.halves(call, fields, now()), ask));
        } catch (Failure e) {
          listing.add(QueryPiece.within(call, longestSpan(e), now()).stream().map(ask).toList());
        }
      }
      Set<JobId> again = new LinkedHashSet<>(cut.ids());
      again.addAll(sizes.ids());
      byId(
          again,
          fields,
          row -> {
            cut.take(row);
            sizes.take(row);
          });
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

  private static List<Listing.Part> atOnce(
      List<QueryPiece> pieces, Function<QueryPiece, Listing.Part> ask) {
    if (pieces.size() == 1) {
      return List.of(ask.apply(pieces.getFirst()));
    }
    try (SideTasks tasks = new SideTasks()) {
      List<Supplier<Listing.Part>> calls =
          pieces.stream().map(piece -> tasks.start(() -> ask.apply(piece))).toList();
      return calls.stream().map(Supplier::get).toList();
    }
  }

  private Command command(SacctOutput output, QueryPiece piece) {
    return sacct(joined(output.options(), SacctOptions.of(piece.query())));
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
